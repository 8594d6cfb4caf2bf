"""The diffusers pipeline that joins the set autoencoder, the denoiser and the sampler."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from diffusers import DiffusionPipeline
from diffusers.utils import BaseOutput
from diffusers.utils.torch_utils import randn_tensor
from torch import Tensor
from trimesh import Trimesh

from shapewalk_hf.editing.encoding import encoded
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.fitting.sources import Source, opened
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.models import VecSetAutoencoder
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.denoiser.modeling import SetDenoiser
from shapewalk_hf.models.denoiser.scheduling import EDMHeunScheduler
from shapewalk_hf.models.publishing import Publishable
from shapewalk_hf.models.stored import PIPELINE_INDEX, locate, model_type, naming
from shapewalk_hf.models.text import padded, shared_encoder
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike

OUTPUT_TYPES = ("mesh", "latent")
type StepCallback = Callable[[ShapeDiffusionPipeline, int, Tensor, dict[str, Tensor]], dict[str, Tensor] | None]
Generators = torch.Generator | list[torch.Generator] | None


@dataclass
class ShapeDiffusionOutput(BaseOutput):
    """`meshes` are in the frames and units of their sources. `latents` can be the source of another call."""

    latents: Tensor
    meshes: list[Trimesh] | None = None


class ShapeDiffusionPipeline(Publishable, DiffusionPipeline):
    """Edits shapes by latent diffusion. The frozen text model is not a component: the denoiser's config names it."""

    model_cpu_offload_seq = "denoiser"
    autoencoder: VecSetAutoencoder
    denoiser: SetDenoiser
    scheduler: EDMHeunScheduler

    def __init__(self, autoencoder: VecSetAutoencoder, denoiser: SetDenoiser, scheduler: EDMHeunScheduler) -> None:
        super().__init__()
        if (ours := autoencoder.config.token_size) != (theirs := denoiser.config.token_size):
            raise ValueError(f"Cannot join an autoencoder with tokens of {ours} numbers to a denoiser of {theirs}.")
        self.register_modules(autoencoder=autoencoder, denoiser=denoiser, scheduler=scheduler)

    @classmethod
    def from_pretrained(cls, name: PathLike, **options: Any) -> Self:
        """From a bundled name, a folder or a Hub id. A component can be passed in; no code that a file names is run."""
        folder = locate(name, options)
        if model_type(folder) != cls.__name__:
            raise ValueError(f"Cannot load {name} as a {cls.__name__}: it has no such {PIPELINE_INDEX}.")
        dtype = options.pop("dtype", None) or options.pop("torch_dtype", None) or torch.float32
        given = {part: options.pop(part, None) for part in ("autoencoder", "denoiser", "scheduler")}
        if options.keys() - {"use_safetensors", "trust_remote_code"}:
            raise unknown("option", min(options), ["dtype", "revision", "token", "cache_dir", *given])
        with naming(folder / "scheduler" / EDMHeunScheduler.config_name):
            scheduler = given["scheduler"] or EDMHeunScheduler.from_pretrained(folder / "scheduler")
        with quietly():
            autoencoder = given["autoencoder"] or VecSetAutoencoder.from_pretrained(folder / "autoencoder", dtype=dtype)
        denoiser = given["denoiser"] or SetDenoiser.from_pretrained(folder / "denoiser", dtype=autoencoder.dtype)
        pipeline = cls(autoencoder, denoiser, scheduler)
        pipeline.origin = folder.absolute()
        return pipeline

    @torch.no_grad()
    def __call__(
        self,
        source: Source | list[Source],
        prompt: str | Sequence[str],
        *,
        num_inference_steps: int | None = None,
        guidance_scale: float | None = None,
        num_shapes_per_prompt: int = 1,
        generator: Generators = None,
        output_type: str = "mesh",
        callback_on_step_end: StepCallback | None = None,
    ) -> ShapeDiffusionOutput:
        """One edit of each source. A single source or prompt goes with all of the other.

        Args:
            source: What `ShapeEditor.edit` takes, a list of them, or (B, M, C) latents.
            prompt: An instruction, or one for each source.
            num_inference_steps: By default the scheduler's. Each costs two calls of the denoiser.
            guidance_scale: Above 1, moves away from what the denoiser would do with no instruction. By default the
                scheduler's.
            num_shapes_per_prompt: Samples of each edit, which stand together.
            generator: Of the noise: one, or one for each result.
            output_type: "mesh", or "latent" to skip the meshing.
            callback_on_step_end: Called with the pipeline, step, timestep, and a dict of the noisy `latents` and the
                `estimate` of the result. It may return other `latents`.
        """
        if output_type not in OUTPUT_TYPES:
            raise unknown("output_type", output_type, OUTPUT_TYPES)
        check_whole("num_shapes_per_prompt", num_shapes_per_prompt, 1)
        config = self.denoiser.config
        prompts = list(
            map(phrasebook(get_program(config.category)).reword, [prompt] if isinstance(prompt, str) else prompt)
        )
        latents, transforms = self._sources(source)
        count = max(len(latents), len(prompts))
        if not prompts or {len(latents), len(prompts)} - {1, count}:
            raise ValueError(f"Cannot pair {len(latents)} sources with {len(prompts)} prompts: give one, or as many.")
        rows = np.arange(count).repeat(num_shapes_per_prompt)
        words = shared_encoder(config.text_encoder, self.device).read(
            [prompts[row % len(prompts)] for row in rows], config.reading
        )
        rows = rows % len(latents)
        edited = self.denoise(
            latents[rows], *padded(*words), num_inference_steps, guidance_scale, generator, callback_on_step_end
        )
        if output_type == "latent":
            return ShapeDiffusionOutput(edited)
        surfaces = zip(self.autoencoder.surfaces_of(edited), rows.tolist(), strict=True)
        return ShapeDiffusionOutput(edited, [found.transformed(transforms[row]).trimesh() for found, row in surfaces])

    @torch.no_grad()
    def denoise(
        self,
        source: Tensor,
        text: Tensor,
        present: Tensor,
        num_inference_steps: int | None = None,
        guidance_scale: float | None = None,
        generator: Generators = None,
        callback: StepCallback | None = None,
    ) -> Tensor:
        """The edited latents, from (B, M, C) latents and (B, L, T) text features, of which some are `present`."""
        guidance_scale = self.scheduler.config.guidance_scale if guidance_scale is None else guidance_scale
        if not np.isfinite(guidance_scale) or guidance_scale < 0:
            raise ValueError(
                f"Cannot use guidance_scale={guidance_scale}: give 0 or more. With 1 there is no guidance."
            )
        if isinstance(generator, int):
            raise ValueError(f"Cannot use a number as a generator: give torch.Generator().manual_seed({generator}).")
        if isinstance(generator, list) and len(generator) != len(source):
            raise ValueError(f"Cannot use {len(generator)} generators for {len(source)} results: give one, or as many.")
        denoiser, guided = self.denoiser, guidance_scale != 1
        scheduler = type(self.scheduler).from_config(self.scheduler.config)  # Calls in other threads have their own.
        if num_inference_steps is not None:
            scheduler.set_timesteps(num_inference_steps)
        context = (source, text, present)
        if guided:
            context = (source.repeat(2, 1, 1), text.repeat(2, 1, 1), torch.cat([present, torch.zeros_like(present)]))
        sample = scheduler.init_noise_sigma * randn_tensor(source.shape, generator, source.device, torch.float32)
        for timestep in self.progress_bar(scheduler.timesteps.to(source.device)):
            scaled = scheduler.scale_model_input(sample, timestep)
            output = denoiser(scaled.repeat(1 + guided, 1, 1), timestep, *context).sample
            if guided:
                instructed, free = output.chunk(2)
                output = free + guidance_scale * (instructed - free)
            sample = scheduler.step(output, timestep, sample).prev_sample
            if callback and not scheduler.mid_step:
                state = {"latents": sample, "estimate": denoiser.latent_of(scheduler.estimate, source)}
                sample = (callback(self, (scheduler.step_index - 1) // 2, timestep, state) or {}).get("latents", sample)
        return denoiser.latent_of(sample, source)

    def _sources(self, source: Source | list[Source]) -> tuple[Tensor, Sequence[Floats]]:
        config = self.autoencoder.config
        if isinstance(source, Tensor) and source.shape[-2:] == (config.num_latents, config.token_size):
            latents = source.to(self.device, torch.float32).reshape(-1, *source.shape[-2:])
            return latents, [np.eye(4)] * len(latents)
        if not (sources := source if isinstance(source, list | tuple) else [source]):
            raise ValueError("Cannot edit an empty list: give one or more sources.")
        starts = [encoded(opened(each), self.autoencoder, self.denoiser.config.category) for each in sources]
        return torch.stack([latent for latent, _ in starts]), [transform for _, transform in starts]
