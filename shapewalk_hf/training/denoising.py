"""EDM's training objective, on edits between latent sets."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models.denoiser.modeling import SetDenoiser
from shapewalk_hf.models.denoiser.scheduling import denoised, input_scale, loss_weight, timestep_of
from shapewalk_hf.models.text import padded
from shapewalk_hf.training.edits import Edits
from shapewalk_hf.training.loop import Batch

LARGEST_LOSS = 1000.0  # Of one number, as in the paper's code.


@dataclass(frozen=True)
class Noise:
    """
    Attributes:
        log_mean, log_spread: Of the noise level's normal logarithm.
        unconditional: The share of edits whose instruction is hidden, which guidance needs.
        drift: The most noise that is added to a source and its target alike, in units of the usual change.
            It stands for the errors of earlier edits.
    """

    log_mean: float = -1.2
    log_spread: float = 1.2
    unconditional: float = 0.05
    drift: float = 0.0


@dataclass(frozen=True)
class NoisedEdits:
    """The noise is part of the batch, so a validation loss is the same each time."""

    edits: Edits
    noise: Noise

    def __len__(self) -> int:
        return len(self.edits)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        batch, count = self.edits.batch(indices, rng), len(indices)
        text, present = padded(batch["text"].half(), batch["passages"])  # As cached, and less to send.
        normal = torch.from_numpy(rng.standard_normal((2, *batch["latent"].shape), np.float32))
        drift = torch.from_numpy(self.noise.drift * rng.random((count, 1, 1), np.float32) ** 2)
        return {
            "source": batch["latent"].float(),
            "target": batch["target"].float(),
            "text": text,
            "present": present & torch.from_numpy(rng.random((count, 1)) >= self.noise.unconditional),
            "sigma": torch.from_numpy(rng.lognormal(self.noise.log_mean, self.noise.log_spread, (count, 1, 1))).float(),
            "noise": normal[0],
            "drift": drift * normal[1],
        }


@dataclass
class DenoisingOutput(ModelOutput):
    loss: Tensor | None = None


class DenoisingLoss(nn.Module):
    """If `rooted`, each edit counts by the root of its loss, so that a new part does not drown out small changes."""

    def __init__(self, denoiser: SetDenoiser, rooted: bool = False) -> None:
        super().__init__()
        self.denoiser, self.rooted = denoiser, rooted

    def forward(
        self, source: Tensor, target: Tensor, text: Tensor, present: Tensor, sigma: Tensor, noise: Tensor, drift: Tensor
    ) -> DenoisingOutput:
        clean = self.denoiser.sample_of(target, source)
        if self.denoiser.aligned:
            source = self.denoiser.latent_of(drift, source)
        noised = clean + sigma * noise
        output = self.denoiser(noised * input_scale(sigma), timestep_of(sigma).flatten(), source, text, present).sample
        errors = loss_weight(sigma) * (denoised(noised, output, sigma) - clean).square()
        losses = errors.clamp(max=LARGEST_LOSS).mean(dim=(1, 2))
        return DenoisingOutput(loss=((losses + 1e-2).sqrt() if self.rooted else losses).mean())
