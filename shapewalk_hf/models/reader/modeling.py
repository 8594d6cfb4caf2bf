from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from shapewalk_hf.models.base import ShapeWalkModel
from shapewalk_hf.models.reader.configuration import ReaderConfig

SMOOTHING = 0.02


@dataclass
class ReaderOutput(ModelOutput):
    loss: Tensor | None = None
    logits: tuple[Tensor, ...] | None = None


class Block(nn.Module):
    def __init__(self, config: ReaderConfig) -> None:
        super().__init__()
        width, self.heads = config.width, config.heads
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        queries, keys, values = self.attend(tokens).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(queries, keys, values, present[:, None, None])
        tokens = tokens + self.mix(attended.transpose(1, 2).flatten(2))
        return tokens + self.feed(tokens)


class Reader(ShapeWalkModel):
    """Each field of a frame pools the tokens by an attention of its own."""

    config: ReaderConfig
    main_input_name = "tokens"

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        self.embed = nn.Linear(config.text_size, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.norm, self.pools = nn.LayerNorm(config.width), nn.Linear(config.width, len(config.labels))
        self.fields = nn.ModuleList(nn.Linear(config.width, len(names.split())) for names in config.labels)
        self.post_init()

    def forward(self, tokens: Tensor, present: Tensor, target: Tensor | None = None) -> ReaderOutput:
        """(B, N, T) features, of which (B, N) are `present`; with (B, fields) label numbers, also gives the loss."""
        hidden = self.embed(tokens)
        if self.training:  # Noise keeps it from learning clauses by heart.
            hidden = hidden + self.config.noise * hidden.detach().std() * torch.randn_like(hidden)
        for block in self.blocks:
            hidden = block(hidden, present)
        hidden = self.norm(hidden)
        weights = self.pools(hidden).masked_fill(~present[..., None], -1e4).softmax(dim=1)  # (B, N, fields)
        logits = tuple(
            field(pooled) for field, pooled in zip(self.fields, (weights.mT @ hidden).unbind(1), strict=True)
        )
        if target is None:
            return ReaderOutput(logits=logits)
        losses = [
            nn.functional.cross_entropy(scores.float(), labels, label_smoothing=SMOOTHING)
            for scores, labels in zip(logits, target.T, strict=True)
        ]
        return ReaderOutput(loss=torch.stack(losses).sum(), logits=logits)
