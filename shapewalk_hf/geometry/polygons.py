"""Polygons as triangles: those of a file, and those that close a hole."""

import math

import numpy as np
from manifold3d import triangulate

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.vectors import between, cross, dot

LONGEST_SPANNED = 400  # Corners. Spanning takes cubic time.


def triangulated(vertices: Floats, corners: Ints, starts: Ints, chosen: Bools) -> tuple[Ints, Ints]:
    """(T, 3) places in `corners`, and the polygon of each. Polygon p is `corners[starts[p]:starts[p + 1]]`."""
    counts = np.maximum(np.diff(starts) - 2, 0) * chosen
    polygons, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    turn = np.arange(len(polygons)) - firsts[polygons]
    triangles = starts[polygons, None] + np.column_stack([0 * turn, turn + 1, turn + 2])
    a, b, c = (vertices[corners[column]] for column in triangles.T)
    normals, totals = np.cross(b - a, c - a), np.zeros((len(counts), 3))
    np.add.at(totals, polygons, normals)
    # A fan that folds over has crossed a concave corner.
    for polygon in np.unique(polygons[(normals * totals[polygons]).sum(axis=1) < 0]).tolist():
        axis = int(np.abs(totals[polygon]).argmax())
        plane = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if totals[polygon, axis] > 0 else -1]
        found = triangulate([vertices[corners[starts[polygon] : starts[polygon + 1]]][:, plane]])
        if len(found) == counts[polygon]:
            triangles[firsts[polygon] : firsts[polygon] + len(found)] = starts[polygon] + found
    return triangles, polygons


def spanned(loop: Floats) -> Ints:
    """(N - 2, 3) triangles of least area over a loop of (N, 3) points, wound as it is. It need not be flat."""
    if len(loop) <= LONGEST_SPANNED:
        return _least_area(np.ascontiguousarray(loop))
    even = np.arange(0, len(loop), 2)
    ears = np.column_stack([even, even + 1, (even + 2) % len(loop)])[: len(loop) // 2]
    return np.concatenate([ears, even[spanned(loop[even])]])


def bridged(vertices: Floats, outer: Ints, inner: Ints) -> Ints:
    """A band of triangles between two loops of vertices that run opposite ways, wound as they are."""
    inner = np.roll(inner[::-1], -np.linalg.norm(vertices[inner[::-1]] - vertices[outer[0]], axis=1).argmin())
    outer, inner, faces, i, j = np.append(outer, outer[0]), np.append(inner, inner[0]), [], 0, 0
    along = [np.cumsum(np.linalg.norm(np.diff(vertices[loop], axis=0), axis=1)) for loop in (outer, inner)]
    for side in np.repeat([0, 1], [len(outer) - 1, len(inner) - 1])[
        np.concatenate([run / run[-1] for run in along]).argsort(kind="stable")
    ]:
        faces.append((inner[j + 1], inner[j], outer[i]) if side else (outer[i], outer[i + 1], inner[j]))
        i, j = i + 1 - side, j + side
    return np.array(faces)


@kernel
def _least_area(loop: Floats) -> Ints:
    count = len(loop)
    cost, apex = np.zeros((count, count)), np.zeros((count, count), np.int64)
    for gap in range(2, count):
        for first in range(count - gap):
            last, least = first + gap, np.inf
            chord = between(loop, first, last)
            for middle in range(first + 1, last):
                normal = cross(between(loop, first, middle), chord)
                total = cost[first, middle] + cost[middle, last] + math.sqrt(dot(normal, normal))
                if total < least:
                    least, apex[first, last] = total, middle
            cost[first, last] = least + 0.01 * dot(chord, chord)  # On a flat loop, the shortest chords.
    triangles, pending = np.empty((count - 2, 3), np.int64), [(0, count - 1)]
    for index in range(count - 2):
        first, last = pending.pop()
        middle = apex[first, last]
        triangles[index, 0], triangles[index, 1], triangles[index, 2] = first, middle, last
        for start, end in ((first, middle), (middle, last)):
            if end - start > 1:
                pending.append((start, end))
    return triangles
