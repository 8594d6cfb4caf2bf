"""The package as pip leaves it, away from the checkout. It borrows this environment's dependencies."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def installed(source, folder):
    """The Python of a new environment that has the package."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", source)
    (next(folder.glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, without what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("shapewalk_hf", "model_cards"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test"],
    ):
        run("git", *step, cwd=folder)
    run("git", "clean", "-fdX", cwd=folder)
    return folder


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("shapewalk_hf/**/*.py")} < set(listed)


def test_a_wheel_runs_the_readme_and_starts_training_and_a_git_url_installs_the_same(repository, tiny_bert, tmp_path):
    from_git = installed(f"git+{repository.as_uri()}", tmp_path / "git")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", repository)
    python = installed(next(tmp_path.glob("dist/*.whl")), tmp_path / "wheel")
    first, second = (next(each.parents[1].glob("lib/*/site-packages/shapewalk_hf")) for each in (python, from_git))
    files = [
        {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}
        for root in (first, second)
    ]
    assert files[0] == files[1] and Path("model_cards/shapewalk.md") in files[0]
    assert "studio" in run(from_git.with_name("shapewalk"), "--help", cwd=tmp_path)

    readme = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    check = f"import shapewalk_hf\nassert shapewalk_hf.__file__.startswith({str(first)!r})"
    run(python, "-c", "\n".join([check, *readme]), cwd=tmp_path)
    assert (tmp_path / "armchair.glb").is_file()
    options = ["--preset=tiny", "--max_steps=2", f"--text_encoder={tiny_bert}"]
    run(
        python,
        "-m",
        "accelerate.commands.launch",
        "-m",
        "shapewalk_hf.training.train_diffusion",
        *options,
        cwd=tmp_path,
    )
    assert (tmp_path / "outputs/diffusion/model_index.json").is_file()
