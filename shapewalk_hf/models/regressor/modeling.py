from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from shapewalk_hf.models.base import ShapeWalkModel, mlp
from shapewalk_hf.models.regressor.configuration import RegressorConfig
from shapewalk_hf.models.regressor.edge_conv import EdgeConv


@dataclass
class RegressorOutput(ModelOutput):
    loss: Tensor | None = None
    values: Tensor | None = None


class Regressor(ShapeWalkModel):
    """A DGCNN with a head for each parameter: a number for an amount, class scores for anything else."""

    config: RegressorConfig
    main_input_name = "points"

    def __init__(self, config: RegressorConfig) -> None:
        super().__init__(config)
        widths = list(config.edge_widths)
        self.edges = nn.ModuleList(
            EdgeConv(*sizes, config.neighbours) for sizes in zip([3, *widths], widths, strict=False)
        )
        self.pooled = nn.Linear(sum(widths), config.pooled_width)
        self.pooled_norm = nn.BatchNorm1d(2 * config.pooled_width)
        self.heads = mlp(2 * config.pooled_width, [*config.trunk_widths, sum(config.head_sizes)])
        self.post_init()

    def forward(self, points: Tensor, target: Tensor | None = None, exists: Tensor | None = None) -> RegressorOutput:
        """(B, N, 3) points to (B, P) values: amounts as the training coded them, and class numbers.

        With (B, P) `target` values, also gives the loss over the parameters marked in (B, P) `exists`.
        """
        layers = [points]
        for edge in self.edges:
            layers.append(edge(layers[-1]))
        features = self.pooled(torch.cat(layers[1:], dim=2))  # (B, N, C)
        summary = self.pooled_norm(torch.cat([features.max(dim=1).values, features.relu().mean(dim=1)], dim=1))
        return read_heads(self.heads(summary), self.config.head_sizes, target, exists)


def read_heads(
    outputs: Tensor, head_sizes: Sequence[int], target: Tensor | None, exists: Tensor | None
) -> RegressorOutput:
    """Of (B, sum of sizes) outputs. Heads are padded to one width, so that they are scored together."""
    sizes, outputs = torch.tensor(head_sizes, device=outputs.device), outputs.float()
    used = torch.arange(int(sizes.max()), device=outputs.device) < sizes[:, None]  # (P, widest)
    scores = outputs.new_full((len(outputs), *used.shape), -1e4).masked_scatter(used, outputs)
    values, loss = torch.where(sizes == 1, scores[..., 0], scores.argmax(dim=2)), None
    if target is not None and exists is not None:
        classes = nn.functional.cross_entropy(scores.mT, (target * (sizes > 1)).long(), reduction="none")
        amounts = nn.functional.smooth_l1_loss(scores[..., 0], target, reduction="none", beta=0.1)
        loss = (torch.where(sizes == 1, amounts, classes) * exists).sum() / exists.sum()
    return RegressorOutput(loss=loss, values=values)
