"""First guesses at a table, measured on its points."""

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.parts import measuring
from shapewalk_hf.programs.program import Guess


def guesses(points: Floats) -> list[Guess]:
    x, y, z = points.T
    height = float(y.max())
    top = measuring.extent(y, 6)[1]
    board = points[y > top - 0.02 * height]
    width, depth = np.ptp(board[:, 0]), np.ptp(board[:, 2])
    middle = (np.abs(x) < 0.4 * width) & (np.abs(z) < 0.3 * depth)
    levels = measuring.levels(y[middle], top, 0.008 * height)
    underside = next((level for level in levels if level > 0.6 * top), top - 0.015 * height)
    in_corners = (np.abs(board[:, 0]) > 0.4 * width) & (np.abs(board[:, 2]) > 0.4 * depth)
    roundness = 0.0 if in_corners.mean() > 0.01 else 1.0
    shrink = 1 - 0.293 * roundness
    plain: dict[str, Value] = {
        "top_width": width,
        "top_depth": depth,
        "top_height": top,
        "top_thickness": top - underside,
        "top_roundness": roundness,
        "has_apron": False,
    }
    legged = plain | measuring.leg_guess(points, width * shrink, depth * shrink, underside)
    low = np.abs(x[(y > 0.1 * underside) & (y < 0.6 * underside)])
    inner, outer = measuring.extent(low[low > 0.7 * measuring.extent(low)[1]], 15)
    at_ends: dict[str, Value] = {"end_inset": width * shrink / 2 - outer, "end_thickness": outer - inner}
    column = plain | measuring.pedestal_guess(points, underside)
    found = [
        legged,
        legged | {"has_apron": True},
        plain | at_ends | {"base": "panels"},
        plain | at_ends | {"base": "trestle"},
        column,
        column | {"pedestal_foot": "disc"},
    ]
    if levels and levels[-1] < underside - 0.1 * height:
        found.append(legged | {"has_shelf": True, "shelf_level": levels[-1] / underside})
    return [Guess(values) for values in found]
