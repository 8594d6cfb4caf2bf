from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import ModelOutput

from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.conditioning import InstructedModel, ModulatedNetwork
from shapewalk_hf.models.latent_editor.configuration import LatentEditorConfig


@dataclass
class LatentEditorOutput(ModelOutput):
    loss: Tensor | None = None
    latent: Tensor | None = None


class LatentEditorModel(InstructedModel):
    """Every editor of the paper, and ours, by its config."""

    config: LatentEditorConfig
    main_input_name = "latent"

    def __init__(self, config: LatentEditorConfig) -> None:
        super().__init__(config)
        self.autoencoder: Autoencoder = AutoModel.from_config(config.autoencoder, dtype=torch.get_default_dtype())
        size, dropout = self.autoencoder.config.latent_size, config.dropout
        if config.modulated_blocks:
            self.modulated = ModulatedNetwork(size, config)
        else:
            context, coupled = [size, *config.shape_widths][-1] + config.text_size, not config.magnitude_widths
            self.shape = mlp(size, config.shape_widths, dropout=dropout) if config.shape_widths else nn.Identity()
            self.direction = mlp(context, [*config.direction_widths, size], dropout=dropout, last_bias=coupled)
            if not coupled:
                self.magnitude = mlp(context, [*config.magnitude_widths, 1], dropout=dropout, last_bias=False)
        self.post_init()

    def move(self, latent: Tensor, condition: Tensor) -> Tensor:
        """(B, D) latents after the instructions whose `condition` is given."""
        if self.config.modulated_blocks:
            edit = self.modulated(latent, condition)
        else:
            context = torch.cat([self.shape(latent), condition], dim=1)
            edit = self.direction(context).to(latent)
            if self.config.magnitude_widths:
                magnitude = self.magnitude(context)
                edit = nn.functional.normalize(edit) * (
                    magnitude.relu() if self.config.positive_magnitude else magnitude
                )
        return latent + edit if self.config.residual else edit

    def forward(
        self, latent: Tensor, text: Tensor, passages: Tensor | None = None, target: Tensor | None = None
    ) -> LatentEditorOutput:
        """Edits (B, D) latents by text features; with (B, D) targets, also gives the mean squared error."""
        edited = self.move(latent, self.condition(text, passages))
        loss = None if target is None else nn.functional.mse_loss(edited, target)
        return LatentEditorOutput(loss=loss, latent=edited)
