"""An edited mesh, told in terms of the original, and what that means for its normals and other attributes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.normals import creased_normals, turned_normals
from shapewalk_hf.geometry.topology import distinct_rows

Attributes = dict[str, NDArray[Any]]
POSITION, NORMAL = "POSITION", "NORMAL"


class Patch(NamedTuple):
    """Triangles that the original did not have.

    Attributes:
        faces: (T, 3), among a revision's vertices.
        donors: (T,): the original face that gives each its object, material and texture coordinates.
        shares: (T, 3, 3): for each corner, the shares of the donor's corners in its attributes.
        fresh: (T,): which are new surface, with normals of their own, and not pieces of their donor.
    """

    faces: Ints = np.empty((0, 3), np.int64)
    donors: Ints = np.empty(0, np.int64)
    shares: Floats = np.empty((0, 3, 3))
    fresh: Bools = np.empty(0, bool)

    def where(self, chosen: Bools) -> Patch:
        return Patch(self.faces[chosen], self.donors[chosen], self.shares[chosen], self.fresh[chosen])

    def joined(self, other: Patch) -> Patch:
        return Patch(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))

    def inherited(self, of_corners: NDArray[Any]) -> NDArray[Any]:
        """(T, 3, C) values, from the (T, 3, C) values at the donors' corners. Whole numbers are not blended."""
        if of_corners.dtype.kind == "f":
            return (self.shares @ of_corners).astype(of_corners.dtype)
        return np.take_along_axis(of_corners, self.shares.argmax(axis=2)[..., None], axis=1)

    def normals(self, vertices: Floats, of_donors: Floats) -> Floats:
        """(T, 3, 3), given those at the donors' corners."""
        normals = self.inherited(of_donors)
        normals[self.fresh] = creased_normals(vertices, self.faces[self.fresh])
        return normals / (np.linalg.norm(normals, axis=2, keepdims=True) + 1e-30)


@dataclass(frozen=True, eq=False)
class Revision:
    """`vertices` has the original's, moved, and then any new ones. `kept` marks its faces, or a cloud's points."""

    vertices: Floats
    kept: Bools
    patch: Patch = field(default_factory=Patch)


class Piece(NamedTuple):
    """One of a document's meshes: its runs of the document's vertices and faces, and its 4x4 place in the world."""

    vertices: slice
    faces: slice
    matrix: Floats

    @property
    def mirrored(self) -> bool:
        """Then its faces are stored wound the other way."""
        return bool(np.linalg.det(self.matrix[:3, :3]) < 0)


class Revised(NamedTuple):
    """A piece's attributes that have changed, its faces, and the number in the piece of the face behind each."""

    attributes: Attributes
    faces: Ints
    origins: Ints


def revised_piece(
    piece: Piece, attributes: Mapping[str, NDArray[Any]], vertices: Floats, faces: Ints, revision: Revision
) -> Revised | None:
    """In the piece's own frame; `None` if it is as it was. `vertices` and `faces` are the whole document's."""
    first, patch = piece.vertices.start, revision.patch
    patch = patch.where((patch.donors >= piece.faces.start) & (patch.donors < piece.faces.stop))
    kept, motion = revision.kept[piece.faces], revision.vertices[piece.vertices] - vertices[piece.vertices]
    restructured = len(patch.faces) > 0 or not kept.all()
    if not restructured and not motion.any():
        return None
    own, inverse = faces[piece.faces] - first, np.linalg.pinv(piece.matrix)
    winding = slice(None, None, -1 if piece.mirrored else 1)
    changed = {POSITION: attributes[POSITION] + motion @ inverse[:3, :3].T}
    if NORMAL in attributes:
        normals = changed[NORMAL] = attributes[NORMAL].astype(np.float64)
        normals[own] = turned_normals(attributes[POSITION], changed[POSITION], own, normals[own])
    if not restructured:
        return Revised(changed, own[:, winding], np.arange(len(own)))

    changed, donors = {**attributes, **changed}, patch.donors - piece.faces.start
    added = {name: patch.inherited(values[own[donors]]) for name, values in changed.items()}
    local = revision.vertices @ inverse[:3, :3].T + inverse[:3, 3]
    local[piece.vertices] = changed[POSITION]
    added[POSITION] = local[patch.faces]
    if NORMAL in changed:
        added[NORMAL] = patch.normals(local, changed[NORMAL][own[donors]])
        added[NORMAL][patch.fresh] *= -1 if piece.mirrored else 1

    used, kept_faces = np.unique(own[kept], return_inverse=True)
    rows = {
        name: np.concatenate([values[used], added[name].reshape(-1, *values.shape[1:])])
        for name, values in changed.items()
    }
    # Corners of the patch become one vertex where they are alike in everything.
    identity = np.concatenate([used + first, patch.faces.ravel()])
    firsts, numbers = distinct_rows(np.column_stack([identity, *(values.round(5) for values in rows.values())]))
    corners = np.concatenate([kept_faces.ravel(), len(used) + np.arange(patch.faces.size)])
    return Revised(
        {name: values[firsts] for name, values in rows.items()},
        numbers[corners].reshape(-1, 3)[:, winding],
        np.concatenate([np.flatnonzero(kept), donors]),
    )
