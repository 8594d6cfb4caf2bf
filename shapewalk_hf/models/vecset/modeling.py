from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from transformers.modeling_layers import GradientCheckpointingLayer
from transformers.utils import ModelOutput

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.isosurface import CELLS, isosurface
from shapewalk_hf.models.attention import Attention, FeedForward, fourier_features, nearness_bias
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.framing import box
from shapewalk_hf.models.vecset.anchors import anchors_of
from shapewalk_hf.models.vecset.configuration import VecSetConfig
from shapewalk_hf.models.vecset.local import LocalAttention

OCTAVES, LOCAL_OCTAVES = 8, 3
QUERIES_AT_ONCE = 2048
MARGIN = 0.15  # How far the surface may lie outside the box of its anchors.
ANCHOR_NOISE = 0.006  # In training, for the errors that an editor will make.


class EmptyShapeError(ValueError):
    pass


@dataclass
class VecSetOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None
    latent: Tensor | None = None


class CrossAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.norm_context, self.attention = nn.LayerNorm(width), nn.LayerNorm(width), Attention(width, 1)

    def forward(self, tokens: Tensor, context: Tensor) -> Tensor:
        return self.attention(self.norm(tokens), self.norm_context(context))


class Block(GradientCheckpointingLayer):
    def __init__(self, config: VecSetConfig) -> None:
        super().__init__()
        self.drop_path = config.drop_path
        self.attention_norm, self.attention = nn.LayerNorm(config.width), Attention(config.width, config.heads)
        self.feed_norm, self.feed = nn.LayerNorm(config.width), FeedForward(config.width, config.expansion)

    def forward(self, tokens: Tensor, bias: Tensor | None) -> Tensor:
        tokens = tokens + self._dropped(self.attention(self.attention_norm(tokens), bias=bias))
        return tokens + self._dropped(self.feed(self.feed_norm(tokens)))

    def _dropped(self, branch: Tensor) -> Tensor:
        if not (self.training and self.drop_path):
            return branch
        return branch * nn.functional.dropout(branch.new_ones(len(branch), 1, 1), self.drop_path)


