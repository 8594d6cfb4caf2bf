"""`shapewalk-diffusion`: the paper's second editor, which denoises a latent set."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from PIL.Image import Image
from torch import Tensor

from shapewalk_hf.data.pictures import strip
from shapewalk_hf.editing.diffusion_pipeline import ShapeDiffusionPipeline
from shapewalk_hf.editing.latent import LatentShapeEditor
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models import VecSetAutoencoder
from shapewalk_hf.models.vecset.modeling import EmptyShapeError

PICTURE_CELLS = 80


class DiffusionShapeEditor(LatentShapeEditor):
    """The same edit gives the same result. Set `seed` for another, and `sampling` to any options of the pipeline."""

    model: ShapeDiffusionPipeline

    def __init__(self, pipeline: ShapeDiffusionPipeline) -> None:
        self.model, self.category = pipeline, pipeline.denoiser.config.category
        self.seed = 0
        self.sampling: dict[str, Any] = {}
        pipeline.set_progress_bar_config(disable=True)

    def denoising_strip(self, source: Source, instruction: str, columns: int = 9) -> Image:
        """The source, then the noisy shape after each sampling step."""
        path = [self.encode(source)]

        def keep(pipeline: ShapeDiffusionPipeline, step: int, timestep: Tensor, state: dict[str, Tensor]) -> None:
            path.append(pipeline.denoiser.latent_of(state["latents"], path[0])[0])

        self._sampled(path[0], instruction, callback_on_step_end=keep)
        captions = ["Source", *(f"Step {step}" for step in range(1, len(path) - 1)), instruction]
        return latent_strip(self.model.autoencoder, path, captions, columns)

    def _after(self, latent: Tensor, instructions: Sequence[str]) -> Tensor:
        for instruction in instructions:
            latent = self._sampled(latent, instruction)
        return latent

    def _sampled(self, latent: Tensor, instruction: str, **options: Any) -> Tensor:
        # Each instruction has noise of its own, or errors would add up in step along a chain.
        generator = torch.Generator().manual_seed(zlib.crc32(f"{self.seed} {instruction}".encode()))
        options = {"generator": generator, **self.sampling, **options, "output_type": "latent"}
        return self.model(latent, instruction, **options).latents[0]


def latent_strip(
    autoencoder: VecSetAutoencoder, latents: Sequence[Tensor], captions: Sequence[str], columns: int
) -> Image:
    """A latent that is all noise may be empty, or lie far out of the picture: it is left blank, or cut off."""
    surfaces = []
    for latent in latents:
        surfaces.append(Surface(np.zeros((1, 3)), np.zeros((0, 3), int)))
        with suppress(EmptyShapeError):
            surfaces[-1] = autoencoder.surfaces_of(latent[None], PICTURE_CELLS)[0]
    upright = np.diag([*np.reciprocal(autoencoder.config.axis_scales), 1])
    surfaces = [surface.transformed(upright) for surface in surfaces]
    framed = [surface for surface in surfaces if 0 < np.abs(surface.vertices).max() < 1.4] or [Surface(np.eye(3) - 0.5)]
    return strip(surfaces, captions, columns=columns, size=200, framed=framed)
