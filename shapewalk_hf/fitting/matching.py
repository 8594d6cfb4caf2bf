"""How far a program's surface is from a target, and which way each of its points should move."""

import math
from dataclasses import dataclass

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, diagonal, kernel
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.geometry.sampling import SurfacePoints, place_points, running_areas
from shapewalk_hf.geometry.vectors import dot, point_at, put, step

REACH = 0.008  # Where a miss costs half, as a share of the target's diagonal.
FAR_SHARE = 0.25  # The share of the cost that still tells a near miss from a far one.
TARGET_SHARE = 0.6  # Leaving out part of the target costs more than adding to it, or thin arms would be dropped.
NORMAL_SHARE = 0.1  # The cost of surfaces that meet at right angles: it tells slats from a panel.
SLACK = 0.6  # In sample spacings.


class Target:
    """An upright surface in metres, as `points` to search and a thinner, even set of `probes`.

    As many points of a program look for neighbours as there are probes; the probes look among `samples` of them.
    """

    def __init__(self, surface: Surface, *, points: int, probes: int, samples: int) -> None:
        rng = np.random.default_rng(0)
        most = points if surface.faces is not None else len(surface.vertices)
        self.points, normals = surface.oriented_points(min(points, most), rng)
        self.probes, probe_normals = surface.oriented_points(probes, rng)
        self.oriented = normals is not None
        self.point_rows, self.probe_rows = (
            _with_normals(self.points, normals),
            _with_normals(self.probes, probe_normals),
        )
        self.noise = rng.random((samples, 4), dtype=np.float32)  # Fixed, so that costs can be compared.
        self.tree, self.probe_tree = PointTree(self.points), PointTree(self.probes)
        self.diagonal = diagonal(self.points)
        half = len(self.points) // 2
        gaps = PointTree(self.points[: min(half, 512)]).nearest_in(PointTree(self.points[half:]))[0]
        spacing = 1.5 * math.sqrt(np.median(gaps))  # About the mean distance between neighbours.
        self.slack = SLACK * spacing * np.array([1, math.sqrt(len(self.points) / samples)])

    def match(self, vertices: Floats, faces: Ints) -> Match:
        running, count = running_areas(vertices, faces), len(self.probes)
        sparse, dense = place_points(running, self.noise[:count]), place_points(running, self.noise)
        ours, cloud = sparse.on(vertices, faces), dense.on(vertices, faces)
        theirs = PointTree(ours).nearest_in(self.tree)[1]
        nearest = self.probe_tree.nearest_in(PointTree(cloud))[1]
        places = SurfacePoints(
            np.concatenate([sparse.faces, dense.faces.take(nearest)]),
            np.concatenate([sparse.weights, dense.weights.take(nearest, axis=0)]),
        )
        directions, gaps, squared, agreement = _compare(
            np.concatenate([ours, cloud.take(nearest, axis=0)]),
            places.normals(vertices, faces),
            np.concatenate([self.point_rows.take(theirs, axis=0), self.probe_rows]),
            self.slack,
            self.diagonal**2,
        )
        cost = _cost(squared) + NORMAL_SHARE * self.oriented * (1 - agreement)
        return Match(places, directions, gaps, squared, cost)


def _with_normals(points: Floats, normals: Floats | None) -> Floats:
    """(N, 2, 3). A cloud's normals are zero."""
    return np.stack([points, np.zeros_like(points) if normals is None else normals], axis=1)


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
    for index, value in enumerate(squared):
        near = value * math.sqrt(value) / REACH**3
        miss = (1 - FAR_SHARE) * near / (1 + near) + FAR_SHARE * value / (value + (5 * REACH) ** 2)
        total += 2 * miss * (TARGET_SHARE if 2 * index >= len(squared) else 1 - TARGET_SHARE)
    return total / len(squared)


@kernel
def _compare(
    points: Floats, normals: Floats, goals: Floats, slack: Floats, diagonal_squared: float
) -> tuple[Floats, Floats, Floats, float]:
    """The `directions`, `gaps` and `squared` of a `Match`, and how well the normals agree.

    Along the surface, a gap no larger than that between samples says nothing, and is forgiven.
    """
    count, agreement = len(points), 0.0
    directions, gaps, squared = np.empty((2, count, 3)), np.empty((2, count)), np.empty(count)
    goal_points, goal_normals, outwards, sideways = goals[:, 0], goals[:, 1], directions[0], directions[1]
    for index in range(count):
        normal, offset = point_at(normals, index), step(point_at(goal_points, index), -1.0, point_at(points, index))
        across = dot(offset, normal)
        along = step(offset, -across, normal)
        length = math.sqrt(dot(along, along)) + 1e-12
        beyond = max(length - slack[int(2 * index >= count)], 0.0)
        gaps[0, index], gaps[1, index] = across, beyond
        squared[index] = (across * across + beyond * beyond) / diagonal_squared
        put(outwards, index, normal)
        put(sideways, index, step((0.0, 0.0, 0.0), 1 / length, along))
        agreement += abs(dot(normal, point_at(goal_normals, index)))
    return directions, gaps, squared, agreement / count
