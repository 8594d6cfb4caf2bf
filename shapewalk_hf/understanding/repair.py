"""The least further change that makes a shape valid."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.programs.validity import valid_assembly
from shapewalk_hf.understanding.refusal import Refusal

MOST_REPAIRS = 250
REDRAWS = 20


def repaired(before: Shape, wanted: Shape) -> Shape:
    for vector in islice(_repairs(before, wanted), MOST_REPAIRS):
        if valid_assembly(wanted.program, vector):
            return Shape(wanted.program, vector)
    raise Refusal(
        f"the result would not hold together: {wanted.problems()[0]}. Ask for less, or change that part first"
    )


def _repairs(before: Shape, wanted: Shape) -> Iterator[Floats]:
    """New parts are adjusted before old ones. Overall sizes and heights are never touched."""
    program, vector, rng = wanted.program, wanted.to_vector(), np.random.default_rng(0)
    exists, asked = program.existing(vector), vector != before.to_vector()
    born, fault = exists & ~program.existing(before.to_vector()), wanted.problems()[0].partition(" is not joined")[0]
    parts = np.array([parameter.part for parameter in program.parameters])
    concerned = np.isin(parts, [*parts[asked], *(label for label in program.labels if f"{label}/" in fault)])
    minor = np.array([not name.endswith("_height") and name not in program.size_parameters for name in program.names])
    low, high, step = program.limits

    def nudged(chosen: Bools, distances: Sequence[int]) -> Iterator[Floats]:
        for distance, index, sign in product(distances, np.flatnonzero(chosen & program.continuous), (-1, 1)):
            if low[index] <= (number := vector[index] + sign * distance * step[index]) <= high[index]:
                yield np.where(np.arange(len(vector)) == index, number, vector)

    yield from nudged(born & ~asked, (1, 3))
    for _ in range(REDRAWS * bool(born.any())):
        yield program.canonical(
            np.where(born & ~asked, styled_vector(program, random_style(program, rng), rng), vector)
        )
    yield from nudged(exists & ~born & ~asked & concerned & minor, (1, 2, 4))
