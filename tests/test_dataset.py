import json
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from datasets import load_dataset, load_dataset_builder
from datasets.distributed import split_dataset_by_node
from torch.utils.data import DataLoader

from shapewalk_hf import Shape, chamfer_distance, load_anchors
from shapewalk_hf.data.anchors import save_anchors
from shapewalk_hf.data.export import Export, load_exported
from shapewalk_hf.data.recipe import Recipe

SMALL = {"num_chains": 40, "seed": 2}


@pytest.fixture(scope="module")
def stored():
    return load_dataset("shapewalk", "realistic", **SMALL)


def stream(**options):
    return load_dataset("shapewalk", "realistic", split="train", streaming=True, **SMALL, **options)


def by_number(rows):
    return sorted(rows, key=lambda row: row["chain_id"])


def test_num_chains_counts_all_splits(stored):
    assert {name: len(split) for name, split in stored.items()} == {"train": 32, "validation": 4, "test": 4}
    assert list(json.loads(stored["train"].info.description)["parameters"]) == list(Shape.default("chair").params)


def test_rows_are_the_same_however_they_are_produced(stored, tmp_path):
    rows = list(stored["train"])
    assert list(stream()) == rows
    assert list(load_dataset("shapewalk", "realistic", split="train", num_proc=2, cache_dir=tmp_path, **SMALL)) == rows
    assert by_number(row for rank in range(2) for row in split_dataset_by_node(stream(), rank, 2)) == rows
    assert by_number(DataLoader(stream(), batch_size=None, num_workers=2, multiprocessing_context="spawn")) == rows


def test_a_stream_resumes_where_it_stopped(stored):
    first, second = stream(), stream()
    head = list(islice(first, 11))
    second.load_state_dict(first.state_dict())
    assert head + list(second) == list(stored["train"])


def test_a_row_for_each_edit_holds_the_same_steps(stored):
    chain = stored["train"][0]
    edits = list(islice(stream(unit="edit"), len(chain["edits"])))
    assert [row["source_params"] for row in edits] + [edits[-1]["target_params"]] == chain["params"]
    assert [(row["edit"], row["instructions"]) for row in edits] == list(
        zip(chain["edits"], chain["instructions"], strict=True)
    )


@pytest.mark.parametrize("streaming", [False, True])
def test_points_and_meshes_are_those_of_the_parameters(streaming):
    options = {"split": "train", "num_chains": 2, "num_points": 500, "meshes": True, "streaming": streaming}
    chain, edit = (next(iter(load_dataset("shapewalk", "random", unit=unit, **options))) for unit in ("chain", "edit"))
    shape = Shape.from_vector("chair", chain["params"][1])
    assert np.shape(chain["points"]) == (11, 500, 3)
    assert chamfer_distance(chain["points"][1], shape.points(5000, seed=0)) < 0.002
    assert np.array_equal(edit["target_points"], chain["points"][1])
    for mesh in (chain["meshes"][1], edit["target_mesh"]):
        assert np.allclose(mesh.bounds, shape.mesh().bounds, atol=1e-6)


def test_the_cache_follows_the_content_of_an_anchor_file(tmp_path):
    anchors, path = [anchor for anchor in load_anchors() if anchor.split == "train"], tmp_path / "anchors.json"
    for chosen in (anchors[:5], anchors[5:10]):
        save_anchors(path, chosen)
        splits = load_dataset("shapewalk", "realistic", anchors=path, num_chains=10)
        assert list(splits) == ["train"]
        assert {name for pair in splits["train"]["anchors"] for name in pair} <= {anchor.name for anchor in chosen}


@pytest.mark.parametrize("imports", ["import shapewalk_hf, datasets", "import datasets, shapewalk_hf"])
def test_the_name_works_from_any_folder_offline(imports, tmp_path, monkeypatch):
    (tmp_path / "shapewalk").mkdir()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code = f"import sys; {imports}; assert 'torch' not in sys.modules; "
    code += "print(len(datasets.load_dataset('shapewalk', num_chains=3)['train']))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "3"


def test_an_export_holds_the_same_rows_and_loads_without_this_package(stored, tmp_path):
    Export(tmp_path / "out", Recipe.of("realistic", **SMALL)).run()
    assert list(load_exported(str(tmp_path / "out"))["test"]) == list(stored["test"])
    code = "import datasets; print(len(datasets.load_dataset('./out', 'realistic')['train']))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "32"
    with pytest.raises(FileExistsError):
        Export(tmp_path / "out", Recipe.of("realistic", **SMALL)).run()


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        ("realistc", {}, "realistc.*realistic"),
        ("realistic", {"category": "sofa"}, "sofa.*chair"),
        ("realistic", {"num_chain": 5}, "num_chain'.*num_chains"),
        ("realistic", {"num_chains": 0}, "num_chains=0"),
        ("realistic", {"seed": -1}, "seed=-1"),
        ("realistic", {"unit": "step"}, "step.*edit"),
        ("realistic", {"num_points": 2.5}, "num_points=2.5"),
        ("realistic", {"chain_length": 5}, "belongs to the 'random' config"),
        ("realistic", {"anchors": "missing.json"}, "missing.json.*shapewalk fit"),
        ("random", {"min_intensity": 10}, "from 1 to 9"),
    ],
)
def test_bad_options_name_the_cause_and_what_would_work(config, options, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        load_dataset_builder("shapewalk", config, **options)


def test_a_stream_can_go_on_without_end(stored):
    endless = load_dataset("shapewalk", "realistic", split="train", streaming=True, num_chains=float("inf"), seed=2)
    rows = list(islice(endless, 40))
    assert rows[:32] == list(stored["train"])
    assert rows[-1]["chain_id"] > SMALL["num_chains"]
    with pytest.raises(ValueError, match="streaming=True"):
        load_dataset("shapewalk", "realistic", num_chains=float("inf"))


def test_an_interrupted_export_leaves_no_output_and_resumes(tmp_path):
    def interrupt(shard):
        raise KeyboardInterrupt

    export = Export(tmp_path / "out", Recipe.of("realistic", num_chains=10))
    with pytest.raises(KeyboardInterrupt):
        export.run(on_shard=interrupt)
    written = export.shards[0].path.stat().st_mtime_ns
    assert not (tmp_path / "out").exists()
    assert Export(tmp_path / "out", export.recipe).run(processes=2) == {"train": 8, "validation": 1, "test": 1}
    assert (tmp_path / "out/realistic/train-00000.parquet").stat().st_mtime_ns == written


def test_an_export_under_accelerate_has_the_same_rows(stored, launch, tmp_path):
    done = launch("dataset_builder/shapewalk.py", "-o", tmp_path / "out", "-n", 40, "--seed", 2, processes=2)
    assert done.returncode == 0, done.stderr
    assert {name: list(split) for name, split in load_exported(str(tmp_path / "out")).items()} == {
        name: list(split) for name, split in stored.items()
    }
