import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shapewalk_hf import register_program
from shapewalk_hf.programs.registry import get_program

USE = """
import lamp
from datasets import load_dataset
from shapewalk_hf import Shape, fit

chain = load_dataset("shapewalk", "random", category="lamp", num_chains=10, num_points=64, labels=True)["test"][0]
assert len(chain["params"]) == 11 and chain["instructions"][0][0].endswith(".")
shape = Shape.default("lamp").replace(stem_height=0.4, shade_width=0.36)
result = fit(shape.mesh(), units="m")
print(result.shape.category, round(result.shape.params["shade_width"], 2))
"""


def test_the_worked_example_gives_chains_and_fits_from_outside_the_package(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "examples/lamp.py", tmp_path)
    assert subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, text=True).split() == ["lamp", "0.36"]


def test_a_built_in_category_cannot_be_replaced():
    with pytest.raises(ValueError, match="built in"):
        register_program(get_program("vase"))
