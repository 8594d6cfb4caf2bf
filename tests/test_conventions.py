import inspect
import io
import json
import shutil

import numpy as np
import pytest
import torch
from datasets import load_dataset
from PIL import Image
from safetensors.torch import load_file, save_file
from torch.utils.data import DataLoader
from transformers import AutoConfig, AutoModel, pipeline

import shapewalk_hf
from shapewalk_hf import Chain, Shape, ShapeEditor, chamfer_distance, collate, fit
from shapewalk_hf.storage import BUNDLED

CHAIR = Shape.default("chair")


def test_the_auto_classes_know_the_bundled_names():
    assert AutoConfig.from_pretrained("shapewalk-mlp").model_type == "shapewalk-latent-editor"
    assert AutoModel.from_pretrained("shapewalk-classifier").dtype == torch.float32


def test_the_pipeline_task_edits_one_source_or_several_and_saves_no_code(editor, tmp_path):
    pipe, expected = pipeline("shape-editing", "shapewalk-program"), editor.edit(CHAIR, "add arms").shape
    assert pipe(CHAIR, "add arms").shape == expected != CHAIR
    results = pipe(
        [CHAIR, {"source": expected, "instructions": "remove the arms"}], instructions="add arms", batch_size=2
    )
    assert [result.shape for result in results] == [expected, CHAIR]
    pipe.save_pretrained(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.json", "model.safetensors"]


def test_a_batch_is_edited_with_one_instruction_or_one_each(editor):
    table = Shape.default("table")
    assert [result.shape for result in editor.edit_batch([CHAIR, table], ["add arms", []])] == [
        editor.edit(CHAIR, "add arms").shape,
        table,
    ]
    with pytest.raises(ValueError, match="entry for each"):
        editor.edit_batch([CHAIR, table], ["add arms"])


@pytest.mark.parametrize("name", ["shapewalk-program", "shapewalk-mlp", "shapewalk-diffusion"])
def test_a_lower_precision_gives_nearly_the_same_edit(name):
    full, half = (ShapeEditor.from_pretrained(name, dtype=dtype, device="cpu") for dtype in (None, torch.bfloat16))
    assert half.model.dtype == torch.bfloat16
    assert chamfer_distance(*(editor.edit(CHAIR, "raise the seat").points for editor in (full, half))) < 3e-4


def cut(path):
    path.write_bytes(path.read_bytes()[:100])


def without_a_weight(path):
    save_file(dict(list(load_file(path).items())[:-1]), path, {"format": "pt"})


def with_nans(path):
    save_file({name: value * np.nan for name, value in load_file(path).items()}, path, {"format": "pt"})


def wider(path):
    config = json.loads((path.parent / "config.json").read_text())
    (path.parent / "config.json").write_text(json.dumps(config | {"width": 2 * config["width"]}))


@pytest.mark.parametrize("damage", [cut, without_a_weight, with_nans, wider, lambda path: path.unlink()])
@pytest.mark.parametrize(
    "file", ["shapewalk-program/model.safetensors", "shapewalk-diffusion/denoiser/diffusion_pytorch_model.safetensors"]
)
def test_a_damaged_checkpoint_is_an_error_that_names_the_file(file, damage, tmp_path):
    name = file.partition("/")[0]
    shutil.copytree(BUNDLED / name, tmp_path / name)
    damage(tmp_path / file)
    with pytest.raises(ValueError, match=file):
        ShapeEditor.from_pretrained(tmp_path / name)


@pytest.mark.parametrize("file", ["model_index.json", "autoencoder/config.json", "scheduler/scheduler_config.json"])
def test_a_damaged_config_is_an_error_that_names_the_file(file, tmp_path):
    shutil.copytree(BUNDLED / "shapewalk-diffusion", tmp_path, dirs_exist_ok=True)
    cut(tmp_path / file)
    with pytest.raises(ValueError, match=file):
        ShapeEditor.from_pretrained(tmp_path)


@pytest.mark.parametrize("form", [None, "torch", "numpy"])
def test_chains_of_any_length_are_collated_with_masks(form):
    rows = load_dataset("shapewalk", "realistic", split="train", num_chains=20, num_points=32, masks=True)
    batch = next(iter(DataLoader(rows.with_format(form), batch_size=4, collate_fn=collate)))
    lengths = [len(row["params"]) for row in rows.select(range(4))]
    assert len(set(lengths)) > 1 and batch["points"].shape == (4, max(lengths), 32, 3)
    assert batch["shape_mask"].sum(dim=1).tolist() == lengths == (batch["edit_mask"].sum(dim=1) + 1).tolist()
    assert torch.allclose(
        batch["params"].diff(dim=1)[batch["edit_mask"]], batch["edit_vectors"][batch["edit_mask"]], atol=1e-4
    )
    assert batch["instructions"][2][0][0] == rows[2]["instructions"][0][0]


def test_a_chains_clouds_are_one_array_with_the_same_numbers_in_each_format():
    rows = load_dataset("shapewalk", "random", split="train", streaming=True, num_points=32)
    plain, tensors = (next(iter(rows.with_format(form))) for form in (None, "torch"))
    assert rows.features["points"].shape == (None, 32, 3) and tensors["points"].tolist() == plain["points"]
    assert collate([tensors])["edits"] == [plain["edits"]]


def test_edits_are_collated():
    rows = load_dataset("shapewalk", "random", split="train", streaming=True, unit="edit", num_points=32)
    batch = next(iter(DataLoader(rows.with_format("torch"), batch_size=3, collate_fn=collate)))
    assert batch["source_points"].shape == (3, 32, 3) and batch["step"].tolist() == [0, 1, 2]


def test_shapes_fits_results_and_chains_draw_themselves(editor):
    row = next(iter(load_dataset("shapewalk", "random", split="train", streaming=True).with_format("torch")))
    for thing in (CHAIR, fit(CHAIR), editor.edit(CHAIR, "add arms"), Chain.from_row(row)):
        assert np.asarray(Image.open(io.BytesIO(thing._repr_png_()))).std() > 10


def test_a_model_saved_over_a_pipeline_is_what_opens(latent_editor, tmp_path):
    ShapeEditor.from_pretrained("shapewalk-diffusion").save_pretrained(tmp_path)
    latent_editor.save_pretrained(tmp_path)
    assert type(ShapeEditor.from_pretrained(tmp_path)) is type(latent_editor)


@pytest.mark.parametrize("name", ["chair.json", "chair.glb"])
def test_the_input_is_kept_through_a_change_of_editor(name, editor, latent_editor, tmp_path):
    CHAIR.save(path := tmp_path / name)
    first = editor.edit(path, "raise the seat")
    for result in (first, first.cleaned(), latent_editor.edit(first, [])):
        with pytest.raises(ValueError, match="that is the input"):
            result.save(path)


@pytest.mark.parametrize("name", shapewalk_hf.__all__)
def test_public_signatures_can_be_inspected(name):
    """A name that only type checkers import raises here, unless its module has `from __future__ import annotations`."""
    public = getattr(shapewalk_hf, name)
    for member in [public, *(vars(public).values() if inspect.isclass(public) else ())]:
        if inspect.isroutine(member) and inspect.isfunction(function := getattr(member, "__func__", member)):
            assert list(inspect.signature(function).parameters)
