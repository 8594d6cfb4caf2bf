"""Carrying a latent set's anchors through an edit, so that source and target line up token by token."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from torch import Tensor
from torch.utils.data import Dataset

from shapewalk_hf.geometry.arrays import Bools, Floats, transformed
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.correspondence import carried, lasting_parts
from shapewalk_hf.geometry.sampling import SurfacePoints, sample_surface
from shapewalk_hf.geometry.spreading import cell_means, farthest_points, nearest_few
from shapewalk_hf.models.vecset.anchors import anchors_of, settled
from shapewalk_hf.models.vecset.configuration import VecSetConfig
from shapewalk_hf.programs.registry import get_program

FOLLOWED = 16  # A token with no surface of its own moves with so many of the nearest points.
COVER = 1.25  # New parts get tokens until none of their points is farther from one than this many times the usual.
WITHIN_CALL, MOST_TAKEN = 0.3, 3  # It also takes the free tokens that are this near, up to so many times its need.
PLACES_EACH = 4


class Anchored(NamedTuple):
    """A shape as the encoder meets it. Its points follow an edit too, so what does not change is encoded the same."""

    shape: Assembly
    places: SurfacePoints
    points: Floats
    anchors: Floats

    @classmethod
    def afresh(cls, shape: Assembly, config: VecSetConfig, rng: np.random.Generator) -> Anchored:
        places = sample_surface(shape.vertices, shape.faces, config.input_points, rng)
        points = places.on(shape.vertices, shape.faces)
        return cls(shape, places, points, anchors_of(points, config))

    def edited(self, after: Assembly, config: VecSetConfig, rng: np.random.Generator) -> Anchored:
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


@dataclass(frozen=True)
class AnchoredStretches(Dataset[tuple[Tensor, ...]]):
    """Item s is for the shapes of shard s: all their points, how many each has, and their (B, M, 3) anchors."""

    shards: list[list[Floats]]
    category: str
    config: VecSetConfig
    aligned: bool

    def __getitem__(self, shard: int) -> tuple[Tensor, ...]:
        rng = np.random.default_rng(shard)
        states = [state for vectors in self.shards[shard] for state in self._followed(vectors, rng)]
        points, anchors = zip(*states, strict=True)
        joined = (np.concatenate(points, dtype="f4"), np.array(list(map(len, points))), np.stack(anchors, dtype="f4"))
        return tuple(map(torch.from_numpy, joined))

    def _followed(self, vectors: Floats, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
        config, shapes = self.config, list(map(get_program(self.category).build, vectors))
        # The frame may be that of an earlier, rather different shape.
        drift = np.exp(0.0 if config.frame_each_shape else rng.normal(0, 0.08 * rng.random()))
        frames, state = config.frames([shape.vertices * drift for shape in shapes]), None
        for shape, frame in zip(shapes, frames, strict=True):
            shape = shape.moved(transformed(shape.vertices, frame))
            state = state.edited(shape, config, rng) if state and self.aligned else Anchored.afresh(shape, config, rng)
            yield state.points, state.anchors


def _taken_over(anchors: Floats, free: Bools, new_points: Floats, reach: float) -> Floats:
    """The nearest free tokens share out the new surface evenly, each moving as little as it can.

    Where one goes is a mean over several places. So it hardly depends on the sampling, and can be learned.
    """
    kept = anchors[~free]
    bare = new_points[_gaps(new_points, kept) > reach / 2]
    needed = len(farthest_points(bare, int(free.sum()), kept, reach)) if len(bare) else 0
    if not needed:
        return anchors
    gaps = _gaps(anchors[free], bare)
    count = int(np.clip((gaps < WITHIN_CALL).sum(), needed, MOST_TAKEN * needed))
    taken = np.flatnonzero(free)[gaps.argsort()[:count]]
    wanted = bare[np.resize(farthest_points(bare, PLACES_EACH * count, close_enough=0), PLACES_EACH * count)]
    _, places = linear_sum_assignment(cdist(anchors[taken].repeat(PLACES_EACH, axis=0), wanted, "sqeuclidean"))
    anchors = anchors.copy()
    anchors[taken] = bare[nearest_few(wanted[places].reshape(count, -1, 3).mean(axis=1), bare, 1)[:, 0]]
    return anchors


def _gaps(places: Floats, others: Floats) -> Floats:
    return np.linalg.norm(places - others[nearest_few(places, others, 1)[:, 0]], axis=1)
