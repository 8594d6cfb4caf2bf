"""How the latent editor and the edit classifier take in an instruction."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig
from transformers import initialization as init

from shapewalk_hf.errors import unknown
from shapewalk_hf.models.base import ShapeWalkModel
from shapewalk_hf.models.text import BERT, READINGS
from shapewalk_hf.storage import FORMAT_VERSION


class InstructedConfig(PreTrainedConfig):
    """
    Attributes:
        category: What it was trained on.
        text_encoder: The frozen text model, by Hub id or folder.
        reading: "pooled" is the paper's: that model's pooled output for the whole sentence. "tokens" is, for each
            clause, the mean of its word pieces as they enter the model and as they leave.
        text_size: The width of those features.
        modulated_blocks: How many residual blocks the text modulates. With none, it is the paper's kind of network.
        modulated_width: Of the stream through those blocks.
        condition_width: Of the text's embedding for them.
    """

    category: str = "chair"
    text_encoder: str = BERT
    reading: str = "pooled"
    text_size: int = 768
    modulated_blocks: int = 0
    modulated_width: int = 256
    condition_width: int = 256
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.reading not in READINGS:
            raise unknown("reading", self.reading, READINGS)
        super().__post_init__(**kwargs)


class Standardiser(nn.Module):
    """A fixed shift and scale for each feature."""

    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def fit(self, features: Tensor) -> None:
        spread, mean = torch.std_mean(features.float(), dim=0, correction=0)
        self.mean.copy_(mean)
        self.spread.copy_(spread + 0.05 * spread.mean() + 1e-4)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.spread


class ModulatedBlock(nn.Module):
    def __init__(self, width: int, condition_width: int) -> None:
        super().__init__()
        self.modulation = nn.Linear(condition_width, 2 * width)
        self.layers = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, stream: Tensor, condition: Tensor) -> Tensor:
        scale, shift = self.modulation(condition).chunk(2, dim=1)
        return stream + self.layers(nn.functional.layer_norm(stream, stream.shape[1:]) * (1 + scale) + shift)


class ModulatedNetwork(nn.Module):
    """From a latent to a vector in its space. The text scales and shifts the input of every block."""

    def __init__(self, size: int, config: InstructedConfig) -> None:
        super().__init__()
        width, condition = config.modulated_width, config.condition_width
        self.text_scale, self.latent_scale = Standardiser(config.text_size), Standardiser(size)
        self.clause = nn.Sequential(nn.Linear(config.text_size, condition), nn.GELU(), nn.Linear(condition, condition))
        self.first, self.last = nn.Linear(size, width), nn.Linear(width, size)
        self.blocks = nn.ModuleList(ModulatedBlock(width, condition) for _ in range(config.modulated_blocks))

    def forward(self, latent: Tensor, condition: Tensor) -> Tensor:
        stream = self.first(self.latent_scale(latent))
        for block in self.blocks:
            stream = block(stream, condition)
        return self.last(stream) * self.latent_scale.spread


class InstructedModel(ShapeWalkModel):
    config: InstructedConfig
    modulated: ModulatedNetwork

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, Standardiser):
            init.zeros_(module.mean)
            init.ones_(module.spread)

    def adapt(self, latents: Tensor, texts: Tensor) -> None:
        """Before training, take the scale of the inputs from a sample of them."""
        if self.config.modulated_blocks:
            self.modulated.latent_scale.fit(latents)
            self.modulated.text_scale.fit(texts)

    def condition(self, text: Tensor, passages: Tensor | None) -> Tensor:
        """(B, C) from the features of all passages. Instruction b has `passages[b]` of them, or else one.

        A sum over clauses, so an edit of several parameters needs no examples of its own.
        """
        if self.config.modulated_blocks:
            text = self.modulated.clause(self.modulated.text_scale(text))
        return summed(text, passages)


def summed(rows: Tensor, counts: Tensor | None) -> Tensor:
    """Of each run of so many rows."""
    if counts is None or bool((counts == 1).all()):
        return rows
    owners = torch.arange(len(counts), device=rows.device).repeat_interleave(counts)
    return rows.new_zeros(len(counts), rows.shape[1]).index_add(0, owners, rows)
