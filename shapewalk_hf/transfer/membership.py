"""Which of the program's parts each corner of a mesh's faces belongs to.

Corners are judged, not vertices: where a leg meets the seat, one vertex has faces of both.
"""

import math
from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, diagonal, kernel
from shapewalk_hf.geometry.closest import Nearest, PartIndex, nearest_parts, on_part
from shapewalk_hf.geometry.vectors import between, cross, dot, point_at, step, unit

CANDIDATES = 5
# In diagonals:
SLACK = 0.07  # How much further than the nearest part a candidate may be.
BLEND = 0.003  # The width over which membership passes from one part to the next.
CROSSWISE = 0.008  # What it costs that a face stands at right angles to a part's surface.
SMALL = 0.004  # A face that is smaller than this lies where its vertices do.
FAINTEST = 0.02  # A lesser share counts as none, so that an edit leaves other parts exactly as they were.


class Membership(NamedTuple):
    """`shares[f, c, k]` is how far corner c of face f belongs to its vertex's k-th nearest part."""

    faces: Ints
    nearest: Nearest
    shares: Floats

    @classmethod
    def of(cls, index: PartIndex, vertices: Floats, faces: Ints) -> Membership:
        size = diagonal(index.vertices)
        nearest = nearest_parts(index, vertices, CANDIDATES, SLACK * size)
        return cls(faces, nearest, _shares(index, vertices, faces, nearest, size))

    def share_in(self, parts: Bools) -> Floats:
        """(F, 3): how far each corner belongs to some parts."""
        return _share_in(self.faces, self.nearest.parts, self.shares, parts.astype(np.float32))

    def gaps_to(self, parts: Bools) -> list[Floats]:
        """(F, 3) twice: from each corner to the nearest of some parts, and to the nearest of the others."""
        marked = parts[self.nearest.parts]
        return [np.where(side, self.nearest.gaps, 1e9).min(axis=1)[self.faces] for side in (marked, ~marked)]

    def areas(self, face_areas: Floats, groups: Ints, count: int) -> Floats:
        """(groups, parts): how much of each group of faces belongs to each of `count` parts."""
        return _areas(self.faces, self.nearest.parts, self.shares, face_areas, groups, count)

    def weigh(self, groups: Ints, odds: Floats) -> None:
        """Takes in (groups, parts) odds that a group of faces belongs to a part."""
        _weigh(self.faces, self.nearest.parts, self.shares, groups, odds)


def odds_of_belonging(areas: Floats) -> Floats:
    """From the areas that separate objects have in each part. A loose leg is all leg, even where it meets the apron."""
    of_object, of_part = (areas / (areas.sum(axis=axis, keepdims=True) + 1e-30) for axis in (1, 0))
    return np.maximum(of_object, of_part) ** 3 + 1e-4


@kernel
def _shares(index: PartIndex, vertices: Floats, faces: Ints, nearest: Nearest, size: float) -> Floats:
    shares, costs = np.zeros((len(faces), 3, CANDIDATES), np.float32), np.empty(CANDIDATES)
    for face in range(len(faces)):
        for corner in range(3):
            vertex = faces[face, corner]
            ahead = between(vertices, vertex, faces[face, (corner + 1) % 3])
            behind = between(vertices, vertex, faces[face, (corner + 2) % 3])
            normal, inwards = unit(cross(ahead, behind)), step(ahead, 1.0, behind)
            probe = step(point_at(vertices, vertex), 1 / 6, inwards)  # Halfway to the middle of the face.
            for slot in range(CANDIDATES):
                cost, theirs = float(nearest.gaps[vertex, slot]), int(nearest.faces[vertex, slot])
                if cost < np.inf and dot(inwards, inwards) > (6 * SMALL * size) ** 2:
                    gap, theirs, _, _ = on_part(index, nearest.parts[vertex, slot], probe)
                    cost = (cost + 2 * gap) / 3
                a, b, c = index.faces[theirs, 0], index.faces[theirs, 1], index.faces[theirs, 2]
                facing = unit(cross(between(index.vertices, a, b), between(index.vertices, a, c)))
                costs[slot] = cost + CROSSWISE * size * (1 - abs(dot(normal, facing))) * dot(normal, normal)
            least, total = costs.min(), 0.0
            for slot in range(CANDIDATES):
                costs[slot] = math.exp((least - costs[slot]) / (BLEND * size + 0.15 * least))
                total += costs[slot]
            for slot in range(CANDIDATES):
                shares[face, corner, slot] = costs[slot] / total
    return shares


@kernel
def _weigh(faces: Ints, parts: Ints, shares: Floats, groups: Ints, odds: Floats) -> None:
    for face in range(len(faces)):
        for corner in range(3):
            row = shares[face, corner]
            for slot in range(CANDIDATES):
                row[slot] *= odds[groups[face], parts[faces[face, corner], slot]]
            faint = FAINTEST * row.sum()
            for slot in range(CANDIDATES):
                row[slot] = max(row[slot] - faint, 0)
            row /= row.sum()


@kernel
def _share_in(faces: Ints, parts: Ints, shares: Floats, marks: Floats) -> Floats:
    totals = np.zeros(faces.shape)
    for face in range(len(faces)):
        for corner in range(3):
            for slot in range(CANDIDATES):
                totals[face, corner] += shares[face, corner, slot] * marks[parts[faces[face, corner], slot]]
    return totals


@kernel
def _areas(faces: Ints, parts: Ints, shares: Floats, face_areas: Floats, groups: Ints, count: int) -> Floats:
    totals = np.zeros((groups.max() + 1, count))
    for face in range(len(faces)):
        for corner in range(3):
            for slot in range(CANDIDATES):
                totals[groups[face], parts[faces[face, corner], slot]] += (
                    shares[face, corner, slot] * face_areas[face] / 3
                )
    return totals
