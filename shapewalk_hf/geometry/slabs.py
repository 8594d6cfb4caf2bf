"""Kernels for a `Slab`: a grid of vertices on each face, joined by rings round the edge."""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.rounding import SHARPEST, corner_radii, quarter_circle
from shapewalk_hf.geometry.vectors import Vector, cross, dot, point_at, put, step, unit

HEADER = 7  # A packed slab is its grid's rows and columns, its fields from `thickness` to `crown`, then the grid.
CORNER, COLUMNS, ROWS = 6, 19, 7  # Vertices round a corner, and across and up a face.
FACE = ROWS * COLUMNS
BORDER = np.array(  # The vertices round a face, anticlockwise.
    [
        *range(COLUMNS - 1),
        *range(COLUMNS - 1, FACE - 1, COLUMNS),
        *range(FACE - 1, FACE - COLUMNS, -1),
        *range(FACE - COLUMNS, 0, -COLUMNS),
    ]
)
VERTICES = 2 * FACE + 4 * len(BORDER)


def _faces() -> Ints:
    def quads(grid: Ints) -> Ints:
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)

    underside = np.arange(FACE).reshape(ROWS, COLUMNS)
    edge = np.vstack([BORDER, np.arange(2 * FACE, VERTICES).reshape(4, -1), BORDER + FACE])
    return np.concatenate([quads(underside[::-1]), quads(np.hstack([edge, edge[:, :1]])), quads(underside + FACE)])


FACES = _faces()


@kernel
def place_vertices(solid: Floats, out: Floats) -> None:
    rows, columns, half, crown = int(solid[0]), int(solid[1]), solid[2] / 2, solid[6]
    patch = _patch(solid[HEADER:].reshape(-1, 3), rows, columns)
    _, by_u, by_v = _on_patch(patch, rows, columns, 0.0, 0.0)
    half_u, half_v = math.sqrt(dot(by_u, by_u)) + 1e-9, math.sqrt(dot(by_v, by_v)) + 1e-9
    first, last = _end_row(half_u, half_v, solid[3]), _end_row(half_u, half_v, solid[4])
    radius, arc = max(solid[5], SHARPEST) * min(half, 0.9 * half_u, 0.9 * half_v), quarter_circle(3)
    for turn in range(3):  # The two faces, then two pairs of rings round the edge.
        inset, rise = radius * (1 - arc[turn, 1]), half - radius * (1 - arc[turn, 0])
        for index in range(len(BORDER) if turn else FACE):
            row, column = divmod(BORDER[index] if turn else index, COLUMNS)
            t = row / (ROWS - 1)
            u = first[column, 0] * (1 - t) + last[column, 0] * t
            v = last[column, 1] * t - first[column, 1] * (1 - t)
            point, by_u, by_v = _on_patch(patch, rows, columns, u * (1 - inset / half_u), v * (1 - inset / half_v))
            normal = unit(cross(by_u, by_v))
            if turn:
                under, over = 2 * FACE + (turn - 1) * len(BORDER), 2 * FACE + (4 - turn) * len(BORDER)
                swell = 0.0
            else:
                under, over = 0, FACE
                swell = crown * (1 - (u / first[-1, 0]) ** 4) * (1 - (2 * t - 1) ** 4)
            put(out, under + index, step(point, -rise, normal))
            put(out, over + index, step(point, rise + swell, normal))


@kernel
def _end_row(half_u: float, half_v: float, roundness: float) -> Floats:
    """(u, v) along the top of the square from -1 to 1, from left to right round both corners."""
    radius_u, radius_v = corner_radii(half_u, half_v, max(roundness, SHARPEST / 4))
    arc, row = quarter_circle(CORNER), np.ones((COLUMNS, 2))
    for index in range(CORNER):
        u, v = 1 - radius_u / half_u * (1 - arc[index, 0]), 1 - radius_v / half_v * (1 - arc[index, 1])
        row[index, 0], row[index, 1], row[-1 - index, 0], row[-1 - index, 1] = -u, v, u, v
    for index in range(CORNER, COLUMNS - CORNER):
        row[index, 0] = row[-CORNER, 0] * (2 * index - COLUMNS + 1) / (COLUMNS - 2 * CORNER + 1)
    return row


@kernel
def _power_basis(count: int) -> Floats:
    """Row i: the coefficients of the polynomial that is 1 at point i and 0 at the others, on [-1, 1]."""
    basis = np.zeros((count, count))
    for index in range(count):
        basis[index, 0] = 1
        for other in range(count):
            if other != index:
                root, scale = 2 * other / (count - 1) - 1, (count - 1) / (2 * (index - other))
                for power in range(count - 1, -1, -1):
                    lower = basis[index, power - 1] if power else 0.0
                    basis[index, power] = (lower - root * basis[index, power]) * scale
    return basis


@kernel
def _patch(grid: Floats, rows: int, columns: int) -> Floats:
    """Coefficients of the polynomial surface through a grid; row i * columns + j goes with v^i u^j."""
    by_row, by_column = _power_basis(rows), _power_basis(columns)
    patch = np.zeros((rows * columns, 3))
    for term in range(rows * columns):
        for point in range(rows * columns):
            weight = by_row[point // columns, term // columns] * by_column[point % columns, term % columns]
            put(patch, term, step(point_at(patch, term), weight, point_at(grid, point)))
    return patch


@kernel
def _on_patch(patch: Floats, rows: int, columns: int, u: float, v: float) -> tuple[Vector, Vector, Vector]:
    """The point at (u, v), and its derivatives by u and by v."""
    point = by_u = by_v = (0.0, 0.0, 0.0)
    for row in range(rows - 1, -1, -1):
        value = slope = (0.0, 0.0, 0.0)
        for column in range(columns - 1, -1, -1):
            slope = step(value, u, slope)
            value = step(point_at(patch, row * columns + column), u, value)
        by_v = step(point, v, by_v)
        point = step(value, v, point)
        by_u = step(slope, v, by_u)
    return point, by_u, by_v
