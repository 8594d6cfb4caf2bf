"""Turns a list of solids into vertices and triangles, with one compiled call for each.

How many there are never depends on a dimension, so a surface point can be followed through a continuous edit.
"""

from array import array
from collections.abc import Sequence

import numpy as np

from shapewalk_hf.geometry import slabs, sweeps
from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.solids import Solid, Sweep
from shapewalk_hf.geometry.vectors import point_at, put

SWEEP, SLAB = 0, 1


def pack(solids: Sequence[Solid]) -> Floats:
    """One flat array: for each solid its kind, whether it is paired, and how many numbers follow."""
    numbers: list[float] = []
    for solid in solids:
        if isinstance(solid, Sweep):
            numbers += (SWEEP, solid.paired, sweeps.HEADER + 5 * len(solid.knots), solid.roundness, *solid.across)
            numbers += solid[4:13]
            for knot in solid.knots:
                numbers += knot
        else:
            rows, columns = len(solid.grid), len(solid.grid[0])
            numbers += (SLAB, solid.paired, slabs.HEADER + 3 * rows * columns, rows, columns, *solid[2:7])
            for row in solid.grid:
                for point in row:
                    numbers += point
    return np.frombuffer(array("d", numbers))  # Quicker than `np.array`.


@kernel
def loft(packed: Floats, count: int) -> tuple[Floats, Ints]:
    """(V, 3) vertices of `count` parts, and each part's (vertices, mirrored, rings, sides, closed)."""
    layout, offsets = np.zeros((count, 5), np.int64), np.empty(count, np.int64)
    at = part = 0
    while at < len(packed):
        end = at + 3 + int(packed[at + 2])
        rings, sides, closed = sweeps.layout(packed[at + 3 : end]) if packed[at] == SWEEP else (0, 0, 0)
        for mirrored in range(1 + int(packed[at + 1])):
            layout[part, 0] = rings * sides + 2 * (1 - closed) if rings else slabs.VERTICES
            layout[part, 1], layout[part, 2], layout[part, 3], layout[part, 4] = mirrored, rings, sides, closed
            offsets[part] = at
            part += 1
        at = end

    vertices, start = np.empty((layout[:, 0].sum(), 3)), 0
    for part in range(count):
        at, size = offsets[part], layout[part, 0]
        solid, out = packed[at + 3 : at + 3 + int(packed[at + 2])], vertices[start : start + size]
        if layout[part, 1]:
            for index in range(size):
                x, y, z = point_at(vertices, start - size + index)
                put(out, index, (-x, y, z))
        elif packed[at] == SWEEP:
            sweeps.place_vertices(solid, out)
        else:
            slabs.place_vertices(solid, out)
        start += size
    return vertices, layout


@kernel
def triangulate(layout: Ints, slab_faces: Ints) -> tuple[Ints, Ints, Ints]:
    """(F, 3) faces, and where each part's vertices and faces start."""
    vertex_starts, face_starts = np.zeros(len(layout) + 1, np.int64), np.zeros(len(layout) + 1, np.int64)
    for part in range(len(layout)):
        vertex_starts[part + 1] = vertex_starts[part] + layout[part, 0]
        face_starts[part + 1] = face_starts[part] + (2 * layout[part, 2] * layout[part, 3] or len(slab_faces))
    faces = np.empty((face_starts[-1], 3), np.int64)
    for part in range(len(layout)):
        out, first, mirrored = faces[face_starts[part] : face_starts[part + 1]], vertex_starts[part], layout[part, 1]
        source = out if layout[part, 2] else slab_faces
        sweeps.place_faces(layout[part, 2], layout[part, 3], layout[part, 4], out)
        for face in range(len(out)):
            a, b, c = source[face, 0], source[face, 1 + mirrored], source[face, 2 - mirrored]
            out[face, 0], out[face, 1], out[face, 2] = first + a, first + b, first + c
    return faces, vertex_starts, face_starts
