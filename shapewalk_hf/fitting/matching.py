"""How far a program's surface is from a target, and which way each of its points should move."""

import math
from dataclasses import dataclass

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.geometry.sampling import SurfacePoints, place_points
from shapewalk_hf.geometry.vectors import dot, point_at, put, step

REACH = 0.008  # Where a miss costs half, as a share of the target's diagonal.
FAR_SHARE = 0.25  # The share of the cost that still tells a near miss from a far one.


class Target:
    """An upright cloud in metres. `probes` is a thinner, even sample of the same surface.

    As many points of a program look for neighbours as there are probes; the probes look among `samples` of them.
    """

    def __init__(self, points: Floats, probes: Floats, samples: int) -> None:
        self.points, self.probes = points, probes
        self.noise = np.random.default_rng(0).random((samples, 4), dtype=np.float32)  # Fixed, so that costs compare.
        self.tree, self.probe_tree = PointTree(points), PointTree(probes)
        self.diagonal = float(np.linalg.norm(np.ptp(points, axis=0)))
        half = len(points) // 2
        gaps = PointTree(points[: min(half, 512)]).nearest_in(PointTree(points[half:]))[0]
        self.spacing = 1.5 * math.sqrt(np.median(gaps))  # About the mean distance between neighbours.

    def match(self, vertices: Floats, faces: Ints) -> "Match":
        sparse = place_points(vertices, faces, self.noise[: len(self.probes)])
        dense = place_points(vertices, faces, self.noise)
        ours = sparse.on(vertices, faces)
        theirs = self.points[PointTree(ours).nearest_in(self.tree)[1]]
        cloud = dense.on(vertices, faces)
        nearest = self.probe_tree.nearest_in(PointTree(cloud))[1]
        places = SurfacePoints(
            np.concatenate([sparse.faces, dense.faces[nearest]]), np.concatenate([sparse.weights, dense.weights[nearest]])
        )
        offsets = np.concatenate([theirs - ours, self.probes - cloud[nearest]])
        slack = 0.7 * self.spacing * np.array([1, math.sqrt(len(self.points) / len(self.noise))])
        directions, gaps = _split(offsets, places.normals(vertices, faces), slack)
        squared = (gaps**2).sum(axis=0) / self.diagonal**2
        return Match(places, directions, gaps, squared, _cost(squared))


@dataclass(frozen=True)
class Match:
    """N pairs of a program point and a target point: half found from each side.

    Attributes:
        places: The program's points.
        directions: (2, N, 3): the surface normal, and the way along the surface to the target point.
        gaps: (2, N): how far the target point lies in each direction.
        squared: (N,): the squared distance, in diagonals.
        cost: From 0 to 1: roughly the share of both surfaces that misses the other.
    """

    places: SurfacePoints
    directions: Floats
    gaps: Floats
    squared: Floats
    cost: float


@kernel
def _cost(squared: Floats) -> float:
    total = 0.0
    for value in squared:
        near = value * math.sqrt(value) / REACH**3
        total += (1 - FAR_SHARE) * near / (1 + near) + FAR_SHARE * value / (value + (5 * REACH) ** 2)
    return total / len(squared)


@kernel
def _split(offsets: Floats, normals: Floats, slack: Floats) -> tuple[Floats, Floats]:
    """Along the surface, a gap no larger than that between samples says nothing, and is forgiven."""
    count = len(offsets)
    directions, gaps = np.empty((2, count, 3)), np.empty((2, count))
    for index in range(count):
        normal = point_at(normals, index)
        across = dot(point_at(offsets, index), normal)
        along = step(point_at(offsets, index), -across, normal)
        length = math.sqrt(dot(along, along)) + 1e-12
        gaps[0, index], gaps[1, index] = across, max(length - slack[2 * index // count], 0.0)
        put(directions[0], index, normal)
        put(directions[1], index, step((0.0, 0.0, 0.0), 1 / length, along))
    return directions, gaps
