"""Coarse attributes of a chair or table, measured on nothing but its coloured triangles."""

import numpy as np

from shapewalk_hf.description.colours import NAMES, RGB
from shapewalk_hf.description.facts import BOUNDS
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.models.framing import box

COARSE = ("outline", "arms", "height", "colour")
POINTS = 20_000
WIDEST_STOOL = 0.45
ROUNDEST_CORNER = 1.72  # Of x / a + z / b: a square's corner reaches 2, and a circle 1.41.
SLACK = 0.04  # Metres, for a cushion above the height that a description means.


def measured(surface: Surface, face_colours: Floats) -> set[str]:
    """`key=value` words, as in `facts_of`, for an upright mesh in metres and its (faces, 3) colours from 0 to 255."""
    assert surface.faces is not None
    places = sample_surface(surface.vertices, surface.faces, POINTS, np.random.default_rng(0))
    points = places.on(surface.vertices, surface.faces)
    low, high = box(points)
    x, y, z = (points - [(low[0] + high[0]) / 2, low[1], 0]).T
    width, _, depth = high - low
    middle = (np.abs(x) < 0.12 * width) & (np.abs(z - low[2] - 0.68 * depth) < 0.08 * depth)
    level = float(np.quantile(y[middle], 0.98)) if middle.any() else 0.0  # Of the seat or the top.
    deck = (y > level - 0.07) & (y < level + 0.03)
    centre, reach = (z[deck].max() + z[deck].min()) / 2, max(np.ptp(z[deck]) / 2, 1e-6)
    above = y > level + 0.08
    category = "chair" if above.mean() > 0.02 or np.ptp(x[deck]) < WIDEST_STOOL else "table"
    corner = np.quantile((np.abs(x) / np.abs(x[deck]).max() + (z - centre) / reach)[deck], 0.998)
    arms = (above & (z > centre + 0.25 * reach) & (np.abs(x) > 0.25 * width)).mean() > 0.002
    lowest, tallest = BOUNDS[category]["height"]
    height = "low" if level < lowest + SLACK else "tall" if level > tallest - SLACK else "usual"
    paints = np.square(face_colours[places.faces, None] - RGB).sum(axis=2).argmin(axis=1)
    return {
        f"category={category}",
        f"outline={'round' if corner < ROUNDEST_CORNER else 'angular'}",
        f"arms={'yes' if arms else 'no'}",
        f"height={height}",
        f"colour={NAMES[np.bincount(paints).argmax()]}",
    }
