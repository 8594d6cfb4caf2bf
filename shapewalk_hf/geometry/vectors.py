"""Three-vectors as tuples, for kernels: unlike small arrays, they cost no allocation."""

import math
from typing import Any

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel

Vector = tuple[float, float, float]


@kernel
def point_at(array: Floats, row: int) -> Vector:
    return array[row, 0], array[row, 1], array[row, 2]


@kernel
def corners_of(faces: Ints, face: int) -> tuple[Any, Any, Any]:
    """Unsigned, which spares the test for a negative index."""
    row = np.uint64(face)
    return np.uint64(faces[row, 0]), np.uint64(faces[row, 1]), np.uint64(faces[row, 2])


@kernel
def put(array: Floats, row: int, point: Vector) -> None:
    array[row, 0], array[row, 1], array[row, 2] = point


@kernel
def step(a: Vector, length: float, b: Vector) -> Vector:
    """a + length * b"""
    return a[0] + length * b[0], a[1] + length * b[1], a[2] + length * b[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def unit(a: Vector) -> Vector:
    scale = 1 / (math.sqrt(dot(a, a)) + 1e-30)
    return a[0] * scale, a[1] * scale, a[2] * scale


@kernel
def between(array: Floats, start: int, end: int) -> Vector:
    return step(point_at(array, end), -1.0, point_at(array, start))
