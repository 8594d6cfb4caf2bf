"""How a shape's vertices move with its parameters, by finite differences."""

from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.programs.program import Program, settle

NUDGE = 0.3  # The finite difference, in grid steps.


class Motions(NamedTuple):
    rates: Floats  # (V, 3, C): how far each vertex moves for one unit of each of C changes.
    moving: Bools  # (V,): whether it moves at all.


def motions_of(program: Program, vector: Floats, columns: Ints, shifts: Floats) -> Motions:
    """For one grid step of each parameter in `columns`, and then for (N, 3) `shifts` of the whole shape."""
    values = program.values(vector)
    unsettled = Assembly.of(solids := program.solids(values))
    settle(vertices := unsettled.vertices.copy())
    rates = np.zeros((*vertices.shape, len(columns) + len(shifts)), np.float32)
    rates[:, :, len(columns) :] = shifts.T
    moving = np.full(len(vertices), len(shifts) > 0)
    _, highs, steps = program.limits.tolist()
    for slot, column in enumerate(columns.tolist()):
        name, value = program.names[column], float(vector[column])
        nudge = NUDGE if value + NUDGE * steps[column] <= highs[column] else -NUDGE
        setattr(values, name, value + nudge * steps[column])
        settle(nudged := unsettled.vertices_after(solids, program.solids(values)))
        setattr(values, name, value)
        _record(vertices, nudged, nudge, slot, rates, moving)
    return Motions(rates, moving)


@kernel
def _record(vertices: Floats, nudged: Floats, nudge: float, slot: int, rates: Floats, moving: Bools) -> None:
    for vertex in range(len(vertices)):
        for axis in range(3):
            if nudged[vertex, axis] != vertices[vertex, axis]:
                rates[vertex, axis, slot] = (nudged[vertex, axis] - vertices[vertex, axis]) / nudge
                moving[vertex] = True
