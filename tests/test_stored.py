"""What each format version wrote still opens. The files in data/stored are never rewritten."""

import codecs
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from shapewalk_hf import Chain, Fit, Glossaries, Shape, load_anchors
from shapewalk_hf.data.export import load_exported
from shapewalk_hf.editing.loading import load_pretrained
from shapewalk_hf.evaluation.results import Results
from shapewalk_hf.programs.registry import categories
from shapewalk_hf.storage import FORMAT_VERSION

STORED = Path(__file__).parent / "data/stored"
CHAIR = Shape.default("chair").replace(arms="post", seat_height=0.5)
OPENERS = {
    "shape.json": (Shape.load, CHAIR),
    "fit.json": (lambda path: Fit.load(path, CHAIR.mesh().apply_scale(100)).score > 0.95, True),
    "anchors.json": (lambda path: [each.credit["title"] for each in load_anchors("vase", path)], ["Vase 0", "Vase 1"]),
    "glossaries.json": (lambda path: Glossaries.load(path).parts, {"leg": "leg"}),
    "results.json": (
        lambda path: [(row.name, len(row.refusals)) for row in Results.load(path).rows],
        [("shapewalk-mlp", 2)],
    ),
}
AS_SAVED = {
    "as written": lambda text: text.encode(),
    "BOM and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request):
    return STORED / str(request.param)


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("name", OPENERS)
def test_a_json_file_opens_however_an_editor_saved_it(name, saved, folder, tmp_path):
    path, (opened, expected) = tmp_path / f"mon fichier é {name.upper()}", OPENERS[name]
    path.write_bytes(AS_SAVED[saved]((folder / name).read_text(encoding="utf-8")))
    assert opened(path) == expected


def test_a_glossary_of_anything_but_words_is_refused(folder, tmp_path):
    (path := tmp_path / "words.json").write_text((folder / "glossaries.json").read_text().replace(': "leg"', ": {}"))
    with pytest.raises(ValueError, match=r"words\.json: each meaning must be text"):
        Glossaries.load(path)


def test_an_exported_dataset_opens(folder):
    rows = load_exported(str(folder / "dataset"), "vase")["train"]
    assert len(rows) == 2
    for row in rows:
        assert np.allclose(
            np.diff([shape.to_vector() for shape in Chain.from_row(row).shapes], axis=0), row["edit_vectors"]
        )


@pytest.mark.parametrize("path", sorted(STORED.glob("*/models/*")), ids=lambda path: path.name)
def test_a_model_opens_with_every_weight_and_setting(path):
    loaded = load_pretrained(path)
    for file in path.rglob("*.safetensors"):
        model = loaded if file.parent == path else getattr(loaded, file.parent.name)
        assert all(torch.equal(weight, model.state_dict()[name]) for name, weight in load_file(file).items())
        settings = json.loads(file.with_name("config.json").read_bytes())
        assert all(getattr(model.config, name) == value for name, value in settings.items() if type(value) is int)


@pytest.mark.parametrize("category", categories())
def test_any_shape_loads_equal_and_an_edit_and_its_inverse_cancel(category, tmp_path):
    for seed in range(25):
        shape, other = (Shape.random(category, seed=2 * seed + side) for side in range(2))
        shape.save(tmp_path / "shape.json")
        assert Shape.load(tmp_path / "shape.json") == shape
        back = shape.replace(**other.existing_params).replace(**shape.existing_params)
        assert back == shape and np.array_equal(back.assembly.vertices, shape.assembly.vertices)


def test_an_export_is_not_taken_for_another_category(folder):
    with pytest.raises(ValueError, match="it has no tables"):
        load_exported(str(folder / "dataset"), "table")
