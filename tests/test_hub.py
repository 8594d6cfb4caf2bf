"""The real clients against a stand-in. They read their endpoint at import, so each case has a process of its own."""

import io
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hub_stand_in import TOKEN, StandIn
from huggingface_hub import DatasetCard, ModelCard, constants
from PIL import Image

from shapewalk_hf.storage import bundled_names

COMMON = """
import datasets, pytest
datasets.config.USE_PARQUET_EXPORT = False
def cli(*arguments):
    from shapewalk_hf.cli.main import app
    app(list(arguments), standalone_mode=False)
"""


@pytest.fixture(scope="module")
def hub():
    with StandIn() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def environment(hub, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    settings = {"HF_ENDPOINT": hub.url, "HF_HOME": home, "HF_HUB_CACHE": home / "hub", "HF_TOKEN": TOKEN}
    settings |= {"HF_HUB_DISABLE_XET": 1, "HF_UPDATE_DOWNLOAD_COUNTS": 0, "HF_HUB_DISABLE_TELEMETRY": 1}
    return {name: str(value) for name, value in (settings | {"NO_PROXY": "127.0.0.1"}).items()}


@pytest.fixture(scope="module")
def run(environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")

    def run(code, **changes):
        command = [sys.executable, "-c", COMMON + textwrap.dedent(code)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment | changes, cwd=folder
        )
        assert done.returncode == 0, done.stderr[-3000:]

    return run


@pytest.fixture(scope="module")
def published(hub, run):
    run("cli('push', 'all', 'org', '-n', '20', '--category', 'chair', '--category', 'table')")
    return hub.repositories


def test_everything_is_pushed_privately_with_a_valid_card(published):
    assert {("datasets", "org/shapewalk"), *(("models", f"org/{name}") for name in bundled_names())} <= published.keys()
    for name in ("shapewalk", *bundled_names()):
        repository = published["datasets" if name == "shapewalk" else "models", f"org/{name}"]
        card = (DatasetCard if name == "shapewalk" else ModelCard)(repository.files["README.md"].decode())
        assert repository.private and card.data.license == "apache-2.0"
        assert "Quaternius" in card.text and "](../" not in card.text and f'"org/{name}"' in card.text
        assert not [path for path, content in repository.files.items() if constants.HF_HOME.encode() in content]


def test_the_preview_has_pictures(published):
    table = pq.read_table(io.BytesIO(published["datasets", "org/shapewalk"].files["preview/realistic-table.parquet"]))
    assert b'"Image"' in table.schema.metadata[b"huggingface"]
    assert Image.open(io.BytesIO(table["picture"][0]["bytes"].as_py())).width >= 320


def test_the_dataset_comes_back_without_this_package(published, run):
    run("""
        import sys
        chairs = datasets.load_dataset("org/shapewalk", "realistic")
        tables = datasets.load_dataset("org/shapewalk", "random-table", split="train", streaming=True)
        assert next(iter(tables))["category"] == "table"
        assert datasets.load_dataset("org/shapewalk", "preview", split="train")[0]["picture"].width
        assert datasets.load_dataset("org/shapewalk", split="test")[:] == chairs["test"][:]
        assert "shapewalk_hf" not in sys.modules

        from shapewalk_hf.data.export import load_exported
        here = datasets.load_dataset("shapewalk", "realistic", num_chains=20)
        assert all(chairs[split][:] == here[split][:] for split in here)
        assert load_exported("org/shapewalk", "table")["train"][0]["category"] == "table"

        cli("generate", "-o", "vases", "-n", "20", "--category", "vase")
        cli("push", "vases", "org/shapewalk")
        assert {"realistic", "realistic-vase"} < set(datasets.get_dataset_config_names("org/shapewalk"))
    """)


def test_models_come_back_by_revision_token_and_cache_and_offline(published, hub, run):
    run(
        f"""
        import torch
        from huggingface_hub import HfApi
        from transformers import AutoModel, pipeline
        from shapewalk_hf import Shape, ShapeEditor

        options, chair = dict(token="{TOKEN}", cache_dir="cache"), Shape.default("chair")
        with pytest.raises(FileNotFoundError, match="hf auth login"):
            ShapeEditor.from_pretrained("org/shapewalk-mlp")
        with pytest.raises(FileNotFoundError, match="org/nothing"):
            ShapeEditor.from_pretrained("org/nothing", **options)
        with pytest.raises(FileNotFoundError, match="revision"):
            ShapeEditor.from_pretrained("org/shapewalk-mlp", revision="v9", **options)
        for name in ("shapewalk-diffusion", "shapewalk-mlp"):
            ours, theirs = ShapeEditor.from_pretrained(name), ShapeEditor.from_pretrained("org/" + name, **options)
            assert (ours.edit(chair, []).points == theirs.edit(chair, []).points).all()
        assert AutoModel.from_pretrained("org/shapewalk-classifier", **options).config.autoencoder == "shapewalk-mlp"
        assert pipeline("shape-editing", "org/shapewalk-program", token="{TOKEN}")(chair, []).shape == chair

        with pytest.raises(PermissionError, match="no token"):
            ours.push_to_hub("org/unsent")
        with pytest.raises(OSError, match="org/unsent"):
            ours.push_to_hub("org/unsent", token="hf_wrong")
        ours.push_to_hub("org/open", private=False, token="{TOKEN}")
        HfApi(token="{TOKEN}").upload_file(path_or_fileobj=b"1", path_in_repo="other/config.json", repo_id="org/open")
        ours.model.modulated.last.bias.data += 1
        ours.push_to_hub("org/open", revision="next", token="{TOKEN}")
        old, new = (ShapeEditor.from_pretrained("org/open", revision=name).model for name in ("main", "next"))
        assert torch.equal(new.modulated.last.bias, old.modulated.last.bias + 1)
        """,
        HF_TOKEN="",
    )
    opened = hub.repositories["models", "org/open"]
    assert not opened.private and ("models", "org/unsent") not in hub.repositories
    assert "other/config.json" in opened.commits[opened.branches["next"]]
    # Changed weights do not keep the card, and the figures, of the old ones.
    assert b"## Results" in opened.files["README.md"]
    assert b"## Results" not in opened.commits[opened.branches["next"]]["README.md"]

    hub.requests.clear()
    run(
        """
        from shapewalk_hf import ShapeEditor
        ShapeEditor.from_pretrained("org/shapewalk-diffusion", cache_dir="cache")
        with pytest.raises(FileNotFoundError, match="offline"):
            ShapeEditor.from_pretrained("org/shapewalk-diffusion")
        """,
        HF_HUB_OFFLINE="1",
    )
    assert not hub.requests


def test_the_snippets_on_publishing_run(hub, run):
    page = (Path(__file__).parents[1] / "docs/publishing.md").read_text(encoding="utf-8")
    run("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert hub.repositories["models", "org/editor"].branches.keys() == {"main", "trial"}


def test_a_dropped_upload_changes_nothing_and_can_be_repeated(hub, run):
    push = "cli('push', 'dataset', 'org/dropped', '-n', '20', '--config', 'random', '--category', 'vase')"
    hub.dropping = True
    try:
        run(f"import time\ntime.sleep = lambda _: None\nwith pytest.raises(OSError, match='try again'):\n    {push}")
    finally:
        hub.dropping = False
    assert hub.repositories["datasets", "org/dropped"].files == {}
    run(push)
    assert "random-vase/train-00000.parquet" in hub.repositories["datasets", "org/dropped"].files


def test_a_training_run_pushes_its_model_its_card_and_its_local_text_model(hub, run, tiny_bert):
    run(f"""
        import shutil, sys
        from shapewalk_hf import Shape, ShapeEditor
        from shapewalk_hf.training.train_diffusion import main

        shutil.copytree({str(tiny_bert)!r}, "bert")
        sys.argv = ["train_diffusion.py", "--preset=tiny", "--text_encoder=./bert", "--push_to_hub=org/trained"]
        main()
        shutil.rmtree("bert")
        editor = ShapeEditor.from_pretrained("org/trained")
        assert editor.edit(Shape.default("chair"), "add arms").latent.isfinite().all()
    """)
    repository = hub.repositories["models", "org/trained"]
    assert repository.private and not [path for path in repository.files if "checkpoint" in path or "samples" in path]
    card = ModelCard(repository.files["README.md"].decode())
    assert '"org/trained"' in card.text and "--preset=tiny" in card.text and "| 20 |" in card.text
    assert not [path for path, content in repository.files.items() if b"/pytest-" in content]
