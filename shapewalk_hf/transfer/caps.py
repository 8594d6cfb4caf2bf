"""Closes the holes that a cut leaves."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from shapewalk_hf.documents.revision import Patch
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.polygons import bridged, spanned
from shapewalk_hf.geometry.topology import Joins

CONCENTRIC = 0.6  # How far apart the middles of a wall's two rims may be, in radii of the outer one.


class Rim(NamedTuple):
    """A loop of vertices, a face that it borders, and the normal of what it encloses, as long as its area."""

    loop: Ints
    face: int
    middle: Floats
    normal: Floats

    def encircles(self, other: Rim) -> bool:
        """Then they are the outside and the inside of a hollow wall."""
        area, theirs = np.linalg.norm(self.normal), np.linalg.norm(other.normal)
        near = np.linalg.norm(self.middle - other.middle) < CONCENTRIC * np.sqrt(area / np.pi)
        return bool(near and self.normal @ other.normal < -0.8 * area * theirs and 0.1 * area < theirs < 0.98 * area)


def caps(pieces: Patch, vertices: Floats, removed: Bools) -> Patch:
    """Over every loop of edges between a face that stays and one that goes. Their texture is that of the rim."""
    rims, patch = sorted(_rims(pieces.faces, vertices, removed), key=lambda rim: rim.normal @ rim.normal), Patch()
    while rims:
        rim = rims.pop()
        if (inner := next((index for index, other in enumerate(rims) if rim.encircles(other)), None)) is None:
            faces = rim.loop[spanned(vertices[rim.loop])]
        else:
            faces = bridged(vertices, rim.loop, rims.pop(inner).loop)
        shares = np.tile(pieces.shares[rim.face].mean(axis=0), (len(faces), 3, 1))
        patch = patch.joined(
            Patch(faces, np.full(len(faces), pieces.donors[rim.face]), shares, np.ones(len(faces), bool))
        )
    return patch


def _rims(faces: Ints, vertices: Floats, removed: Bools) -> list[Rim]:
    joins, onwards, rims = Joins.of(faces), defaultdict(list), []
    border = ~removed[joins.faces] & removed[joins.faces[:, ::-1]]
    for face, corner in zip(joins.faces[border].tolist(), joins.corners[border].tolist(), strict=True):
        onwards[int(faces[face, (corner + 1) % 3])].append((int(faces[face, corner]), face))
    arrivals = {end for edges in onwards.values() for end, _ in edges}
    for start in sorted(onwards, key=arrivals.__contains__):  # Where the mesh was open, a rim has two ends.
        while onwards[start]:
            loop, face = [start], onwards[start][-1][1]
            while onwards.get(loop[-1]) and (following := onwards[loop[-1]].pop()[0]) != start:
                loop.append(following)
            if len(loop) > 2:
                points = vertices[loop] - (middle := vertices[loop].mean(axis=0))
                rims.append(
                    Rim(np.array(loop), face, middle, np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0) / 2)
                )
    return rims
