"""Where the tokens of a latent set stand."""

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats
from shapewalk_hf.geometry.spreading import cell_means, farthest_points, nearest_few
from shapewalk_hf.models.framing import box
from shapewalk_hf.models.vecset.configuration import VecSetConfig

SETTLING_ROUNDS = 2


def anchors_of(points: Floats, config: VecSetConfig) -> Floats:
    """(num_latents, 3) for (N, 3) points: the spare lattice, then the farthest points."""
    low, high = box(points)
    shares = np.stack(np.meshgrid(*(np.linspace(0.08, 0.92, count) for count in config.spare_lattice)), axis=-1)
    spare = low + (high - low) * shares.reshape(-1, 3)
    anchors = np.concatenate([spare, points[farthest_points(points, config.num_latents - len(spare), spare)]])
    return settled(anchors, points, np.ones(len(anchors), bool)) if config.local else anchors


def settled(anchors: Floats, points: Floats, movable: Bools) -> Floats:
    """Each at the mean of the points nearest to it, if there are any. That is on a leg's axis, not on a random side."""
    for _ in range(SETTLING_ROUNDS):
        means = cell_means(points, nearest_few(points, anchors, 1)[:, 0], len(anchors))
        anchors = np.where(movable[:, None] & np.isfinite(means), means, anchors)
    return anchors
