from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.conditioning import InstructedModel, ModulatedNetwork
from shapewalk_hf.models.edit_classifier.configuration import EditClassifierConfig

REGRESSION_WEIGHT = 0.3  # A step's whole direction teaches more than the one bit of its order.


@dataclass
class EditClassifierOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None


class EditClassifier(InstructedModel):
    """The paper's joins both shapes and the text. The modulated one predicts a direction at the pair's midpoint and
    measures the step along it, so swapping the shapes flips its answer exactly.
    """

    config: EditClassifierConfig
    main_input_name = "latent"
    step_basis: Tensor

    def __init__(self, config: EditClassifierConfig) -> None:
        super().__init__(config)
        size, width = config.latent_size, config.width
        if config.modulated_blocks:
            self.modulated = ModulatedNetwork(size, config)
            self.register_buffer("step_basis", torch.eye(size))
        else:
            self.shape = mlp(size, [width, width], dropout=config.dropout)
            self.text = nn.Linear(config.text_size, width)
            self.head = mlp(3 * width, [width, width // 2, width // 4, 1], dropout=config.dropout)
        self.post_init()

    def adapt(self, latents: Tensor, texts: Tensor) -> None:
        """Also damps the directions in which steps are common, so that small parts count. Neighbours are steps."""
        super().adapt(latents, texts)
        if self.config.modulated_blocks:
            steps = nn.functional.normalize(latents.diff(dim=0))
            variances, directions = torch.linalg.eigh(steps.T @ steps / len(steps))
            self.step_basis.copy_(directions / (variances + variances.mean() + 1e-8).sqrt())

    def forward(
        self, latent: Tensor, target: Tensor, text: Tensor, passages: Tensor | None = None
    ) -> EditClassifierOutput:
        """Logits that the instruction leads from `latent` to `target` and not back, which the loss takes as true."""
        condition = self.condition(text, passages)
        if self.config.modulated_blocks:
            direction = self.modulated((latent + target) / 2, condition) / self.modulated.latent_scale.spread
            step = nn.functional.normalize(((target - latent) @ self.step_basis).float())
            logits, miss = 8 * (direction * step).sum(dim=1), (direction - step).square().sum(dim=1)
        else:
            swapped = torch.rand(len(latent), 1, device=latent.device) < 0.5 * self.training
            first, second = self.shape(torch.cat([latent, target])).chunk(2)
            pair = [torch.where(swapped, second, first), torch.where(swapped, first, second)]
            logits, miss = (self.head(torch.cat([*pair, self.text(condition)], dim=1)) * (1 - 2 * swapped))[:, 0], 0.0
        loss = nn.functional.softplus(-logits.float()) + REGRESSION_WEIGHT * miss
        return EditClassifierOutput(loss=loss.mean(), logits=logits)
