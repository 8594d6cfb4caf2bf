"""The measures by which networks and the benchmark normalise a shape."""

import numpy as np

from shapewalk_hf.geometry.arrays import Floats


def box(points: Floats) -> Floats:
    """The lowest and highest corners."""
    axes = np.ascontiguousarray(points.T)  # NumPy reduces along rows many times faster.
    return np.stack([axes.min(axis=1), axes.max(axis=1)])


def radius(points: Floats) -> float:
    """About the centre of the bounding box."""
    return float(np.sqrt((np.square(points - box(points).mean(axis=0)) @ np.ones(3)).max()))
