"""Rough measurements of a board and its base in an upright cloud, for first guesses."""

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.parameters import Value


def extent(values: Floats, trim: float = 1.0) -> tuple[float, float]:
    """The range of some values without the outermost `trim` per cent."""
    low, high = np.percentile(values, [trim, 100 - trim]) if len(values) else (0.0, 0.0)
    return float(low), float(high)


def levels(heights: Floats, top: float, tolerance: float) -> list[float]:
    """Heights at which many points lie, from just under `top` downwards."""
    counts, edges = np.histogram(heights, np.arange(0, top + 2 * tolerance, tolerance))
    counts = np.convolve(counts, [1, 1, 1], "same")[: len(counts)]
    crowded = (counts >= 0.4 * counts.max()) & (counts >= np.roll(counts, 1)) & (counts > np.roll(counts, -1))
    found = [float(edge + tolerance / 2) for edge in edges[:-1][crowded]]
    return [level for level in reversed(found) if level < top - 1.5 * tolerance]


def periodicity(angles: Floats, weights: Floats, counts: range) -> tuple[int, float, float]:
    """How many times a pattern repeats round an axis, where it peaks as a share of one repeat, and how strongly."""
    waves = np.array([(weights * np.exp(1j * count * angles)).sum() for count in counts])
    best = int(np.argmax(np.abs(waves) >= 0.85 * np.abs(waves).max()))  # The fundamental, not a multiple of it.
    return counts[best], float(np.angle(waves[best]) / (2 * np.pi) % 1), float(abs(waves[best]) / max(len(angles), 1))


def leg_guess(points: Floats, width: float, depth: float, underside: float) -> dict[str, Value]:
    """Thickness, insets and splays of four legs under a board that is centred on the y axis."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    places = []
    for low, high in ((0.02, 0.16), (0.5, 0.75)):
        band = (y > low * underside) & (y < high * underside)
        front, rear = band & (z > 0), band & (z <= 0)
        if min(front.sum(), rear.sum()) < 3:
            return {}
        inner, outer = extent(x[band], 10)
        thickness = min(outer - inner, *(np.subtract(*extent(z[row], 10)[::-1]) for row in (front, rear)))
        middles = (outer, extent(z[front], 10)[1], -extent(z[rear], 10)[0])
        places.append((thickness, np.array(middles) - thickness / 2))
    (thickness, feet), (upper_thickness, knees) = places
    splay = (feet - knees) / 0.535
    inset = np.array([width, depth, depth]) / 2 - (knees - 0.375 * splay)
    names = ("leg_inset", "front_leg_inset", "rear_leg_inset", "leg_splay", "front_leg_splay", "rear_leg_splay")
    return {"leg_thickness": min(thickness, upper_thickness), **dict(zip(names, [*inset, *splay], strict=True))}


def stands_on_a_column(points: Floats, width: float, underside: float) -> bool:
    """Is there a height at which nearly everything lies close to the middle?"""
    x, y = np.abs(points[:, 0]), points[:, 1]
    bands = [x[(y > low * underside) & (y < (low + 0.15) * underside)] for low in (0.3, 0.45, 0.6, 0.75)]
    return any(len(band) > 2 and np.percentile(band, 80) < 0.2 * width for band in bands)


def pedestal_guess(points: Floats, underside: float) -> dict[str, Value]:
    x, y, z = points.T
    foot = y < 0.2 * underside
    radius = extent(np.hypot(x[foot], z[foot]))[1]
    column = np.abs(x[(y > 0.45 * underside) & (y < 0.7 * underside)])
    tips = foot & (np.hypot(x, z) > 0.6 * radius)
    count, turn, _ = periodicity(np.arctan2(x[tips], z[tips]), np.ones(tips.sum()), range(3, 9))
    star: dict[str, Value] = {"star_count": count, "star_turn": turn if turn < 0.94 else 0.0}
    return star | {"base": "pedestal", "foot_radius": radius, "column_thickness": 2 * extent(column, 30)[1]}
