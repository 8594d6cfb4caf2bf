"""The closest point on each of an assembly's parts."""

import math
from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.vectors import Vector, between, dot, point_at, step

RUN = 12  # Consecutive faces lie together, so each run of them gets a box.


class PartIndex(NamedTuple):
    """Run r has the faces from `runs[r]` to `runs[r + 1]`, and part p the runs from `firsts[p]` to `firsts[p + 1]`."""

    vertices: Floats
    faces: Ints
    runs: Ints
    firsts: Ints
    run_boxes: Floats
    part_boxes: Floats

    @classmethod
    def of(cls, assembly: Assembly) -> PartIndex:
        starts, corners = assembly.face_starts, assembly.vertices[assembly.faces]
        runs = np.concatenate([np.arange(starts[part], starts[part + 1], RUN) for part in range(len(assembly.names))])
        boxes = [np.minimum.reduceat(corners.min(axis=1), runs), np.maximum.reduceat(corners.max(axis=1), runs)]
        runs = np.append(runs, starts[-1])
        firsts = np.searchsorted(runs, starts)
        return cls(assembly.vertices, assembly.faces, runs, firsts, np.stack(boxes, axis=1), assembly.boxes)


class Nearest(NamedTuple):
    """For each of N points its K nearest parts, nearest first. Where there are fewer, the gap is infinite.

    Attributes:
        parts: (N, K).
        gaps: (N, K) distances.
        faces: (N, K): the face that holds the closest point.
        weights: (N, K, 2): the shares of its second and third corner in that point.
    """

    parts: Ints
    gaps: Floats
    faces: Ints
    weights: Floats


def nearest_parts(index: PartIndex, points: Floats, count: int, slack: float) -> Nearest:
    """Leaves out the parts that are more than `slack` further than the nearest."""
    return Nearest(*_nearest_parts(index, np.ascontiguousarray(points, dtype=np.float64), count, slack))


@kernel
def _box_gap(boxes: Floats, box: int, point: Vector) -> float:
    total = 0.0
    for axis in range(3):
        total += max(boxes[box, 0, axis] - point[axis], point[axis] - boxes[box, 1, axis], 0.0) ** 2
    return total


@kernel
def _on_face(vertices: Floats, faces: Ints, face: int, point: Vector) -> tuple[float, float, float]:
    """The squared distance to a triangle, and the weights of the closest point."""
    side_u, side_v = (
        between(vertices, faces[face, 0], faces[face, 1]),
        between(vertices, faces[face, 0], faces[face, 2]),
    )
    offset = step(point, -1.0, point_at(vertices, faces[face, 0]))
    uu, uv, vv = dot(side_u, side_u) + 1e-30, dot(side_u, side_v), dot(side_v, side_v) + 1e-30
    along_u, along_v, area = dot(offset, side_u), dot(offset, side_v), uu * vv - uv * uv + 1e-60
    u, v = (vv * along_u - uv * along_v) / area, (uu * along_v - uv * along_u) / area
    if not (u >= 0 and v >= 0 and u + v <= 1):
        across = min(max((along_v - along_u + uu - uv) / (uu - 2 * uv + vv + 1e-30), 0.0), 1.0)
        least = np.inf
        for a, b in (
            (min(max(along_u / uu, 0.0), 1.0), 0.0),
            (0.0, min(max(along_v / vv, 0.0), 1.0)),
            (1 - across, across),
        ):
            cost = a * a * uu + 2 * a * b * uv + b * b * vv - 2 * (a * along_u + b * along_v)
            if cost < least:
                least, u, v = cost, a, b
    rest = step(step(offset, -u, side_u), -v, side_v)
    return dot(rest, rest), u, v


@kernel
def on_part(index: PartIndex, part: int, point: Vector) -> tuple[float, int, float, float]:
    """The distance to a part, and the face and weights of the closest point."""
    vertices, faces, runs, boxes = index.vertices, index.faces, index.runs, index.run_boxes
    first, last = index.firsts[part], index.firsts[part + 1]
    likeliest, nearest_box = first, np.inf
    for candidate in range(first, last):
        gap = _box_gap(boxes, candidate, point)
        if gap < nearest_box:
            likeliest, nearest_box = candidate, gap
    least, found = np.inf, 0
    for turn in range(likeliest, likeliest + last - first):
        run = turn if turn < last else turn - last + first
        if _box_gap(boxes, run, point) < least:
            for face in range(runs[run], runs[run + 1]):
                gap = _on_face(vertices, faces, face, point)[0]
                if gap < least:
                    least, found = gap, face
    squared, u, v = _on_face(vertices, faces, found, point)
    return math.sqrt(squared), found, u, v


@kernel
def _nearest_parts(index: PartIndex, points: Floats, count: int, slack: float) -> tuple[Ints, Floats, Ints, Floats]:
    parts, faces = np.zeros((len(points), count), np.int32), np.zeros((len(points), count), np.int32)
    gaps, weights = np.full((len(points), count), np.inf, np.float32), np.zeros((len(points), count, 2), np.float32)
    bounds = np.empty(len(index.part_boxes))
    for row in range(len(points)):
        point = point_at(points, row)
        for part in range(len(bounds)):
            bounds[part] = _box_gap(index.part_boxes, part, point)
        while True:
            part = int(bounds.argmin())
            limit = min(gaps[row, 0] + slack, gaps[row, count - 1])
            if not bounds[part] < limit * limit:
                break
            bounds[part] = np.inf
            gap, face, u, v = on_part(index, part, point)
            if gap < limit:
                slot = count - 1
                while slot and gaps[row, slot - 1] > gap:
                    parts[row, slot], gaps[row, slot] = parts[row, slot - 1], gaps[row, slot - 1]
                    faces[row, slot], weights[row, slot] = faces[row, slot - 1], weights[row, slot - 1]
                    slot -= 1
                parts[row, slot], gaps[row, slot], faces[row, slot] = part, gap, face
                weights[row, slot, 0], weights[row, slot, 1] = u, v
    return parts, gaps, faces, weights
