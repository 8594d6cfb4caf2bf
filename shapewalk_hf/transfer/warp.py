"""Moves a mesh's vertices as the program's surface moves.

Each face asks that its vertices follow its part along its normal, and only weakly along itself. So flat faces stay
flat, and a joint can slide over the part that carries it.
"""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, diagonal, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.closest import Nearest
from shapewalk_hf.geometry.vectors import Vector, between, cross, dot, point_at, put, step, unit
from shapewalk_hf.transfer.membership import CANDIDATES, Membership

SLIDING = 0.04  # The weight of following a part along a face, against 1 across it.
HALO = 0.025  # In diagonals. What lies further from a part than this moves with it but is not stretched by it.


class Warp:
    def __init__(self, assembly: Assembly, vertices: Floats, membership: Membership) -> None:
        self.assembly, self.vertices, self.nearest = assembly, vertices, membership.nearest
        self.blends = _blends(vertices, membership.faces, membership.shares)

    def motion(self, target: Floats) -> Floats:
        """(V, 3) displacements, for the assembly's vertices moved to `target`."""
        assembly, shifts = self.assembly, target - self.assembly.vertices
        starts = assembly.vertex_starts
        moving = np.maximum.reduceat(np.abs(shifts).max(axis=1), starts[:-1]) > 1e-9
        gradients = np.zeros((len(moving), 3, 3))
        for part in np.flatnonzero(moving).tolist():
            gradients[part] = stretch_of(assembly.part_vertices(part), shifts[starts[part] : starts[part + 1]])[0]
        halo = HALO * diagonal(assembly.vertices)
        return _motion(
            self.vertices, self.nearest, self.blends, assembly.vertices, assembly.faces, shifts, gradients, moving, halo
        )


def stretch_of(points: Floats, shifts: Floats) -> tuple[Floats, float]:
    """The 3x3 gradient that best explains how (N, 3) points shift, and the largest shift that it leaves unexplained."""
    centred = points - points.mean(axis=0)
    gradient = np.linalg.solve(centred.T @ centred + 1e-14 * np.eye(3), centred.T @ shifts)
    return gradient.T, float(np.abs(shifts - shifts.mean(axis=0) - centred @ gradient).max())


@kernel
def _blends(vertices: Floats, faces: Ints, shares: Floats) -> Floats:
    """(V, K, 3, 3): matrices that add up to the identity, and turn the motions of K parts into a vertex's."""
    blends = np.zeros((len(vertices), CANDIDATES, 3, 3), np.float32)
    for face in range(len(faces)):
        for corner in range(3):
            vertex = faces[face, corner]
            ahead = unit(between(vertices, vertex, faces[face, (corner + 1) % 3]))
            behind = unit(between(vertices, vertex, faces[face, (corner + 2) % 3]))
            normal, angle = unit(cross(ahead, behind)), math.acos(min(max(dot(ahead, behind), -1.0), 1.0)) + 1e-3
            for slot in range(CANDIDATES):
                share = shares[face, corner, slot]
                if share > 0:
                    for i in range(3):
                        for j in range(3):
                            blends[vertex, slot, i, j] += angle * share * (normal[i] * normal[j] + SLIDING * (i == j))
    total, inverse = np.empty((3, 3)), np.empty((3, 3))
    for blend in blends:
        if not blend.any():  # A vertex of no face follows the nearest part.
            blend[0, 0, 0] = blend[0, 1, 1] = blend[0, 2, 2] = 1
        total[:] = 0
        for slot in range(CANDIDATES):
            total += blend[slot]
        for i in range(3):
            put(inverse, i, cross(point_at(total, (i + 1) % 3), point_at(total, (i + 2) % 3)))
        inverse /= dot(point_at(total, 0), point_at(inverse, 0))
        for slot in range(CANDIDATES):
            total[:] = blend[slot]
            for i in range(3):
                put(blend[slot], i, _times(total, point_at(inverse, i)))  # Both are symmetric.
    return blends


@kernel
def _times(matrix: Floats, vector: Vector) -> Vector:
    return dot(point_at(matrix, 0), vector), dot(point_at(matrix, 1), vector), dot(point_at(matrix, 2), vector)


@kernel
def _within(values: Floats, faces: Ints, face: int, u: float, v: float) -> Vector:
    a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
    return step(step(point_at(values, a), u, between(values, a, b)), v, between(values, a, c))


@kernel
def _motion(
    points: Floats,
    nearest: Nearest,
    blends: Floats,
    vertices: Floats,
    faces: Ints,
    shifts: Floats,
    gradients: Floats,
    moving: Bools,
    halo: float,
) -> Floats:
    motion = np.zeros(points.shape)
    for row in range(len(points)):
        for slot in range(CANDIDATES):
            part, face = nearest.parts[row, slot], nearest.faces[row, slot]
            if moving[part] and blends[row, slot, 0, 0] != 0:
                u, v = np.float64(nearest.weights[row, slot, 0]), np.float64(nearest.weights[row, slot, 1])
                offset = step(point_at(points, row), -1.0, _within(vertices, faces, face, u, v))
                reach = halo / max(nearest.gaps[row, slot], halo)
                shift = step(_within(shifts, faces, face, u, v), reach, _times(gradients[part], offset))
                put(motion, row, step(point_at(motion, row), 1.0, _times(blends[row, slot], shift)))
    return motion
