"""Kernels on closed parts: what is inside, what touches, and what stands."""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.vectors import between, corners_of, cross, dot, point_at, put, step

STRIPS = 64
NUDGE_X, NUDGE_Z = 1.37e-9, 2.71e-9  # Takes a ray off the round numbers on which designed edges lie.


@kernel
def part_boxes(vertices: Floats, starts: Ints) -> Floats:
    boxes = np.empty((len(starts) - 1, 2, 3))
    for part in range(len(boxes)):
        for axis in range(3):
            low, high = np.inf, -np.inf
            for vertex in range(starts[part], starts[part + 1]):
                low, high = min(low, vertices[vertex, axis]), max(high, vertices[vertex, axis])
            boxes[part, 0, axis], boxes[part, 1, axis] = low, high
    return boxes


@kernel
def inside(points: Floats, owners: Ints, vertices: Floats, faces: Ints, starts: Ints, boxes: Floats) -> Bools:
    """Counts signed crossings of a ray that goes straight up from each point.

    A part's points are sorted into strips along x, so that a face meets only those of the strips that it spans.
    """
    result, chosen = np.zeros(len(points), np.bool_), np.empty(len(points), np.int64)
    for part in range(len(boxes)):
        low, high, count = point_at(boxes[part], 0), point_at(boxes[part], 1), 0
        for index in range(len(points)):
            x, y, z = points[index, 0], points[index, 1], points[index, 2]
            chosen[count] = index
            within = (low[0] < x) & (x < high[0]) & (low[1] < y) & (y < high[1]) & (low[2] < z) & (z < high[2])
            count += within & (owners[index] != part) & (not result[index])
        if not count:
            continue
        density = (STRIPS - 1) / (high[0] - low[0])
        order, ends, axes = _in_strips(points, chosen[:count], low[0], density)
        winding = np.zeros(count, np.int64)
        for face in range(starts[part], starts[part + 1]):
            a, b, c = (
                point_at(vertices, faces[face, 0]),
                point_at(vertices, faces[face, 1]),
                point_at(vertices, faces[face, 2]),
            )
            first = ends[max(int((min(a[0], b[0], c[0]) - low[0] - 2 * NUDGE_X) * density), 0)]
            last = ends[int((max(a[0], b[0], c[0]) - low[0]) * density) + 1]
            for slot in range(np.uint64(first), np.uint64(last)):
                x, y, z = axes[0, slot], axes[1, slot], axes[2, slot]
                ax, bx, cx, az, bz, cz = a[0] - x, b[0] - x, c[0] - x, a[2] - z, b[2] - z, c[2] - z
                u, v, w = bz * cx - bx * cz, cz * ax - cx * az, az * bx - ax * bz
                above = u * (a[1] - y) + v * (b[1] - y) + w * (c[1] - y)
                leaves, enters = (u > 0) & (v > 0) & (w > 0) & (above > 0), (u < 0) & (v < 0) & (w < 0) & (above < 0)
                winding[slot] += np.int64(leaves) - np.int64(enters)
        for slot in range(count):
            result[order[slot]] = winding[slot] > 0
    return result


@kernel
def _in_strips(points: Floats, chosen: Ints, start: float, density: float) -> tuple[Ints, Ints, Floats]:
    """The chosen indices by strip, where each strip starts among them, and their (3, N) nudged coordinates."""
    ends, order, axes = np.zeros(STRIPS + 2, np.int64), np.empty_like(chosen), np.empty((3, len(chosen)))
    for index in chosen:
        ends[int((points[index, 0] - start) * density) + 2] += 1
    ends = ends.cumsum()
    for index in chosen:
        strip = int((points[index, 0] - start) * density) + 1
        slot, ends[strip] = ends[strip], ends[strip] + 1
        order[slot], axes[1, slot] = index, points[index, 1]
        axes[0, slot], axes[2, slot] = points[index, 0] + NUDGE_X, points[index, 2] + NUDGE_Z
    return order, ends, axes


@kernel
def _overlap(first: Floats, i: int, second: Floats, j: int) -> bool:
    for axis in range(3):
        if first[i, 0, axis] > second[j, 1, axis] or first[i, 1, axis] < second[j, 0, axis]:
            return False
    return True


@kernel
def _faces_near(vertices: Floats, faces: Ints, start: int, end: int, box: Floats) -> tuple[Ints, Floats]:
    """The faces in a range that reach into a (2, 3) box, and their own boxes."""
    found, bounds = np.empty(end - start, np.int64), np.empty((end - start, 2, 3))
    count = 0
    for face in range(start, end):
        first, second, third = corners_of(faces, face)
        for axis in range(3):
            a, b, c = vertices[first, axis], vertices[second, axis], vertices[third, axis]
            low, high = min(a, b, c), max(a, b, c)
            if low > box[1, axis] or high < box[0, axis]:
                break
            bounds[count, 0, axis], bounds[count, 1, axis] = low, high
        else:
            found[count] = face
            count += 1
    return found[:count], bounds[:count]


