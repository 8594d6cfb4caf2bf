"""Kernels for a `Sweep`: a stack of equal rings, with a vertex to cap each end unless it is closed."""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.rounding import SHARPEST, corner_radii, quarter_circle
from shapewalk_hf.geometry.vectors import between, cross, dot, point_at, put, step, unit

HEADER = 13  # A packed sweep is its fields from `roundness` to `turn`, then its knots.


@kernel
def layout(solid: Floats) -> tuple[int, int, int]:
    """Rings, vertices in each, and whether the last ring joins the first."""
    knots, steps, closed, sides = (len(solid) - HEADER) // 5, int(solid[4]), int(solid[6]), int(solid[8])
    if steps and not solid[5]:
        return steps + 1, sides, 0
    return knots * (steps + 1) - (0 if closed else 2 * steps), sides, closed


@kernel
def place_faces(rings: int, sides: int, closed: int, out: Ints) -> None:
    for ring in range(rings):
        low, high = ring * sides, (ring + 1) % rings * sides
        for a in range(sides):
            b = (a + 1) % sides
            if closed or ring < rings - 1:
                one, other = (low + a, low + b, high + b), (low + a, high + b, high + a)
            else:
                one, other = (low + sides, high + b, high + a), (low + sides + 1, low + a, low + b)
            for corner in range(3):
                out[2 * (low + a), corner], out[2 * (low + a) + 1, corner] = one[corner], other[corner]


@kernel
def place_vertices(solid: Floats, out: Floats) -> None:
    rings, sides, closed = layout(solid)
    roundness, across = max(solid[0], SHARPEST), (solid[1], solid[2], solid[3])
    steps, bend, upright = int(solid[4]), solid[5], solid[7] != 0
    knots = solid[HEADER:].reshape(-1, 5)
    if bend or not steps:
        stations = _cornered_path(knots, rings, steps, bend, closed != 0)
    else:
        stations = _smooth_path(knots, rings, solid[9], solid[10])

    quarter = sides // 4
    arc = quarter_circle(quarter)
    for ring in range(rings):
        tangent = (0.0, 1.0, 0.0)
        if not upright:
            before = (ring - 1) % rings if closed else max(ring - 1, 0)
            after = (ring + 1) % rings if closed else min(ring + 1, rings - 1)
            tangent = unit(between(stations, before, after))
        across = unit(step(across, -dot(across, tangent), tangent))
        other = cross(tangent, across)
        centre = point_at(stations, ring)
        half_a, half_b = stations[ring, 3] / 2, stations[ring, 4] / 2
        if solid[11]:
            for index in range(sides):
                angle, flat = 2 * math.pi * (index + 0.5 + solid[12]) / sides, math.cos(math.pi / sides)
                a, b = half_a * math.cos(angle) / flat, half_b * math.sin(angle) / flat
                put(out, ring * sides + index, step(step(centre, a, across), b, other))
            continue
        radius_a, radius_b = corner_radii(half_a, half_b, roundness)
        for index in range(quarter):
            a = half_a - radius_a * (1 - arc[index, 0])
            b = half_b - radius_b * (1 - arc[index, 1])
            first = ring * sides
            put(out, first + index, step(step(centre, a, across), b, other))
            put(out, first + 2 * quarter - 1 - index, step(step(centre, -a, across), b, other))
            put(out, first + 2 * quarter + index, step(step(centre, -a, across), -b, other))
            put(out, first + sides - 1 - index, step(step(centre, a, across), -b, other))
    if not closed:
        put(out, rings * sides, point_at(stations, 0))
        put(out, rings * sides + 1, point_at(stations, rings - 1))


@kernel
def _weight(count: int, index: int, t: float) -> float:
    """The weight at t in [0, 1] of one of `count` evenly spaced points that a polynomial joins."""
    above = below = 1.0
    for other in range(count):
        if other != index:
            above *= t * (count - 1) - other
            below *= index - other
    return above / below


@kernel
def _smooth_path(knots: Floats, rings: int, beads: float, bead_depth: float) -> Floats:
    stations = np.zeros((rings, 5))
    for ring in range(rings):
        t = ring / (rings - 1)
        for knot in range(len(knots)):
            weight = _weight(len(knots), knot, t)
            for column in range(5):
                stations[ring, column] += weight * knots[knot, column]
        if beads:
            left = 1 - bead_depth * math.sin(math.pi * beads * t) ** 6
            stations[ring, 3] *= left
            stations[ring, 4] *= left
    return stations


@kernel
def _cornered_path(knots: Floats, rings: int, steps: int, bend: float, closed: bool) -> Floats:
    stations = np.empty((rings, 5))
    ring, last = 0, len(knots) - 1
    for knot in range(len(knots)):
        if steps == 0 or (not closed and (knot == 0 or knot == last)):
            for column in range(5):
                stations[ring, column] = knots[knot, column]
            ring += 1
            continue
        before, after = (knot + last) % len(knots), (knot + 1) % len(knots)
        back, ahead = between(knots, knot, before), between(knots, knot, after)
        to_before, to_after = math.sqrt(dot(back, back)) + 1e-9, math.sqrt(dot(ahead, ahead)) + 1e-9
        cut = min(
            bend,
            to_before * (0.9 if before == 0 and not closed else 0.49),
            to_after * (0.9 if after == last and not closed else 0.49),
        )
        # With this weight a rational Bezier curve is an arc of a circle.
        weight = math.sqrt(max(0.0, 1 - dot(back, ahead) / (to_before * to_after)) / 2)
        for index in range(steps + 1):
            t = index / steps
            total = (1 - t) ** 2 + 2 * t * (1 - t) * weight + t * t
            a, b = (1 - t) ** 2 / total * cut / to_before, t * t / total * cut / to_after
            for column in range(5):
                stations[ring, column] = (
                    (1 - a - b) * knots[knot, column] + a * knots[before, column] + b * knots[after, column]
                )
            ring += 1
    return stations
