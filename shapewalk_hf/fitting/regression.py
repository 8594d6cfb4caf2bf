"""The paper's reconstruction: a DGCNN reads the parameters off the points. Here it is a first guess."""

from functools import cache

import numpy as np
import torch

from shapewalk_hf.fitting.starts import guess_like
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.neighbours import f_score
from shapewalk_hf.models import Regressor
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.framing import box
from shapewalk_hf.models.regressor import coding
from shapewalk_hf.programs.program import Guess, Program
from shapewalk_hf.storage import BUNDLED

READINGS = 3  # Of different points of the cloud, which may disagree about its structure.


@cache
def _regressor(category: str) -> Regressor | None:
    folder = BUNDLED / f"shapewalk-regressor-{category}"
    with quietly():
        return Regressor.from_pretrained(folder) if folder.is_dir() else None


@torch.no_grad()
def regressed_vectors(program: Program, points: Floats) -> list[Floats]:
    """For an upright cloud in random order. A category with no bundled regressor gets none."""
    model = _regressor(program.category)
    if model is None:
        return []
    clouds = np.resize(model.config.normalised(points), (READINGS, model.config.points, 3))
    return [coding.decode(program, values) for values in model(torch.from_numpy(clouds)).values.double().numpy()]


def likeness(program: Program, points: Floats) -> float:
    """From 0 to 1, and quick: the F-score, within a few centimetres, of the best reading of an upright cloud."""
    rng, theirs, scores = np.random.default_rng(0), _in_unit_cube(points), [0.0]
    for shape in map(program.build, regressed_vectors(program, points)):
        scores.append(f_score(_in_unit_cube(shape.surface.points(4096, rng)), theirs, 0.07))
    return max(scores)


def _in_unit_cube(points: Floats) -> Floats:
    low, high = box(points)
    return (points - low) / np.maximum(high - low, 1e-12)


def regressed_guesses(program: Program, points: Floats) -> list[Guess]:
    """One for each structure that the regressor reads."""
    distinct = {vector[program.discrete].tobytes(): vector for vector in regressed_vectors(program, points)}
    return [guess_like(program, vector, points) for vector in distinct.values()]
