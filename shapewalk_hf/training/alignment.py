"""Carrying a latent set's anchors through an edit, so that source and target line up token by token."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from shapewalk_hf.geometry.arrays import Bools, Floats
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.correspondence import carried, lasting_parts
from shapewalk_hf.geometry.sampling import SurfacePoints, sample_surface
from shapewalk_hf.geometry.spreading import cell_means, farthest_points, nearest_few
from shapewalk_hf.models.vecset.anchors import anchors_of, settled
from shapewalk_hf.models.vecset.configuration import VecSetConfig

FOLLOWED = 16  # A token with no surface of its own moves with so many of the nearest points.
COVER = 1.25  # New parts get tokens until none of their points is farther from one than this many times the usual.


class Anchored(NamedTuple):
    """A shape as the encoder meets it. Its points follow an edit too, so what does not change is encoded the same."""

    shape: Assembly
    places: SurfacePoints
    points: Floats
    anchors: Floats

    @classmethod
    def afresh(cls, shape: Assembly, config: VecSetConfig, rng: np.random.Generator) -> "Anchored":
        places = sample_surface(shape.vertices, shape.faces, config.input_points, rng)
        points = places.on(shape.vertices, shape.faces)
        return cls(shape, places, points, anchors_of(points, config))

    def edited(self, after: Assembly, config: VecSetConfig, rng: np.random.Generator) -> "Anchored":
        """Each token moves with the surface that it stands for. A new part takes over the nearest that have none."""
        places, lasts = carried(self.places, self.shape, after)
        if lasts.sum() < FOLLOWED:
            return self.afresh(after, config, rng)
        places = SurfacePoints(places.faces[lasts], places.weights[lasts])
        points, owners = places.on(after.vertices, after.faces), nearest_few(self.points, self.anchors, 1)[:, 0]
        shifts = points - self.points[lasts]
        moves = cell_means(shifts, owners[lasts], len(self.anchors))
        free = np.isnan(moves[:, 0])
        moves[free] = shifts[nearest_few(self.anchors[free], self.points[lasts], FOLLOWED)].mean(axis=1)
        anchors: Floats = self.anchors + moves
        if (new_parts := ~lasting_parts(after, self.shape)).any():
            fresh = sample_surface(
                after.vertices, after.faces, int(len(self.points) * after.area / self.shape.area), rng
            )
            new = new_parts[after.part_of_faces(fresh.faces)]
            places = SurfacePoints(
                np.append(places.faces, fresh.faces[new]), np.vstack([places.weights, fresh.weights[new]])
            )
            points = places.on(after.vertices, after.faces)
            if new.any():
                usual = float(np.quantile(np.linalg.norm(self.points - self.anchors[owners], axis=1), 0.9))
                anchors = _taken_over(anchors, free, points[len(shifts) :], COVER * usual)
                anchors = settled(anchors, points, free & config.local)
        return Anchored(after, places, points, anchors)


def _taken_over(anchors: Floats, free: Bools, new_points: Floats, reach: float) -> Floats:
    """Free tokens that are near the new points stay. The others fill the gaps, each moving as little as it can."""
    gaps = np.linalg.norm(anchors - new_points[nearest_few(anchors, new_points, 1)[:, 0]], axis=1)
    idle = np.flatnonzero(free & (gaps > reach / 2))
    wanted = new_points[farthest_points(new_points, len(idle), np.delete(anchors, idle, axis=0), reach)]
    tokens, places = linear_sum_assignment(cdist(anchors[idle], wanted, "sqeuclidean"))
    anchors = anchors.copy()
    anchors[idle[tokens]] = wanted[places]
    return anchors
