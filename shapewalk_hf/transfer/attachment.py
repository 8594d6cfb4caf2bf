"""Bends new program parts so that they meet a mesh where they met the program's other parts."""

from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry import contact
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, diagonal
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.closest import PartIndex, nearest_parts
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.geometry.sampling import sample_surface

PROBES = 3000
MOST_ROOTS = 300
# In diagonals:
TOLERANCE = 0.006  # About the gap between the mesh's samples.
STIFFNESS = 0.03  # Roots that lie closer together than this move as one.
FURTHEST = 0.12


class Attached(NamedTuple):
    """The new parts as one mesh, the part of each face, and the places on the user's mesh where they take root."""

    vertices: Floats
    faces: Ints
    parts: Ints
    footholds: Ints


def attached(assembly: Assembly, new: Bools, surface: Floats) -> Attached:
    """`surface` is (N, 3) samples of the mesh that the `new` parts are to join."""
    owners = assembly.part_of_faces(np.arange(len(assembly.faces)))
    used, faces = np.unique(assembly.faces[new[owners]], return_inverse=True)
    vertices, size, rng = assembly.vertices[used], diagonal(assembly.vertices), np.random.default_rng(0)
    probes = np.concatenate([vertices, sample_surface(vertices, faces, PROBES, rng).on(vertices, faces)])
    hosts = np.where(new[:, None, None], np.inf, assembly.boxes)
    nobody = np.full(len(probes), -1)
    buried = contact.inside(probes, nobody, assembly.vertices, assembly.faces, assembly.face_starts, hosts)
    roots = rng.permutation(probes[buried])[:MOST_ROOTS]
    if not len(roots) or not len(surface):
        return Attached(vertices, faces, owners[new[owners]], np.empty(0, np.int64))

    depths = nearest_parts(PartIndex.of(assembly)._replace(part_boxes=hosts), roots, 1, 0.0).gaps[:, 0]
    squared, footholds = PointTree(roots).nearest_in(PointTree(surface))
    # A root that is no further from the mesh's surface than from the program's is taken to be inside it.
    astray = np.clip((np.sqrt(squared) - depths) / (TOLERANCE * size) - 0.5, 0, 1) * (squared < (FURTHEST * size) ** 2)
    shifts = astray[:, None] * (surface[footholds] - roots)
    apart = np.square(vertices).sum(axis=1)[:, None] - 2 * vertices @ roots.T + np.square(roots).sum(axis=1)
    weights = 1 / np.square(apart + (STIFFNESS * size) ** 2)
    motion = weights @ shifts / weights.sum(axis=1, keepdims=True)
    motion[:, 1] *= np.clip(vertices[:, 1] / max(roots[:, 1].min(), 1e-6), 0, 1)  # Feet stay on the floor.
    return Attached(vertices + motion, faces, owners[new[owners]], footholds)
