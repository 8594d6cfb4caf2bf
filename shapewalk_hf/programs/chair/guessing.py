"""First guesses at a chair, measured on its points. Lengths are in the cloud's own units."""

import math

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.parts.measuring import extent, leg_guess, levels, pedestal_guess, stands_on_a_column
from shapewalk_hf.programs.program import Guess

Settings = dict[str, Value]


def guesses(points: Floats) -> list[Guess]:
    """The likeliest first. They differ in what counts as the seat, and in how the back is built."""
    x, y, z = points.T
    width, height, depth = np.ptp(points, axis=0)
    middle = (np.abs(x) < 0.25 * width) & (z > -0.05 * depth) & (z < 0.3 * depth)
    cells = (x[middle] // (0.125 * width) + 8 * (z[middle] // (0.1 * depth))).astype(int)
    top = float(np.median([y[middle][cells == cell].max() for cell in np.unique(cells)] or [height]))
    top = max(top, 0.1 * height)
    under = levels(y[middle], top, 0.012 * height) or [top - 0.015 * height]
    raised = [level for level in under if level > 0.45 * top] or under

    found = [_chair(points, top, raised[0], framed=False)]
    if top < 0.85 * height:
        values, centre, _ = _chair(points, top, raised[0], framed=True)
        found += [
            Guess(values, centre),
            Guess({**values, "back_fill": "rails"}, centre),
            Guess({**values, "back_fill": "open"}, centre),
        ]
    crowded = levels(y[middle], height, 0.012 * height)
    if crowded and top - crowded[-1] > 0.12 * height and crowded[-1] > 0.2 * height:  # Something overhangs the seat.
        found.append(_chair(points, crowded[-1] + 0.01 * height, crowded[-1] - 0.01 * height, framed=False))
    if len(raised) > 1 or top - raised[0] > 0.06 * height:
        parting = raised[0] if len(raised) > 1 else (top + raised[0]) / 2
        values, centre, _ = _chair(points, parting, raised[-1], False)
        found.append(Guess({**values, "has_cushion": True, "cushion_thickness": top - parting}, centre))
    if "base" not in found[0].values and top > 0.3 * height:
        bases: list[Settings] = [pedestal_guess(points - [0, 0, found[0].z], raised[-1]), {"base": "crossed"}]
        if top >= 0.85 * height:  # A stool has nothing else to show which way it faces.
            bases.append({"base": "crossed", "cross_plane": "front"})
        found += [Guess(found[0].values | base, found[0].z) for base in bases]
    return found + _armchairs(points, top, under)


def _chair(points: Floats, top: float, bottom: float, framed: bool, width: float | None = None) -> Guess:
    height = points[:, 1].max()
    seat = points[(points[:, 1] > bottom - 0.02 * height) & (points[:, 1] < top + 0.02 * height)]
    seat = seat if len(seat) > 8 else points
    rear, front = extent(seat[:, 2], 1.5)
    width = width or 2 * extent(np.abs(seat[:, 0]), 4)[1]
    centre, depth = (rear + front) / 2, front - rear
    points = points - [0, 0, centre]
    in_corners = (np.abs(seat[:, 0]) > 0.39 * width) & (np.abs(seat[:, 2] - centre) > 0.39 * depth)
    values: Settings = {
        "seat_width": width,
        "seat_depth": depth,
        "seat_height": top,
        "seat_thickness": top - bottom,
        "seat_roundness": 0.1 if in_corners.mean() > 0.02 else 0.7,
    }
    if stands_on_a_column(points, width, bottom):
        values |= pedestal_guess(points, bottom)
    else:
        rounding = 0.146 * float(values["seat_roundness"]) * 2
        values |= leg_guess(points, width * (1 - rounding), depth * (1 - rounding), bottom)
    return Guess(values | _back(points, top, width, depth, framed), centre)


def _back(points: Floats, top: float, width: float, depth: float, framed: bool) -> Settings:
    x, y, z = points.T
    rise = y.max() - top
    above = (y > top + 0.2 * rise) & (z < 0.1 * depth)
    if rise < 0.15 * y.max() or above.sum() < 10:
        return {"has_back": False}
    central = above & (np.abs(x) < 0.25 * width)
    chosen = central if central.sum() > 20 and np.ptp(y[central]) > 0.3 * rise else above
    slope, offset = np.polyfit(y[chosen] - top, z[chosen], 1)
    thickness = 2 * float(np.median(np.abs(z[chosen] - offset - slope * (y[chosen] - top))))
    upper = above & (y > top + 0.6 * rise)
    values: Settings = {
        "back_height": rise,
        "back_lean": math.degrees(math.atan(-slope)),
        "back_inset": offset + depth / 2,
        "back_width": 2 * extent(np.abs(x[upper]), 2)[1] / width,
    }
    if framed:
        return values | {
            "post_depth": thickness,
            "post_width": 0.08 * width,
            "top_rail_thickness": thickness,
            "slat_thickness": thickness / 2,
        }
    lowest = extent(y[(y > top + 0.04 * rise) & (z < 0) & (np.abs(x) < 0.25 * width)], 3)[0] - top
    floats = lowest > 0.15 * rise or not -thickness / 2 < offset + depth / 2 < depth
    return values | {
        "back_fill": "panel",
        "has_top_rail": False,
        "panel_thickness": thickness,
        "back_frame": "posts" if floats else "none",
        "back_gap": lowest if floats else -0.03 * top,
    }


def _armchairs(points: Floats, top: float, under: list[float]) -> list[Guess]:
    """Where solid sides rise above the seat: once with the seat between them, once with a cushion on a wide base."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    width, height, depth = np.ptp(points, axis=0)
    sides = (y > top + 0.04 * height) & (z > 0)
    if sides.mean() < 0.02:
        return []
    inner, outer = extent(x[sides], 6)
    arm_top, bottom = extent(y[sides], 10)[1], under[-1]
    lowest = extent(y[x > inner], 5)[0]
    found = []
    for board, board_width in (
        (top, 2 * inner),
        (under[0] if len(under) > 1 else (top + bottom) / 2, 2 * inner),
        (under[0] if len(under) > 1 else (top + bottom) / 2, 2 * outer),
    ):
        values, centre, _ = _chair(points, board, bottom, False, board_width)
        values |= {
            "arms": "solid",
            "arm_width": outer - inner,
            "arm_spread": (inner + outer - board_width) / 2 - 0.005 * width,
            "arm_height": arm_top - board,
            "arm_length": 1.0,
            "arm_drop": board - max(lowest, bottom - 0.1 * height, 0.02 * height),
            "arm_bend": 0.02 * depth,
            "seat_roundness": 0.0,
            "back_frame": "none",
            "back_gap": bottom - board,
            "has_back": True,
            "back_fill": "panel",
            "has_top_rail": False,
        }
        if board < top:
            values |= {
                "has_cushion": True,
                "cushion_thickness": top - board,
                "cushion_side_inset": board_width / 2 - inner,
                "cushion_rear_inset": 0.2 * depth,
            }
        found.append(Guess(values, centre))
    return found
