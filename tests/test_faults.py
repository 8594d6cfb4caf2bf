"""Kills, full disks, shared caches, and machines that cannot write or go online."""

import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from accelerate import Accelerator
from datasets import load_dataset
from test_training import SCHEDULE, trained

import shapewalk_hf
from shapewalk_hf import Shape, ShapeDiffusionPipeline, fit
from shapewalk_hf.data.export import Export
from shapewalk_hf.data.recipe import Recipe
from shapewalk_hf.fitting.folder import mesh_files
from shapewalk_hf.models import PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.models.stored import holds_model
from shapewalk_hf.storage import filling
from shapewalk_hf.training.chain_data import load_chains
from shapewalk_hf.training.features import cached_features, shape_latents
from shapewalk_hf.training.loop import latest_checkpoint

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["shapewalk_hf.training.train_diffusion"])
REPORTED = 28


def generate(folder, version):
    Export(folder / f"chains-{version}", Recipe.of("random", num_chains=10, seed=version)).run()


def save_a_fit(folder, version):
    fit(Shape.random("chair", seed=version)).save(folder / "fit.json")


def save_a_mesh(folder, version):
    Shape.random("chair", seed=version).save(folder / "chair.glb")


def save_a_pipeline(folder, version):
    pipeline = ShapeDiffusionPipeline.from_pretrained("shapewalk-diffusion")
    pipeline.autoencoder.embed.bias.data += version
    pipeline.save_pretrained(folder)


def extract_features(folder, version):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHAPEWALK_CACHE", str(folder))
        cached_features(Accelerator(cpu=True), "", [str(version)], lambda shard: torch.full((999, 9), version))


def train(folder, version):
    schedule = replace(SCHEDULE, steps=10 * (version + 1), checks=1, ema=0.9)
    trained(folder, schedule, resume_from=latest_checkpoint(folder))


def with_room_for(room, killed, job, folder):
    """The first write beyond `room` bytes of a file fails, or kills the process on the spot."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    sys.dont_write_bytecode = True
    try:
        job(folder, 1)
    except OSError:
        os._exit(REPORTED)


def visible(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in names if "/." not in f"/{name}" and ".pkl" not in name}


@pytest.mark.parametrize("killed", [True, False], ids=["killed", "disk full"])
@pytest.mark.parametrize(
    ("job", "room"),
    [
        (generate, 4000),
        (save_a_fit, 500),
        (save_a_mesh, 4000),
        (save_a_pipeline, 2_000_000),  # The autoencoder fits, and the denoiser does not.
        (extract_features, 4000),
        (train, 4000),
        (train, 30_000),  # The weights fit, and the optimizer does not.
    ],
)
def test_a_cut_leaves_what_was_there_and_running_again_finishes(job, room, killed, tmp_path):
    cut, clean = tmp_path / "cut", tmp_path / "clean"
    job(cut, 0)
    shutil.copytree(cut, clean)
    job(clean, 1)
    before = visible(cut)
    process = PROCESSES.Process(target=with_room_for, args=(room, killed, job, cut))
    process.start()
    process.join(200)
    assert process.exitcode == (-signal.SIGXFSZ if killed else REPORTED)
    assert visible(cut) == before
    job(cut, 1)
    assert visible(cut) == visible(clean) != before


def test_a_model_that_is_half_replaced_does_not_pass_for_whole(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "weights/in the way").mkdir(parents=True)
    with pytest.raises(OSError), filling(tmp_path, last=["config.json"]) as scratch:
        for name in ("config.json", "weights"):
            (scratch / name).write_text("{}")
    assert not holds_model(tmp_path)


def test_what_a_kill_left_in_a_folder_of_meshes_is_not_fitted(tmp_path):
    for name in ("chair.glb", ".partial-x/chair.glb"):
        Shape.default("chair").save(tmp_path / name)
    assert mesh_files(tmp_path) == [tmp_path / "chair.glb"]


def latents(weights=0, chains=20):
    torch.manual_seed(weights)
    autoencoder = PointAutoencoder(PointAutoencoderConfig(input_points=64, output_points=64)).eval()
    shapes = load_chains("shapewalk", "vase", {"random": chains})[0]
    return shape_latents(Accelerator(cpu=True), shapes, autoencoder).numpy()


def fill_the_caches(barrier):
    barrier.wait(200)
    return latents(chains=150)


def test_two_processes_fill_one_cache_at_once():
    with PROCESSES.Manager() as manager, ProcessPoolExecutor(2, PROCESSES) as pool:
        first, second = pool.map(fill_the_caches, [manager.Barrier(2)] * 2)
    assert np.array_equal(first, second) and np.array_equal(first, latents(chains=150)) and first.std() > 0


def test_a_cache_is_not_served_for_other_weights_seeds_or_code(monkeypatch):
    def folder(**options):
        return load_dataset("shapewalk", "random", split="train", num_chains=10, **options).cache_files

    assert not np.allclose(latents(weights=0), latents(weights=1))
    usual = folder()
    assert usual == folder() != folder(seed=1)
    monkeypatch.setitem(vars(Shape.default("chair").program), "fingerprint", "another version")
    assert folder() != usual


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    # Permissions do not stop root, but a file in the place of a folder does.
    package = tmp_path / "shapewalk_hf"
    shutil.copytree(Path(shapewalk_hf.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "assets"))
    (blocked := package / "geometry/__pycache__").touch()
    done = python(
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import numpy as np\n"
        "from shapewalk_hf.geometry import spreading\n"
        "print(spreading.nearest_few(np.eye(3)[1:2], np.eye(3), 1), spreading.__file__)",
        HOME=str(blocked),
        XDG_CACHE_HOME=str(blocked),
        NUMBA_CACHE_DIR="",
    )
    assert done.stdout.startswith(f"[[1]] {package}"), done.stderr


def test_a_cached_kernel_does_not_outlive_one_that_it_calls(tmp_path):
    package = tmp_path / "shapewalk_hf"
    shutil.copytree(Path(shapewalk_hf.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "assets"))
    kernel = "from shapewalk_hf.geometry.arrays import kernel\n{}\n@kernel\ndef answer():\n    return {}\n"
    (package / "geometry/outer.py").write_text(kernel.format("from . import inner", "inner.answer()"))
    for answer in (1, 22):
        (package / "geometry/inner.py").write_text(kernel.format("", answer))
        done = python(
            f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n"
            "from shapewalk_hf.geometry.outer import answer; print(answer())",
            NUMBA_CACHE_DIR="",
        )
        assert done.stdout == f"{answer}\n" and list(package.rglob("outer*.nbi")), done.stderr


def test_offline_the_missing_text_model_is_named(tmp_path):
    Shape.default("chair").save(source := tmp_path / "chair.json")
    arguments = ["shapewalk", "edit", str(source), "these legs look flimsy", "-o", str(tmp_path / "out.glb")]
    done = python(
        f"import sys; sys.argv = {arguments}; from shapewalk_hf.cli.main import main; main()",
        HF_HUB_OFFLINE="1",
        HF_HUB_CACHE=str(tmp_path),
    )
    assert done.stderr.startswith("Error: Cannot load the text model sentence-transformers/all-MiniLM")
    assert done.stderr.count("\n") == 1
