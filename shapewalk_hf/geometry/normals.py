"""Normals for shading: of new surface, and of surface that has moved."""

import numpy as np
from scipy.sparse import csr_array

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.topology import distinct_rows

CREASE = np.cos(np.radians(40))


def area_normals(vertices: Floats, faces: Ints) -> Floats:
    """(F, 3), each as long as its face's area."""
    a, b, c = (vertices[corners] for corners in faces.T)
    return np.cross(b - a, c - a) / 2


def unit_length(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


def creased_normals(vertices: Floats, faces: Ints) -> Floats:
    """(F, 3, 3): at each corner, smooth over the faces round it that lie on its side of any crease."""
    areas, count = area_normals(vertices, faces), faces.size
    at_vertex = csr_array((np.ones(count), (np.arange(count), faces.ravel())), shape=(count, len(vertices)))
    corner, other = (at_vertex @ at_vertex.T).nonzero()
    flat = unit_length(areas)
    alike = (flat[corner // 3] * flat[other // 3]).sum(axis=1) > CREASE
    normals = np.tile([0.0, 1e-20, 0.0], (count, 1))  # So that a face with no area still has one.
    np.add.at(normals, corner[alike], areas[other[alike] // 3])
    return unit_length(normals).reshape(-1, 3, 3)


def turned_normals(before: Floats, after: Floats, faces: Ints, normals: Floats) -> Floats:
    """(F, 3, 3) corner normals, each turned as the faces that share it have turned. The author's smoothing stays."""
    groups = distinct_rows(np.column_stack([before[faces].reshape(-1, 3), normals.reshape(-1, 3).round(4)]))[1]
    sums = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)) // 3)))
    old_areas, new_areas = area_normals(before, faces), area_normals(after, faces)
    # Both sums are weighted by the old areas: a face that only stretches turns nothing.
    new_areas = unit_length(new_areas) * np.linalg.norm(old_areas, axis=1, keepdims=True)
    old, new = (unit_length(sums @ areas)[groups].reshape(normals.shape) for areas in (old_areas, new_areas))
    axis, cosine = np.cross(old, new), (old * new).sum(axis=2, keepdims=True)
    swing = np.cross(axis, normals)
    turned = normals + swing + np.cross(axis, swing) / np.maximum(1 + cosine, 1e-6)
    return np.where(np.linalg.norm(axis, axis=2, keepdims=True) > 1e-5, turned, normals)
