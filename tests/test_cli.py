import re
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image

from shapewalk_hf import Shape
from shapewalk_hf.cli.main import main


@pytest.fixture
def shapewalk(tmp_path, monkeypatch):
    """Runs the command in a folder that holds chair.obj, and returns its exit code or error line."""
    monkeypatch.chdir(tmp_path)
    Shape.default("chair").save("chair.obj")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shapewalk", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code

    return run


def test_a_generated_chain_is_drawn_blue_to_orange(shapewalk):
    assert shapewalk("generate", "-o", "chains", "-n", "10", "--config", "random", "--chain-length", "3") == 0
    assert shapewalk("show", "9", "--dataset", "chains", "-o", "strip.png") == 0
    assert shapewalk("show", "9", "--dataset", "chains", "-o", "walk.gif") == 0
    strip = np.asarray(Image.open("strip.png")).astype(int)
    first, _, last = (np.mean(tile[..., 0] - tile[..., 2]) for tile in np.split(strip, 3, axis=1))
    assert first < -1 < 1 < last
    with Image.open("walk.gif") as animation:
        assert animation.n_frames >= 3


def test_a_mesh_is_fitted_edited_varied_compared_and_drawn(shapewalk, capsys):
    assert shapewalk("fit", "chair.obj", "-o", "fit.json", "--units", "m") == 0
    assert Shape.load("fit.json").params["seat_height"] == pytest.approx(0.45, abs=0.01)
    edit = ("edit", "chair.obj", "raise the seat by 20 cm", "--fit", "fit.json")
    assert shapewalk(*edit, "--set", "arms=loop", "-o", "out.glb", "--picture", "morph.gif") == 0
    assert re.search(r"seat height 4\d.\d -> 6\d.\d cm", capsys.readouterr().out)
    assert trimesh.load("out.glb").bounds[1, 1] == pytest.approx(1.09, abs=0.005)
    assert shapewalk(*edit, "-o", "out.json") == shapewalk(*edit, "--clean", "-o", "clean.stl") == 0
    assert shapewalk("diff", "fit.json", "out.json") == 0
    assert capsys.readouterr().out.splitlines()[-1].startswith("Set the seat height to 6")
    assert shapewalk("vary", "chair.obj", "--fit", "fit.json", "-n", "2", "--vary", "leg,seat") == 0
    assert shapewalk("show", "chair_variants/variant_00001.glb", "-o", "out.png") == 0


def test_the_latent_editor_writes_points(shapewalk):
    assert shapewalk("edit", "chair.obj", "raise the seat a lot", "--editor", "shapewalk-mlp", "-o", "out.ply") == 0
    assert trimesh.load("out.ply").bounds[1, 1] > 0.95


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["generate", "-o", "out", "--category", "sofa"], "sofa"),
        (["generate", "-o", "out", "-n", "-3"], "num_chains=-3"),
        (["fit", "missing.glb", "-o", "out.json"], "missing.glb"),
        (["fit", "chair.obj", "-o", "out.txt"], ".json"),
        (["edit", "chair.obj", "paint it red", "-o", "out.ply"], "paint it red"),
        (["edit", "chair.obj", "raise the seat", "-o", "chair.obj"], "that is the input"),
        (["show", "0", "-o", "out.svg"], ".png"),
        (["show", "0", "--config", "real"], "realistic"),
    ],
)
def test_bad_input_gives_one_line_and_writes_nothing(shapewalk, tmp_path, arguments, cause):
    before = (tmp_path / "chair.obj").read_bytes()
    error = shapewalk(*arguments)
    assert cause in error
    assert "\n" not in error
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"chair.obj": before}
