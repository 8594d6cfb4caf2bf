"""Training an editor on its own roll-outs, so that it learns to correct the errors that pile up along a chain."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models import LatentEditorModel
from shapewalk_hf.models.latent_editor.modeling import LatentEditorOutput
from shapewalk_hf.training.edits import Edits
from shapewalk_hf.training.loop import Batch


@dataclass(frozen=True)
class Rollouts:
    """Each edit with those that follow it. Past the end of its chain, a step is not `counted`."""

    edits: Edits
    steps: int

    def __len__(self) -> int:
        return len(self.edits)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        runs = (indices + np.arange(self.steps)[:, None]) % len(self)  # (steps, B)
        counted = np.ones(runs.shape, np.float32)
        counted[1:] = (self.edits.sources[runs[1:]] == self.edits.targets[runs[:-1]]).cumprod(axis=0)
        batch = self.edits.batch(runs.ravel(), rng)
        return batch | {"latent": batch["latent"][: len(indices)], "counted": torch.from_numpy(counted)}


class RolloutLoss(nn.Module):
    """The mean distance to the true latents. Unsquared, it gives the likeliest edit and not a blur of all of them."""

    def __init__(self, model: LatentEditorModel) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, latent: Tensor, text: Tensor, passages: Tensor, target: Tensor, counted: Tensor
    ) -> LatentEditorOutput:
        reached = [latent]
        for condition in self.model.condition(text, passages).chunk(len(counted)):
            reached.append(self.model.move(reached[-1], condition))
        distances = (torch.cat(reached[1:]) - target).norm(dim=1)
        return LatentEditorOutput(loss=(distances * counted.ravel()).sum() / counted.sum())
