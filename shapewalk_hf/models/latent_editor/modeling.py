from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from shapewalk_hf.models.base import ShapeWalkModel, mlp
from shapewalk_hf.models.latent_editor.configuration import LatentEditorConfig
from shapewalk_hf.models.point_autoencoder.modeling import PointAutoencoder


@dataclass
class LatentEditorOutput(ModelOutput):
    loss: Tensor | None = None
    latent: Tensor | None = None
    direction: Tensor | None = None
    magnitude: Tensor | None = None


class Whitening(nn.Module):
    """A fixed linear map that gives features unit variance in every direction.

    BERT puts "wider" and "narrower" almost on one point; unwhitened, an editor takes very long to part them.
    """

    mean: Tensor
    matrix: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("matrix", torch.eye(size))

    @torch.no_grad()
    def fit(self, features: Tensor) -> None:
        variances, axes = torch.linalg.eigh(features.double().T.cov(correction=0))
        # Rounded as they are stored, because the map magnifies any later rounding.
        self.mean.copy_(features.mean(dim=0).half())
        self.matrix.copy_((axes / (variances.clamp(min=0) + 1e-5 * variances.mean() + 1e-8).sqrt()).half())

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) @ self.matrix


class LatentEditorModel(ShapeWalkModel):
    """Adds to a latent a unit direction times a magnitude, both predicted from the latent and the text."""

    config: LatentEditorConfig
    main_input_name = "latent"

    def __init__(self, config: LatentEditorConfig) -> None:
        super().__init__(config)
        self.autoencoder = PointAutoencoder(config.autoencoder)  # type: ignore[arg-type]
        size = self.autoencoder.config.latent_size
        self.whitening = Whitening(config.text_size)
        self.direction = mlp(
            size + config.text_size, [*config.direction_widths, size], dropout=config.dropout, last_bias=False
        )
        self.magnitude = mlp(
            size + config.text_size, [*config.magnitude_widths, 1], dropout=config.dropout, last_bias=False
        )
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, Whitening):
            init.zeros_(module.mean)
            init.eye_(module.matrix)

    def forward(self, latent: Tensor, text: Tensor, target: Tensor | None = None) -> LatentEditorOutput:
        """Edits (B, D) latents by (B, T) whitened text features; with (B, D) targets, also gives the loss."""
        context = torch.cat([latent, text], dim=1)
        direction, magnitude = nn.functional.normalize(self.direction(context), dim=1), self.magnitude(context)
        edited = latent + magnitude * direction
        loss = None if target is None else nn.functional.mse_loss(edited, target)
        return LatentEditorOutput(loss=loss, latent=edited, direction=direction, magnitude=magnitude[:, 0])
