from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import initialization as init

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models.autoencoder import Autoencoder, AutoencoderOutput
from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.chamfer import nearest_squared
from shapewalk_hf.models.point_autoencoder.configuration import PointAutoencoderConfig

LATENT_BIAS = 2.0  # Starts the latent clear of its ReLU, which would silence half of it.


class PointEncoder(nn.Module):
    """Linear, BatchNorm and ReLU layers on each point, then the maximum over points.

    Only the point that wins a channel carries gradient. So the winners are found without gradients,
    and only they go through the layers with them; BatchNorm's statistics are those of the winners.
    """

    def __init__(self, widths: list[int]) -> None:
        super().__init__()
        self.linears = nn.ModuleList(nn.Linear(*sizes) for sizes in zip([3, *widths], widths, strict=False))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for width in widths)

    @property
    def layers(self) -> list[tuple[Any, Any]]:
        return list(zip(self.linears, self.norms, strict=True))

    def forward(self, points: Tensor) -> Tensor:
        """(B, N, 3) to (B, D)."""
        features = points.gather(1, self._winners(points)[..., None].expand(-1, -1, 3)).flatten(0, 1)  # (B * D, 3)
        *hidden, (last, last_norm) = self.layers
        for linear, norm in hidden:
            features = norm(linear(features)).relu()
        own_channel = (features.unflatten(0, (len(points), -1)) * last.weight).sum(dim=2) + last.bias  # (B, D)
        return torch.relu(last_norm(own_channel))

    @torch.no_grad()
    def _winners(self, points: Tensor) -> Tensor:
        """(B, D): the point at which each channel is largest."""
        layers = []
        for linear, norm in self.layers:
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            layers.append((gain[:, None] * linear.weight, gain * (linear.bias - norm.running_mean) + norm.bias))
        winners = []
        for features in points.split(1 if points.is_cpu else len(points)):  # One cloud fits in a CPU's cache.
            for weight, bias in layers[:-1]:
                features = nn.functional.linear(features, weight, bias).relu_()
            scores = layers[-1][0] @ features.mT  # (B, D, N)
            # NumPy's argmax is vectorised, and many times faster on a CPU.
            winners.append(
                torch.from_numpy(scores.float().numpy().argmax(axis=2)) if scores.is_cpu else scores.argmax(dim=2)
            )
        return torch.cat(winners)


class PointAutoencoder(Autoencoder):
    config: PointAutoencoderConfig

    def __init__(self, config: PointAutoencoderConfig) -> None:
        super().__init__(config)
        self.encoder = PointEncoder(list(config.encoder_widths))
        self.decoder = mlp(config.latent_size, [*config.decoder_widths, 3 * config.output_points], norm=False)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.encoder.norms[-1]:
            init.constant_(module.bias, LATENT_BIAS)

    def encode(self, points: Tensor) -> Tensor:
        return self.encoder(points)

    def decode(self, latent: Tensor) -> Tensor:
        return self.decoder(latent).unflatten(1, (-1, 3))

    def forward(self, points: Tensor, target: Tensor | None = None) -> AutoencoderOutput:
        """Reconstructs (B, N, 3) points; with a (B, M, 3) target, also gives the Chamfer loss."""
        latent = self.encode(points)
        decoded = self.decode(latent)
        loss = None if target is None else nearest_squared(decoded, target).mean()
        return AutoencoderOutput(loss=loss, points=decoded, latent=latent)

    def targets(self, shape: Assembly, vertices: Floats, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {"target": Surface(vertices, shape.faces).points(self.config.output_points, rng).astype("f4")}
