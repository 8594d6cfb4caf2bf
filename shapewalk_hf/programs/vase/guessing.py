"""First guesses at a vase, measured on its points."""

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.parts.measuring import periodicity
from shapewalk_hf.programs.program import Guess

BANDS = 24  # Heights at which a cloud's width is measured.


def guesses(points: Floats) -> list[Guess]:
    """From the width at each height, as a round, a faceted and a square vase."""
    low = points[points[:, 1] <= np.percentile(points[:, 1], 25)]
    x, _, z = (low.min(axis=0) + low.max(axis=0)) / 2
    across, heights, deep = (points - [x, 0, z]).T
    bands, radii = np.minimum((heights / heights.max() * BANDS).astype(int), BANDS - 1), np.hypot(across, deep)
    found = _outlines(_widths(radii, bands), heights.max())

    swell = np.clip(radii / (_widths(radii, bands)[bands] / 2) - 1, -0.2, 0.2)
    count, peak, strength = periodicity(np.arctan2(-deep, across), swell - swell.mean(), range(5, 13))
    if strength > 0.004:
        turn = round((peak - 0.5) * 4) % 4 / 4
        faceted: dict[str, Value] = {"section": "faceted", "facet_count": count, "facet_turn": turn}
        found = [values | faceted for values in found] + found[:2]
    aspect = np.ptp(low[:, 2]) / np.ptp(low[:, 0])
    square = _outlines(_widths(np.maximum(np.abs(across), np.abs(deep) / aspect), bands), heights.max())
    found += [{**values, "body_roundness": 0.0, "body_aspect": float(aspect)} for values in (*square[:2], square[-2])]
    return [Guess(values, z, x) for values in found]


def _widths(radii: Floats, bands: Ints) -> Floats:
    widths = np.array(
        [2 * np.percentile(radii[bands == band], 72) if (bands == band).any() else 0.02 for band in range(BANDS)]
    )
    widths[[0, -1]] = np.maximum(widths[[0, -1]], 0.8 * widths[[1, -2]])  # A flat end pulls its band inwards.
    return widths


def _outlines(widths: Floats, height: float) -> list[dict[str, Value]]:
    """With the neck starting at each likely place or missing, and each of those hollow and solid."""
    belly, last = int(widths[:-4].argmax()), BANDS - 1
    band = np.flatnonzero(widths > 0.96 * widths[belly])
    narrowest = belly + 1 + int(widths[belly + 1 : -1].argmin())
    settled = (
        belly + 1 + int(np.argmax(widths[belly + 1 :] < widths[narrowest] + 0.2 * (widths[belly] - widths[narrowest])))
    )
    found: list[dict[str, Value]] = []
    for split in dict.fromkeys((settled, narrowest, last)):
        body = split + 0.5 if split < last else BANDS
        straight = float(np.clip(np.ptp(band[band <= split]) / body - 0.15, 0, 0.9))
        values: dict[str, Value] = {
            "body_height": body / BANDS * height,
            "belly_width": widths[belly],
            "base_width": widths[0],
            "shoulder_width": widths[split],
            "belly_level": (band[0] + 1.5 if straight else belly + 0.5) / body / (1 - straight),
            "belly_band": straight,
            "has_neck": split < last,
            "neck_length": height - body / BANDS * height,
            "neck_width": widths[(split + last) // 2],
            "mouth_width": widths[-1],
        }
        found += [values, values | {"is_hollow": False}]
    return found
