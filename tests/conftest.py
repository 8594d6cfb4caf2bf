import os
import shutil
import socket
import string
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# Set before any library reads them, and inherited by the processes that tests start.
CACHE = Path(tempfile.mkdtemp(prefix="shapewalk-tests-"))
os.environ["HF_DATASETS_CACHE"] = str(CACHE / "datasets")
os.environ["SHAPEWALK_CACHE"] = str(CACHE / "shapewalk")


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that no worker is left alone with one at the end."""
    slowest = ("training", "install", "studio", "diffusion", "hub", "evaluation", "faults", "dataset", "cli")
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in slowest)


def pytest_sessionfinish():
    shutil.rmtree(CACHE, ignore_errors=True)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a small random BERT that spells words out."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(tokens), initializer_range=0.5, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def editor():
    from shapewalk_hf import ShapeEditor

    return ShapeEditor.from_pretrained("shapewalk-program")


@pytest.fixture(scope="session")
def latent_editor():
    from shapewalk_hf import ShapeEditor

    return ShapeEditor.from_pretrained("shapewalk-mlp")


@pytest.fixture(scope="session")
def launch():
    """Runs a script of this repository under `accelerate launch`, in one or more real CPU processes."""

    def run(script, *arguments, processes=1):
        launcher, environment = [], {}
        if processes > 1:
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", 0))
                port = probe.getsockname()[1]
            launcher = [
                "--multi_gpu",
                "--num_processes",
                processes,
                "--num_machines",
                1,
                "--main_process_ip",
                "127.0.0.1",
                "--main_process_port",
                port,
            ]
            environment = {"ACCELERATE_USE_CPU": "1", "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
        command = [
            sys.executable,
            "-m",
            "accelerate.commands.launch",
            *launcher,
            Path(__file__).parents[1] / script,
            *arguments,
        ]
        return subprocess.run(
            list(map(str, command)), capture_output=True, text=True, env=os.environ | environment, timeout=400
        )

    return run
