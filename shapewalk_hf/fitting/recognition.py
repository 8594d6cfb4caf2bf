"""Is a source the kind of thing that its fit says it is?

The score alone cannot tell: a teapot is nine tenths a vase, and a real armchair may be only three quarters a chair,
for the surfaces hidden inside it. Outlines ignore what is hidden and show what sticks out.
"""

import numpy as np
from scipy.ndimage import distance_transform_edt

from shapewalk_hf.fitting.fit import Fit
from shapewalk_hf.geometry.arrays import diagonal, transformed
from shapewalk_hf.geometry.neighbours import squared_distances

LEAST_SCORE, MOST_STRAY = 0.65, 0.13
SQUATTEST_STOOL = 1.7  # Width over height.
POINTS, PIXELS = 30_000, 128


def misses(fit: Fit) -> tuple[float, float]:
    """In diagonals: the widest gap between the two silhouettes along any axis, and how far a twentieth of either
    surface lies from the other."""
    rng, upright = np.random.default_rng(0), np.linalg.inv(fit.transform)
    clouds = [transformed(surface.points(POINTS, rng), upright) for surface in (fit.surface, fit.placed())]
    both = np.concatenate(clouds)
    pixel, size = np.ptp(both, axis=0).max() / (PIXELS - 1), diagonal(clouds[0])
    cells, gap = [((cloud - both.min(axis=0)) / pixel).astype(int) for cloud in clouds], 0.0
    for plane in ([0, 1], [1, 2], [0, 2]):
        for ours, theirs in (cells, cells[::-1]):
            empty = np.ones((PIXELS, PIXELS), bool)
            empty[*theirs[:, plane].T] = False
            gap = max(gap, np.percentile(distance_transform_edt(empty)[*ours[:, plane].T], 99.9))
    stray = max(np.percentile(squared, 95) for squared in squared_distances(clouds[0][:5000], clouds[1][:5000])) ** 0.5
    return float(gap * pixel / size), float(stray / size)


def check_explained(fit: Fit) -> None:
    outline, stray = misses(fit)
    if fit.score < LEAST_SCORE or outline > fit.shape.program.outline_tolerance or stray > MOST_STRAY:
        raise ValueError(
            f"Cannot edit {fit.document.path or 'the source'}: no program explains it. The closest "
            f"{fit.shape.category} has a score of {fit.score:.2f}, and misses it by up to {max(outline, stray):.0%} of "
            "its size. Give one chair, table or vase and nothing else; if it is one, give its category, up and front."
        )


def could_be_either(found: Fit) -> bool:
    """A stool and a small table differ in little but name."""
    width, height, depth = np.ptp(found.shape.assembly.vertices, axis=0)
    return (
        found.shape.category != "vase"
        and not found.shape.params.get("has_back")
        and max(width, depth) < SQUATTEST_STOOL * height
    )