class VecSetAutoencoder(Autoencoder):
    """Its latents are sets, (B, num_latents, token_size), whose order means nothing."""

    config: VecSetConfig
    supports_gradient_checkpointing = True

    def __init__(self, config: VecSetConfig) -> None:
        super().__init__(config)
        width, local = config.width, config.local_width
        self.embed = nn.Linear(6 * (LOCAL_OCTAVES if config.local else OCTAVES) + 3, width)
        if config.local:
            self.gather, self.gathered = LocalAttention(local, config.encoder_neighbours, 4), nn.Linear(local, width)
            self.spread, self.to_local = LocalAttention(local, config.decoder_neighbours, 1), nn.Linear(width, local)
            self.to_logit: nn.Module = mlp(local, [local, 1], norm=False)
        else:
            self.encoder_attention, self.decoder_attention = CrossAttention(width), CrossAttention(width)
            self.to_logit = nn.Linear(width, 1)
        self.feed_norm, self.feed = nn.LayerNorm(width), FeedForward(width, config.expansion)
        self.to_mean, self.to_log_variance = (nn.Linear(width, config.latent_channels) for _ in range(2))
        self.from_latent = nn.Linear(config.latent_channels, width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.depth))
        self.post_init()

    def encode(self, points: Tensor, anchors: Tensor | None = None) -> Tensor:
        """The posterior mean for (B, N, 3) points, at (B, M, 3) anchors or else at their own."""
        anchors = self._anchors(points) if anchors is None else anchors
        return self._latent(anchors, self._posterior(points, anchors)[0])

    def field(self, latent: Tensor) -> Callable[[Tensor], Tensor]:
        """A function from (B, Q, 3) queries to (B, Q) logits, which are positive inside."""
        tokens, bias = self.from_latent(latent[..., -self.config.latent_channels :].to(self.dtype)), None
        if self.config.local:
            anchors = latent[..., :3].detach()
            tokens, bias = (
                tokens + self._embedded(anchors),
                nearness_bias(anchors[:, None].expand(-1, self.config.heads, -1, -1)).to(tokens.dtype),
            )
        for block in self.blocks:
            tokens = block(tokens, bias)
        if self.config.local:
            tokens = self.to_local(tokens)
            return lambda queries: self.to_logit(self.spread(queries, anchors, tokens))[..., 0].float()
        return lambda queries: self.to_logit(self.decoder_attention(self._embedded(queries), tokens))[..., 0].float()

    def decode(self, latent: Tensor) -> Tensor:
        return torch.from_numpy(self.clouds_of(latent)).to(latent)

    def forward(
        self,
        points: Tensor,
        queries: Tensor,
        anchors: Tensor | None = None,
        inside: Tensor | None = None,
        importance: Tensor | None = None,
    ) -> VecSetOutput:
        """Logits at (B, Q, 3) queries. Given which are `inside`, and each one's `importance`, also the loss."""
        anchors = self._anchors(points) if anchors is None else anchors
        code, log_variance = self._posterior(points, anchors)
        divergence = (code.square() + log_variance.exp() - 1 - log_variance).mean() / 2
        if self.training:
            code = code + (log_variance / 2).exp() * torch.randn_like(code)
            anchors = anchors + ANCHOR_NOISE * torch.rand_like(code[:, :1, :1]) * torch.randn_like(anchors)
        latent = self._latent(anchors, code)
        logits, loss = self.field(latent)(queries), None
        if inside is not None:
            loss = nn.functional.binary_cross_entropy_with_logits(logits, inside.float(), importance)
            loss = loss + self.config.kl_weight * divergence
        return VecSetOutput(loss=loss, logits=logits, latent=latent)

    @torch.no_grad()
    def latents_of(self, clouds: Floats) -> Tensor:
        chosen = np.arange(self.config.input_points) % clouds.shape[1]
        return self.encode(torch.from_numpy(clouds[:, chosen]).to(self.device, torch.float32))

    @torch.no_grad()
    def surfaces_of(self, latents: Tensor, cells: int = CELLS, dense: bool = False) -> list[Surface]:
        """Closed meshes, by marching cubes on a grid of so many cells a side."""
        surfaces = []
        for latent in latents.to(self.device):
            bounds = box(latent[:, :3].float().cpu().numpy()) + [[-MARGIN], [MARGIN]]  # noqa: RUF005
            bounds = bounds if self.config.local else np.array([[-1.0] * 3, [1.0] * 3])
            surfaces.append(isosurface(partial(self._logits, self.field(latent[None])), bounds, cells, dense))
        if not all(len(surface.vertices) for surface in surfaces):
            raise EmptyShapeError("Cannot decode this latent: nothing is inside it. The model may need more training.")
        return surfaces

    def clouds_of(self, latents: Tensor) -> Floats:
        count = self.config.output_points
        return np.stack([surface.points(count, np.random.default_rng(0)) for surface in self.surfaces_of(latents)])

    def _logits(self, field: Callable[[Tensor], Tensor], places: Floats) -> Floats:
        queries = torch.from_numpy(places).to(self.device, torch.float32)[None]
        logits = torch.cat([field(some) for some in queries.split(QUERIES_AT_ONCE, dim=1)], dim=1)
        return logits[0].cpu().numpy() - self.config.surface_level

    def _anchors(self, points: Tensor) -> Tensor:
        clouds = points.float().numpy(force=True)
        return torch.from_numpy(np.stack([anchors_of(cloud, self.config) for cloud in clouds])).to(points)

    def _embedded(self, points: Tensor) -> Tensor:
        return self.embed(fourier_features(points, LOCAL_OCTAVES if self.config.local else OCTAVES).to(self.dtype))

    def _posterior(self, points: Tensor, anchors: Tensor) -> tuple[Tensor, Tensor]:
        if self.config.local:
            tokens = self.gathered(self.gather(anchors, points))
        else:
            tokens = self._embedded(anchors)
            tokens = tokens + self.encoder_attention(tokens, self._embedded(points))
        tokens = tokens + self.feed(self.feed_norm(tokens))
        return self.to_mean(tokens).float(), self.to_log_variance(tokens).float().clamp(-30, 20)

    def _latent(self, anchors: Tensor, code: Tensor) -> Tensor:
        return torch.cat([anchors.float(), code], dim=-1) if self.config.local else code
