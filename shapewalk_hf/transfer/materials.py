"""Where new faces take their material and texture from."""

import numpy as np

from shapewalk_hf.documents.revision import Patch
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.geometry.normals import area_normals, unit_length
from shapewalk_hf.transfer.attachment import Attached
from shapewalk_hf.transfer.binding import Binding

OVERHANG = 1.0  # How far beyond a face its texture is continued, in its own sizes.


def new_patch(
    binding: Binding, vertices: Floats, kept: Bools, parts: Attached, labels: Ints, old_labels: Ints
) -> Patch:
    """For parts whose vertices will follow the mesh's posed `vertices`. The labels are those of each face.

    A part that takes the place of another wears its texture. Any other has one colour: that of its own kind of
    part, or else of the frame that it joins.
    """
    places, corners = binding.samples, parts.vertices[parts.faces]
    samples, sample_labels = places.on(vertices, binding.faces), old_labels[places.faces]
    chosen, replacing = np.empty(len(labels), np.int64), np.zeros(len(labels), bool)
    for label in np.unique(labels):
        own, mine, footholds = sample_labels == label, labels == label, parts.footholds
        choices = (
            np.flatnonzero(own & ~kept[places.faces]),
            np.flatnonzero(own),
            footholds[sample_labels[footholds] > 0],
            footholds,
        )
        among = next((found for found in choices if len(found)), np.arange(len(samples)))
        squared, nearest = PointTree(corners[mine].mean(axis=1)).nearest_in(PointTree(samples[among]))
        replacing[mine] = len(choices[0]) > 0.02 * own.sum()
        chosen[mine] = among[np.where(replacing[mine], nearest, nearest[np.argsort(squared)[len(squared) // 2]])]

    donors = binding.faces[places.faces[chosen]]
    sides = vertices[donors[:, 1:]] - vertices[donors[:, :1]]  # (T, 2, 3)
    inverse = np.linalg.inv(sides @ sides.mT + 1e-16 * np.eye(2))
    weights = (corners - vertices[donors[:, :1]]) @ sides.mT @ inverse  # (T, 3, 2)
    facing = unit_length(area_normals(vertices, donors)) * unit_length(area_normals(parts.vertices, parts.faces))
    continued = (
        replacing & (np.abs(facing.sum(axis=1)) > 0.5) & (np.abs(weights - 0.5).max(axis=(1, 2)) < 0.5 + OVERHANG)
    )
    weights = np.where(continued[:, None, None], weights, places.weights[chosen, None])
    shares = np.concatenate([1 - weights.sum(axis=2, keepdims=True), weights], axis=2)
    return Patch(parts.faces + len(vertices), places.faces[chosen], shares, np.ones(len(labels), bool))