@kernel
def _pierces(vertices: Floats, faces: Ints, one: int, other: int) -> bool:
    """Does an edge of one face pass through the other?"""
    origin = point_at(vertices, faces[other, 0])
    side_u = between(vertices, faces[other, 0], faces[other, 1])
    side_v = between(vertices, faces[other, 0], faces[other, 2])
    for corner in range(3):
        edge = between(vertices, faces[one, corner], faces[one, (corner + 1) % 3])
        normal = cross(edge, side_v)
        determinant = dot(side_u, normal)
        if abs(determinant) < 1e-15:
            continue
        offset = step(point_at(vertices, faces[one, corner]), -1.0, origin)
        turned = cross(offset, side_u)
        u, v = dot(offset, normal) / determinant, dot(edge, turned) / determinant
        if u >= 0 and v >= 0 and u + v <= 1 and 0 <= dot(side_v, turned) / determinant <= 1:
            return True
    return False


@kernel
def _surfaces_cross(a: int, b: int, vertices: Floats, faces: Ints, starts: Ints, boxes: Floats) -> bool:
    if not _overlap(boxes, a, boxes, b):
        return False
    if starts[a + 1] - starts[a] > starts[b + 1] - starts[b]:
        a, b = b, a
    ours, our_boxes = _faces_near(vertices, faces, starts[a], starts[a + 1], boxes[b])
    if not len(ours):
        return False
    around_ours = part_boxes(our_boxes.reshape(-1, 3), np.array([0, 2 * len(ours)]))[0]
    theirs, their_boxes = _faces_near(vertices, faces, starts[b], starts[b + 1], around_ours)
    for i in range(len(ours)):
        for j in range(len(theirs)):
            if _overlap(our_boxes, i, their_boxes, j) and (
                _pierces(vertices, faces, ours[i], theirs[j]) or _pierces(vertices, faces, theirs[j], ours[i])
            ):
                return True
    return False


@kernel
def pieces(vertices: Floats, faces: Ints, starts: Ints, boxes: Floats) -> Ints:
    piece = np.arange(len(boxes))
    for a in range(len(boxes)):
        for b in range(a + 1, len(boxes)):
            if piece[a] != piece[b] and _surfaces_cross(a, b, vertices, faces, starts, boxes):
                kept, merged = min(piece[a], piece[b]), max(piece[a], piece[b])
                for part in range(len(boxes)):
                    if piece[part] == merged:
                        piece[part] = kept
    return piece


@kernel
def first_clash(pairs: Ints, vertices: Floats, faces: Ints, starts: Ints, boxes: Floats) -> int:
    for index in range(len(pairs)):
        if _surfaces_cross(pairs[index, 0], pairs[index, 1], vertices, faces, starts, boxes):
            return index
    return -1


@kernel
def volumes_and_centre(vertices: Floats, faces: Ints, starts: Ints) -> tuple[Floats, Floats]:
    """Each part's signed volume, and the centre of mass of them all."""
    volumes, moment = np.zeros(len(starts) - 1), (0.0, 0.0, 0.0)
    for part in range(len(volumes)):
        total = 0.0
        for face in range(starts[part], starts[part + 1]):
            first, second, third = corners_of(faces, face)
            a, b, c = point_at(vertices, first), point_at(vertices, second), point_at(vertices, third)
            volume = dot(a, cross(b, c)) / 6
            total += volume
            moment = step(moment, volume / 4, step(step(a, 1.0, b), 1.0, c))
        volumes[part] = total
    return volumes, np.array(moment) / volumes.sum()


@kernel
def footing(vertices: Floats, centre: Floats, floor: float) -> float:
    """How far inside the outline of the vertices below `floor` the centre lies; negative if outside."""
    feet = np.flatnonzero(vertices[:, 1] < floor)
    margin = np.inf
    for turn in range(48):
        x, z = math.cos(turn * math.pi / 24), math.sin(turn * math.pi / 24)
        reach = -np.inf
        for foot in feet:
            reach = max(reach, (vertices[foot, 0] - centre[0]) * x + (vertices[foot, 2] - centre[2]) * z)
        margin = min(margin, reach)
    return margin


@kernel
def changed_places(
    vertices: Floats,
    faces: Ints,
    vertex_starts: Ints,
    face_starts: Ints,
    others: Floats,
    other_starts: Ints,
    twins: Ints,
    least: float,
    count: int,
) -> tuple[Floats, Ints]:
    """Up to `count` centres of faces that are new or have moved by more than `least`, and their parts.

    `twins` gives each part's counterpart in the other assembly, or -1.
    """
    changed, owners, found = np.empty(len(faces), np.int64), np.empty(len(faces), np.int64), 0
    moved = np.ones(len(vertices), np.bool_)
    for part, twin in enumerate(twins):
        first, last = vertex_starts[part], vertex_starts[part + 1]
        if twin >= 0 and other_starts[twin + 1] - other_starts[twin] == last - first:
            for vertex in range(first, last):
                shift = step(point_at(vertices, vertex), -1.0, point_at(others, other_starts[twin] + vertex - first))
                moved[vertex] = dot(shift, shift) > least * least
        if moved[first:last].any():
            for face in range(face_starts[part], face_starts[part + 1]):
                if moved[faces[face, 0]] or moved[faces[face, 1]] or moved[faces[face, 2]]:
                    changed[found], owners[found] = face, part
                    found += 1
    stride = found // count + 1
    centres = np.zeros(((found + stride - 1) // stride, 3))
    for index in range(len(centres)):
        for corner in range(3):
            put(
                centres,
                index,
                step(point_at(centres, index), 1 / 3, point_at(vertices, faces[changed[index * stride], corner])),
            )
    return centres, owners[:found:stride].copy()
