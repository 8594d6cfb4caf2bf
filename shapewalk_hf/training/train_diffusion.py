"""Train the latent-diffusion editor on cached latent sets and text features."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from PIL.Image import Image

from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.editing.diffusion import latent_strip
from shapewalk_hf.editing.diffusion_pipeline import ShapeDiffusionPipeline
from shapewalk_hf.errors import run_script
from shapewalk_hf.models import VecSetAutoencoder
from shapewalk_hf.models.denoiser.conversion import editor_from_generator
from shapewalk_hf.models.denoiser.modeling import SetDenoiser
from shapewalk_hf.models.denoiser.scheduling import EDMHeunScheduler
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.text import BERT, encoder_name, padded
from shapewalk_hf.training.denoising import DenoisingLoss, Noise, NoisedEdits
from shapewalk_hf.training.edits import Edits, Wordings
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser
from shapewalk_hf.training.set_edits import SetFeatures

COMPACT = {"width": 128, "depth": 5, "heads": 4, "expansion": 2, "reading": "tokens", "modulated": True}
PRESETS = {
    "tiny": Preset(
        COMPACT | {"width": 32, "depth": 1},
        Schedule(steps=20, batch_size=8, learning_rate=3e-3, checks=2, validation_size=16, ema=0.9),
        {"realistic": 20},
    ),
    "compact": Preset(
        COMPACT,
        Schedule(steps=16_000, batch_size=32, learning_rate=2e-3, clip=1.0, validation_size=256, ema=0.998, muon=True),
        {"realistic": DEFAULT_CHAINS, "random": DEFAULT_CHAINS // 2},
    ),
    # As many steps as the paper's 200 epochs over its 316,236 edits.
    "paper": Preset(
        {},
        Schedule(steps=1_976_475, batch_size=32, learning_rate=1e-4, warmup=20 / 200, checks=200, ema=0.9999),
        {"realistic": DEFAULT_CHAINS},
    ),
}
STRETCHES = {"tiny": 40, "compact": 60_000, "paper": None}
SAMPLING: dict[str, dict[str, Any]] = {
    "tiny": {"num_inference_steps": 4},
    "compact": {"num_inference_steps": 12, "temperature": 0.6, "guidance_scale": 1.5},
    "paper": {"num_inference_steps": 32},
}
# A change shows through much noise, because many tokens share it. The instruction is learned at levels above that.
ALIGNED_NOISE = Noise(log_mean=1.3, log_spread=1.5, drift=0.4)
ANCHOR_EMPHASIS = 2.0  # Where a token goes matters more than any one of its other channels.
LARGE_EDIT, LARGE_REPEATS = 1.8, 2
PICTURED, PICTURE_STEPS = 3, 8


def parser() -> argparse.ArgumentParser:
    options = options_parser(__doc__, PRESETS, "outputs/diffusion")
    options.add_argument("--autoencoder", help="a set autoencoder, or an editor that holds one; by default the bundled")
    options.add_argument("--text_encoder", default=BERT, help="a BERT-like model: a Hub id or a folder")
    options.add_argument("--from_pretrained", metavar="EDITOR", help="fine-tune it, such as shapewalk-diffusion")
    options.add_argument("--num_edits", type=int, help="to draw from the chains and encode, instead of the preset's")
    options.add_argument(
        "--from_published", metavar="FILE", help="fine-tune 3DShape2VecSet's class-conditioned denoiser"
    )
    options.add_argument(
        "--aligned", action=argparse.BooleanOptionalAction, help="line up the two sets; on unless the preset is paper"
    )
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    start = _start(options)
    aligned = options.preset != "paper" if options.aligned is None else options.aligned
    aligned = start.denoiser.aligned if start else aligned
    if options.from_published and (aligned or options.preset != "paper"):
        raise ValueError("The published denoiser makes whole sets. Use it with --preset paper, and without --aligned.")
    run, autoencoder = Run(options), start.autoencoder if start else _autoencoder(options)
    preset = run.preset(PRESETS)
    config = start.denoiser.config if start else preset.config | {"text_encoder": encoder_name(options.text_encoder)}
    features = SetFeatures(autoencoder, aligned, options.num_edits or STRETCHES[options.preset], options.num_workers)
    train, validation = features.load(
        run.accelerator,
        options.dataset,
        options.category,
        preset.amounts,
        config["text_encoder"],
        config.get("reading", "pooled"),
    )
    settled: dict[str, Any] = {"category": train.category, "text_size": train.texts.shape[1]}
    if start:
        denoiser = start.denoiser
        denoiser.register_to_config(**settled)
    elif options.from_published:
        denoiser = editor_from_generator(options.from_published, text_encoder=config["text_encoder"], **settled)
    else:
        settled |= {"token_size": autoencoder.config.token_size, "local": autoencoder.config.local}
        scales = _change_scales(train, autoencoder.config.local) if aligned else None
        denoiser = SetDenoiser(**config, **settled, change_scales=scales)
        denoiser.adapt(train.texts)
    scheduler = EDMHeunScheduler(**SAMPLING[options.preset])
    pipeline, noise = ShapeDiffusionPipeline(autoencoder, denoiser, scheduler), ALIGNED_NOISE if aligned else Noise()
    pipeline.set_progress_bar_config(disable=True)
    examples = (
        NoisedEdits(_favouring_large(train, denoiser) if aligned else train, noise),
        NoisedEdits(validation, noise),
    )
    run.train(
        pipeline,
        *examples,
        preset.schedule,
        DenoisingLoss(denoiser, rooted=aligned),
        lambda: _samples(pipeline, validation),
    )


def _start(options: argparse.Namespace) -> ShapeDiffusionPipeline | None:
    if not options.from_pretrained:
        return None
    if options.autoencoder or options.from_published or options.aligned is not None or options.text_encoder != BERT:
        raise ValueError(
            "--from_pretrained settles the networks. Leave out --autoencoder, --text_encoder, --aligned and "
            "--from_published."
        )
    return ShapeDiffusionPipeline.from_pretrained(options.from_pretrained)


def _autoencoder(options: argparse.Namespace) -> VecSetAutoencoder:
    if options.preset == "paper" and not options.autoencoder:
        raise ValueError(
            "The paper preset needs a full-size --autoencoder. Convert the published one with `shapewalk convert`, "
            "or train one with `train_vecset.py --preset paper`."
        )
    autoencoder = load_autoencoder(options.autoencoder or "shapewalk-diffusion")
    if not isinstance(autoencoder, VecSetAutoencoder):
        raise ValueError(f"Cannot use {options.autoencoder}: its latent is no set. Train one with train_vecset.py.")
    return autoencoder


def _change_scales(edits: Edits, local: bool) -> list[float]:
    """The root mean square change of the anchors, and of the other channels."""
    some = np.random.default_rng(0).permutation(len(edits))[:4096]
    squares = (
        (edits.latents[edits.targets[some]].float() - edits.latents[edits.sources[some]]).square().mean(dim=(0, 1))
    )
    anchors, codes = squares[: 3 * local], squares[3 * local :]
    return [float(anchors.mean().sqrt()) / ANCHOR_EMPHASIS] * len(anchors) + [float(codes.mean().sqrt())] * len(codes)


def _favouring_large(edits: Edits, denoiser: SetDenoiser) -> Edits:
    """Edits that change much are repeated."""
    sizes = [
        denoiser.sample_of(*(edits.latents[ends[some]].float() for ends in (edits.targets, edits.sources)))
        .square()
        .mean((1, 2))
        for some in np.array_split(np.arange(len(edits)), len(edits) // 4096 + 1)
    ]
    rows = np.arange(len(edits)).repeat(np.where(torch.cat(sizes).numpy() > LARGE_EDIT, LARGE_REPEATS, 1))
    wordings = Wordings(*(column[rows] for column in edits.wordings))
    return replace(edits, sources=edits.sources[rows], targets=edits.targets[rows], wordings=wordings)


def _samples(pipeline: ShapeDiffusionPipeline, edits: Edits) -> Image:
    batch = edits.batch(np.linspace(0, len(edits) - 1, PICTURED).astype(int), np.random.default_rng(0))
    source, target, text, passages = (
        batch[name].to(pipeline.device) for name in ("latent", "target", "text", "passages")
    )
    sampled = pipeline.denoise(
        source.float(), *padded(text, passages), PICTURE_STEPS, generator=torch.Generator().manual_seed(0)
    )
    latents = torch.stack([source.float(), sampled, target.float()], dim=1).flatten(0, 1)
    return latent_strip(pipeline.autoencoder, list(latents), ["Source", "Sampled", "Target"] * PICTURED, 3 * PICTURED)


if __name__ == "__main__":
    run_script(main)
