"""The transformer parts that the set autoencoder and its denoiser share."""

import math

import torch
from torch import Tensor, nn


def fourier_features(points: Tensor, octaves: int) -> Tensor:
    """(..., 3) to (..., 6 * octaves + 3): sines, cosines and the points, at frequencies of pi, 2 pi, 4 pi and so on."""
    frequencies = math.pi * 2 ** torch.arange(octaves, device=points.device)
    angles = (points.float()[..., None] * frequencies).flatten(-2)
    return torch.cat([angles.sin(), angles.cos(), points], dim=-1).to(points.dtype)


def nearness_bias(places: Tensor) -> Tensor:
    """(B, H, M, M) for attention among (B, H, M, 3) places. The first head sees all alike; the last, neighbours."""
    sharpness = 40 * torch.linspace(0, 1, places.shape[1], device=places.device) ** 3
    with torch.autocast(places.device.type, enabled=False):
        places = places.float() * sharpness.sqrt()[:, None, None]
        return (2 * places @ places.mT).sub_(lengths := places.square().sum(dim=-1, keepdim=True)).sub_(lengths.mT)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.to_q, self.to_kv = nn.Linear(width, width, bias=False), nn.Linear(width, 2 * width, bias=False)
        self.to_out = nn.Linear(width, width)

    def forward(self, tokens: Tensor, context: Tensor | None = None, bias: Tensor | None = None) -> Tensor:
        """(B, M, W) tokens attend to (B, N, W) context, or else to each other. `bias` is added to the scores."""
        parts = (self.to_q(tokens), *self.to_kv(tokens if context is None else context).chunk(2, dim=-1))
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        if query.is_cpu and query.dtype == torch.bfloat16:  # The fused kernel takes five times as long there.
            scores = (query / math.sqrt(query.shape[-1])) @ key.mT
            mixed = (scores if bias is None else scores.add_(bias)).softmax(dim=-1) @ value
        else:
            mixed = nn.functional.scaled_dot_product_attention(query, key, value, bias)
        return self.to_out(mixed.transpose(1, 2).flatten(2))


class FeedForward(nn.Module):
    """GEGLU."""

    def __init__(self, width: int, expansion: int) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(width, 2 * expansion * width), nn.Linear(expansion * width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        values, gates = self.widen(tokens).chunk(2, dim=-1)
        return self.narrow(values * nn.functional.gelu(gates.contiguous()))
