"""A closed mesh around a point cloud."""

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter
from scipy.spatial import KDTree
from skimage.measure import marching_cubes

from shapewalk_hf.geometry.arrays import Floats, Ints

CELLS = 128


def wrap_points(points: Floats) -> tuple[Floats, Ints]:
    """Vertices and faces of the smoothed union of balls at (N, 3) points, just large enough to join up."""
    cell = float(np.ptp(points, axis=0).max()) / CELLS
    radius = max(float(np.median(KDTree(points).query(points, k=4)[0][:, -1])) * 0.75 / cell, 1.6)
    origin = points.min(axis=0) - (radius + 4) * cell
    places = ((points - origin) / cell).round().astype(int)
    empty = np.ones(places.max(axis=0) + int(radius) + 6, dtype=bool)
    empty[*places.T] = False
    vertices, faces, *_ = marching_cubes(gaussian_filter(distance_transform_edt(empty), 0.8), radius + 1e-4)
    return origin + cell * vertices.astype(np.float64), faces.astype(np.int64)
