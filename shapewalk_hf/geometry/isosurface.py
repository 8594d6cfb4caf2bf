"""The surface of an occupancy field, from far fewer queries than its whole grid."""

from collections.abc import Callable

import numpy as np
from skimage.measure import marching_cubes

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.files import Surface

Field = Callable[[Floats], Floats]
"""From (N, 3) points to (N,) values that are positive inside."""

CELLS, STRIDE = 128, 4
DOUBTFUL_SHARE = 0.01  # Of the coarse points, those nearest to being inside: a thin part may pass close by.


def isosurface(field: Field, box: Floats, cells: int = CELLS, dense: bool = False) -> Surface:
    """The closed surface in a (2, 3) box, on a grid of `cells` cells a side. It is empty if nothing is inside.

    Unless `dense`, a coarse grid finds the surface, which is then followed from cell to cell. So a thin part is kept
    even where it passes between the coarse points.
    """
    spacing, size = (box[1] - box[0]) / cells, cells + 1
    values, known = np.zeros((size,) * 3, np.float32), np.zeros((size,) * 3, bool)

    def measure(wanted: Ints) -> None:
        places = np.stack(np.unravel_index(wanted, values.shape), axis=1)
        values.flat[wanted], known.flat[wanted] = field(box[0] + spacing * places), True

    if dense:
        measure(np.arange(values.size))
    else:
        _follow_surface(measure, values, known)
    if not (values > 0).any():
        return Surface(np.zeros((0, 3)), np.zeros((0, 3), np.int64))
    closed = np.pad(values, 1, constant_values=-1e3)
    vertices, faces, *_ = marching_cubes(closed, 0, gradient_direction="ascent", mask=_crossed(closed > 0))
    return Surface(box[0] + spacing * (vertices.astype(np.float64) - 1), faces.astype(np.int64))


def _follow_surface(measure: Callable[[Ints], None], values: Floats, known: Bools) -> None:
    """Measures until every cell whose corners differ in sign has only measured corners."""
    coarse = np.s_[::STRIDE, ::STRIDE, ::STRIDE]
    known[coarse] = True
    wanted: Ints = np.flatnonzero(known)
    measure(wanted)
    rough = values[coarse].copy()
    outside = np.where(rough > 0, -np.inf, rough).ravel()
    doubtful = np.stack(np.unravel_index(np.argsort(-outside)[: int(DOUBTFUL_SHARE * rough.size)], rough.shape), axis=1)
    nearest = np.minimum((np.arange(len(values)) + STRIDE // 2) // STRIDE, len(rough) - 1)
    values[:] = rough[np.ix_(nearest, nearest, nearest)]  # A guess, until it is measured.
    around = STRIDE * doubtful[:, None] + STRIDE // 2 * (np.indices((3, 3, 3)).reshape(3, -1).T - 1)
    measure(np.unique(np.ravel_multi_index(tuple(around.reshape(-1, 3).T), values.shape, mode="clip")))
    wanted = np.flatnonzero(_crossed(values > 0))
    while len(wanted := _unmeasured_corners(values, known, wanted)):
        measure(wanted)


def _crossed(inside: Bools) -> Bools:
    """At the highest corner of each cell, whether its corners differ."""
    some = every = inside
    for axis in range(3):
        low, high = ((*[np.s_[:]] * axis, part) for part in (np.s_[:-1], np.s_[1:]))
        some, every = some[low] | some[high], every[low] & every[high]
    return np.pad(some & ~every, (1, 0))


@kernel
def _unmeasured_corners(values: Floats, known: Bools, places: Ints) -> Ints:
    """Of the crossed cells that touch these grid points. They are marked as known."""
    size, found = len(values), [0][:0]
    for place in places:
        x, y, z = place // size**2, place // size % size, place % size
        for i in range(max(x - 1, 0), min(x + 1, size - 1)):
            for j in range(max(y - 1, 0), min(y + 1, size - 1)):
                for k in range(max(z - 1, 0), min(z + 1, size - 1)):
                    inside = 0
                    for corner in range(8):
                        inside += values[i + corner // 4, j + corner // 2 % 2, k + corner % 2] > 0
                    for corner in range(8 if 0 < inside < 8 else 0):
                        a, b, c = i + corner // 4, j + corner // 2 % 2, k + corner % 2
                        if not known[a, b, c]:
                            known[a, b, c] = True
                            found.append((a * size + b) * size + c)
    return np.array(found)
