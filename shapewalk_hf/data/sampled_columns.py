"""Geometry for a chain's rows: points and what is known about them, occupancy samples and meshes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.correspondence import follow
from shapewalk_hf.geometry.sampling import SurfacePoints, sample_surface

MOVED = 1e-4  # Metres.
NEAR_SURFACE = 0.01  # The spread of occupancy samples about the surface, and the margin of their box, in diagonals.


class ChainPoints:
    """`count` points on each shape of a chain."""

    def __init__(self, assemblies: Sequence[Assembly], count: int, rng: np.random.Generator) -> None:
        self.assemblies = assemblies
        self.places = [sample_surface(shape.vertices, shape.faces, count, rng) for shape in assemblies]
        self.points = np.stack([places.on(shape.vertices, shape.faces) for places, shape in self._shapes()]).astype(
            np.float32
        )

    def labels(self, names: Sequence[str]) -> Ints:
        """(shapes, count): the index in `names` of each point's part label."""
        return np.stack(
            [
                np.array([names.index(name.partition("/")[0]) for name in shape.names], np.int8)[
                    shape.part_of_faces(places.faces)
                ]
                for places, shape in self._shapes()
            ]
        )

    def followed(self, backwards: bool = False) -> Floats:
        """(edits, count, 3): each edit's source points on its target or, backwards, its target points on its source."""
        steps = [pair[::-1] if backwards else pair for pair in pairwise(self._shapes())]
        return np.stack([follow(places, start, end) for (places, start), (_, end) in steps]).astype(np.float32)

    def masks(self) -> tuple[Bools, Bools]:
        """(edits, count) twice: the source points that move or go, and the target points that move or come."""
        forward = np.linalg.norm(self.followed() - self.points[:-1], axis=2)
        backward = np.linalg.norm(self.followed(backwards=True) - self.points[1:], axis=2)
        return ~(forward < MOVED), ~(backward < MOVED)  # NaN is not less.

    def _shapes(self) -> list[tuple[SurfacePoints, Assembly]]:
        return list(zip(self.places, self.assemblies, strict=True))


def occupancy_samples(shape: Assembly, count: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """(count, 3) points, the first half near the surface and the rest anywhere in the box, and which are inside."""
    low, high = shape.vertices.min(axis=0), shape.vertices.max(axis=0)
    spread, near = NEAR_SURFACE * np.linalg.norm(high - low), count // 2
    on_surface = sample_surface(shape.vertices, shape.faces, near, rng).on(shape.vertices, shape.faces)
    anywhere = rng.uniform(low - 5 * spread, high + 5 * spread, (count - near, 3))
    points = np.concatenate([on_surface + rng.normal(0, spread, (near, 3)), anywhere]).astype(np.float32)
    return points, shape.buried(points, np.full(count, -1))
