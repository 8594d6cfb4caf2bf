"""Between a program's vectors and the numbers that the regressor predicts."""

from functools import cache

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, diagonal
from shapewalk_hf.programs.parameters import Length
from shapewalk_hf.programs.program import Program

UNIT = 4  # Grid steps, each of which is about equally easy to see.


def head_sizes(program: Program) -> list[int]:
    return [
        1 if continuous else len(parameter.grid)
        for parameter, continuous in zip(program.parameters, program.continuous, strict=True)
    ]


def encode(program: Program, vector: Floats, vertices: Floats) -> Floats:
    """A cloud has no size, so lengths are coded as if the shape had the default's diagonal."""
    lengths, usual_size = _sizing(program)
    resized = np.where(lengths, vector * usual_size / diagonal(vertices), vector)
    low, _, step = program.limits
    return np.where(program.continuous, (resized - program.defaults) / (UNIT * step), vector - low)


def decode(program: Program, values: Floats) -> Floats:
    low, high, step = program.limits
    return program.canonical(
        np.where(program.continuous, program.defaults + UNIT * step * values, low + values).clip(low, high)
    )


@cache
def _sizing(program: Program) -> tuple[Bools, float]:
    lengths = np.array([isinstance(parameter, Length) for parameter in program.parameters])
    return lengths, diagonal(program.build(program.defaults).vertices)
