"""Points spread over triangles by area."""

import math
from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.vectors import Vector, between, corners_of, cross, dot, point_at, put, step, unit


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
    return place_points(running_areas(vertices, faces), rng.random((count, 4), dtype=np.float32))


def place_points(running: Floats, noise: Floats) -> SurfacePoints:
    """`sample_surface` with the `running_areas` and the (N, 4) uniform draws given."""
    return SurfacePoints(*_sample(running, noise))


@kernel
def running_areas(vertices: Floats, faces: Ints) -> Floats:
    """Twice the area of each face and of all before it."""
    running, total = np.empty(len(faces)), 0.0
    for face in range(len(faces)):
        normal = _area_vector(vertices, faces, face)
        total += math.sqrt(dot(normal, normal))
        running[face] = total
    return running


@kernel
def _area_vector(vertices: Floats, faces: Ints, face: int) -> Vector:
    a, b, c = corners_of(faces, face)
    return cross(between(vertices, a, b), between(vertices, a, c))


@kernel
def _sample(running: Floats, noise: Floats) -> tuple[Ints, Floats]:
    count, face, total = len(noise), 0, running[-1] if len(running) else 0.0
    chosen, weights = np.zeros(count, np.int64), np.zeros((count, 2))
    for index in range(count):
        goal = (index + np.float64(noise[index, 0])) / count * total
        while face < len(running) - 1 and running[np.uint64(face)] <= goal:
            face += 1
        u, v = np.float64(noise[index, 1]), np.float64(noise[index, 2])
        folded = np.float64(u + v > 1)  # No branch to mispredict.
        u, v = abs(folded - u), abs(folded - v)
        slot = np.uint64(np.float64(noise[index, 3]) * (index + 1))  # Shuffled, so that any prefix is a fair sample.
        chosen[index], weights[index, 0], weights[index, 1] = chosen[slot], weights[slot, 0], weights[slot, 1]
        chosen[slot], weights[slot, 0], weights[slot, 1] = face, u, v
    return chosen, weights


@kernel
def _positions(vertices: Floats, faces: Ints, chosen: Ints, weights: Floats) -> Floats:
    points = np.empty((len(chosen), 3))
    for index in range(len(chosen)):
        a, b, c = corners_of(faces, chosen[index])
        point = step(point_at(vertices, a), weights[index, 0], between(vertices, a, b))
        put(points, index, step(point, weights[index, 1], between(vertices, a, c)))
    return points


@kernel
def _normals(vertices: Floats, faces: Ints, chosen: Ints) -> Floats:
    normals = np.empty((len(chosen), 3))
    for index in range(len(chosen)):
        put(normals, index, unit(_area_vector(vertices, faces, chosen[index])))
    return normals
