"""Rounded corners, as sweeps and slabs both have them."""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, kernel

SHARPEST = 0.04  # A sharp edge keeps a hair of bevel, so that no triangle collapses.


@kernel
def quarter_circle(count: int) -> Floats:
    """Points at half steps, pushed out so that the flats between quarters lie at distance one."""
    points = np.empty((count, 2))
    angle = math.pi / 2 / count
    for index in range(count):
        points[index, 0] = points[count - 1 - index, 1] = math.cos((index + 0.5) * angle) / math.cos(angle / 2)
    return points


@kernel
def corner_radii(half_a: float, half_b: float, roundness: float) -> tuple[float, float]:
    """Corners start out circular and stretch until, at roundness 1, they make an ellipse."""
    least = min(half_a, half_b)
    return (
        roundness * (least + (half_a - least) * roundness**2),
        roundness * (least + (half_b - least) * roundness**2),
    )
