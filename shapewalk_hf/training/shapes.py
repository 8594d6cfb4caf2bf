"""The shapes that an autoencoder learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, transformed
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.models.autoencoder import AutoencoderConfig
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.training.chain_data import ChainSet

SCALE_JITTER, SHIFT = 0.1, np.array([0, 0, 0.3])
FRESH_SHARE, CROSSED_SHARE = 0.25, 0.45


@dataclass(frozen=True)
class FramedShapes:
    """Each in a frame that does not quite fit it, as an editor that keeps one frame along a chain will meet it.

    The anchors are too few to learn from alone. If `varied`, some shapes are new and some mix the parts of two.
    """

    chains: ChainSet
    config: AutoencoderConfig
    varied: bool = False

    def __len__(self) -> int:
        return len(self.chains.vectors)

    def draw(self, index: int, rng: np.random.Generator) -> tuple[Floats, Assembly, Floats]:
        """A vector, its shape, and the shape's vertices in the frame."""
        vector = self._varied(index, rng) if self.varied else self.chains.vectors[index]
        shape = self.chains.program.build(vector)
        spread = 0.0 if self.config.frame_each_shape else SCALE_JITTER * min(rng.exponential(), 3)
        leader = shape.vertices * np.exp(spread * rng.standard_normal()) + rng.normal(0, spread * SHIFT)
        return vector, shape, transformed(shape.vertices, self.config.frame(leader))

    def _varied(self, index: int, rng: np.random.Generator) -> Floats:
        program, (own, other) = self.chains.program, self.chains.vectors[[index, int(rng.integers(len(self)))]]
        kind = rng.random()
        if kind < FRESH_SHARE:
            return styled_vector(program, random_style(program, rng), rng)
        if kind > FRESH_SHARE + CROSSED_SHARE:
            return own
        swapped = (rng.random(len(own)) < 0.3)[self._parts] ^ (rng.random(len(own)) < 0.1)
        low, high, _ = program.limits
        redrawn = ~program.continuous & (rng.random(len(own)) < 0.3)  # So that rare kinds and counts are seen.
        anything = np.floor(rng.uniform(low, high + 1))
        return program.canonical(np.where(redrawn, anything, np.where(swapped, other, own)))

    @cached_property
    def _parts(self) -> Ints:
        """A number for each parameter's part."""
        return np.unique([parameter.part for parameter in self.chains.program.parameters], return_inverse=True)[1]
