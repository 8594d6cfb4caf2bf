"""Points spread over triangles by area."""

import math
from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.vectors import between, cross, dot, point_at, put, step, unit


class SurfacePoints(NamedTuple):
    """Places on a surface, which follow it when its vertices move."""

    faces: Ints
    weights: Floats  # (N, 2): the shares of each face's second and third corner.

    def on(self, vertices: Floats, faces: Ints) -> Floats:
        """(N, 3) positions."""
        return _positions(vertices, faces, self.faces, self.weights)

    def normals(self, vertices: Floats, faces: Ints) -> Floats:
        """(N, 3) unit normals."""
        return _normals(vertices, faces, self.faces)


def sample_surface(vertices: Floats, faces: Ints, count: int, rng: np.random.Generator) -> SurfacePoints:
    """One point from each of `count` equal shares of the area, in random order."""
    return place_points(vertices, faces, rng.random((count, 4), dtype=np.float32))


def place_points(vertices: Floats, faces: Ints, noise: Floats) -> SurfacePoints:
    """`sample_surface` with its (N, 4) uniform draws given."""
    return SurfacePoints(*_sample(vertices, faces, noise))


@kernel
def _sample(vertices: Floats, faces: Ints, noise: Floats) -> tuple[Ints, Floats]:
    running, total = np.empty(len(faces)), 0.0
    for face in range(len(faces)):
        normal = cross(
            between(vertices, faces[face, 0], faces[face, 1]), between(vertices, faces[face, 0], faces[face, 2])
        )
        total += math.sqrt(dot(normal, normal))
        running[face] = total

    count, face = len(noise), 0
    chosen, weights = np.zeros(count, np.int64), np.zeros((count, 2))
    for index in range(count):
        goal = (index + np.float64(noise[index, 0])) / count * total
        while running[face] <= goal and face < len(faces) - 1:
            face += 1
        u, v = np.float64(noise[index, 1]), np.float64(noise[index, 2])
        if u + v > 1:
            u, v = 1 - u, 1 - v
        slot = int(np.float64(noise[index, 3]) * (index + 1))  # Shuffled, so that any prefix is a fair sample.
        chosen[index], weights[index, 0], weights[index, 1] = chosen[slot], weights[slot, 0], weights[slot, 1]
        chosen[slot], weights[slot, 0], weights[slot, 1] = face, u, v
    return chosen, weights


@kernel
def _positions(vertices: Floats, faces: Ints, chosen: Ints, weights: Floats) -> Floats:
    points = np.empty((len(chosen), 3))
    for index in range(len(chosen)):
        a, b, c = faces[chosen[index], 0], faces[chosen[index], 1], faces[chosen[index], 2]
        point = step(point_at(vertices, a), weights[index, 0], between(vertices, a, b))
        put(points, index, step(point, weights[index, 1], between(vertices, a, c)))
    return points


@kernel
def _normals(vertices: Floats, faces: Ints, chosen: Ints) -> Floats:
    normals = np.empty((len(chosen), 3))
    for index in range(len(chosen)):
        a, b, c = faces[chosen[index], 0], faces[chosen[index], 1], faces[chosen[index], 2]
        put(normals, index, unit(cross(between(vertices, a, b), between(vertices, a, c))))
    return normals
