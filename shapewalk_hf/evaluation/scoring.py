"""The true shapes of a test chain, and how far a sequence of predictions is from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from shapewalk_hf.data.sampled_columns import ChainPoints
from shapewalk_hf.evaluation.chains import FrozenChain
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.models.autoencoder import Autoencoder

POINTS = 4096
CHAMFER_SCALE = 1e4
LEAST_STILL = 0.05  # An edit that leaves less of the shape in place has no outside.
METRICS = {"cd_real": "CD-Real", "cd_rec": "CD-Rec", "l2": "L2", "outside": "Outside"}


class Prediction(NamedTuple):
    """The start and the result of each edit: clouds in the autoencoder's frame, and their latents."""

    clouds: Sequence[Floats]
    latents: Tensor
    refusals: int = 0


def chain_points(chain: FrozenChain, draw: int = 0) -> ChainPoints:
    """In metres. An editor is given the first shape of draw 0."""
    return ChainPoints(chain.assemblies(), POINTS, np.random.default_rng([chain.chain_id, draw]))


@dataclass(frozen=True, eq=False)
class Truth:
    """It is drawn apart from the source, so that an editor gains nothing by keeping the very same points."""

    chain: FrozenChain
    autoencoder: Autoencoder

    @cached_property
    def source(self) -> Floats:
        return chain_points(self.chain).points[0].astype(np.float64)

    @cached_property
    def source_latent(self) -> Tensor:
        return self.predicted([self.source]).latents[0]

    @cached_property
    def sampled(self) -> ChainPoints:
        return chain_points(self.chain, 1)

    @cached_property
    def real(self) -> Prediction:
        return self.predicted(list(self.sampled.points))

    @cached_property
    def reconstructed(self) -> Prediction:
        return self.decoded(self.real.latents)

    def predicted(self, clouds: Sequence[Floats], refusals: int = 0) -> Prediction:
        """From clouds in metres."""
        frames = self.autoencoder.config.frames([self.source, *clouds])[1:]
        framed, rng = list(map(transformed, clouds, frames, strict=True)), np.random.default_rng(0)
        even = np.stack([cloud[np.resize(rng.permutation(len(cloud)), POINTS)] for cloud in framed])
        return Prediction(framed, self.autoencoder.latents_of(even).cpu(), refusals)

    def decoded(self, latents: Tensor) -> Prediction:
        return Prediction(list(self.autoencoder.clouds_of(latents)), latents.cpu())

    def errors(self, prediction: Prediction) -> dict[str, Floats]:
        """Each metric after each edit. "outside" is how much the part that should have stayed changed in that edit."""
        trees, (real, reconstructed) = list(map(PointTree, prediction.clouds)), self._trees
        to_real = [ours.nearest_in(true) for ours, true in zip(trees, real, strict=True)]
        (goes, comes), rows = self._masks, []
        for step in range(1, len(trees)):
            before, after = trees[step - 1 : step + 1]
            still = ~goes[step - 1][to_real[step - 1][1]], ~comes[step - 1][to_real[step][1]]
            outside = np.nan
            if min(1 - goes[step - 1].mean(), *map(np.mean, still)) > LEAST_STILL:
                outside = _mean(before.nearest_in(after)[0][still[0]], after.nearest_in(before)[0][still[1]])
            rows.append(
                (
                    _mean(to_real[step][0], real[step].nearest_in(after)[0]),
                    _mean(after.nearest_in(reconstructed[step])[0], reconstructed[step].nearest_in(after)[0]),
                    float((prediction.latents[step] - self.real.latents[step]).norm()),
                    outside,
                )
            )
        return dict(zip(METRICS, np.array(rows).T, strict=True))

    @cached_property
    def _trees(self) -> list[list[PointTree]]:
        return [list(map(PointTree, found.clouds)) for found in (self.real, self.reconstructed)]

    @cached_property
    def _masks(self) -> tuple[np.ndarray, np.ndarray]:
        return self.sampled.masks()


def _mean(*squared: Floats) -> float:
    return CHAMFER_SCALE * float(np.concatenate(squared).mean(dtype=np.float64))
