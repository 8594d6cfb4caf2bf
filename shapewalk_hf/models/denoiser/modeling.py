from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import torch
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from diffusers.models.embeddings import get_timestep_embedding
from diffusers.utils import SAFETENSORS_WEIGHTS_NAME, BaseOutput
from torch import Tensor, nn

from shapewalk_hf.models.attention import Attention, FeedForward, fourier_features, nearness_bias
from shapewalk_hf.models.conditioning import Standardiser
from shapewalk_hf.models.denoiser.scheduling import input_scale, sigma_of
from shapewalk_hf.models.publishing import Publishable, helpers_in
from shapewalk_hf.models.stored import WHOLE, load_whole, locate
from shapewalk_hf.models.text import BERT
from shapewalk_hf.storage import FORMAT_VERSION, PathLike

NOISE_FEATURES, OCTAVES = 256, 4
LARGE_CHANGE = 5.0  # That of a token which a new part takes over, in units of the usual change.


@dataclass
class DenoiserOutput(BaseOutput):
    sample: Tensor


class AdaptiveNorm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, 2 * width)

    def forward(self, tokens: Tensor, condition: Tensor) -> Tensor:
        scale, shift = self.linear(condition)[:, None].chunk(2, dim=-1)
        return torch.addcmul(shift, nn.functional.layer_norm(tokens, tokens.shape[-1:]), 1 + scale)


class Block(nn.Module):
    def __init__(self, width: int, heads: int, expansion: int) -> None:
        super().__init__()
        self.norm1, self.norm2, self.norm3 = (AdaptiveNorm(width) for _ in range(3))
        self.attn1, self.attn2, self.feed = (
            Attention(width, heads),
            Attention(width, heads),
            FeedForward(width, expansion),
        )

    def forward(self, tokens: Tensor, condition: Tensor, text: Tensor, padding: Tensor, near: Tensor | None) -> Tensor:
        tokens = tokens + self.attn1(self.norm1(tokens, condition), bias=near)
        tokens = tokens + self.attn2(self.norm2(tokens, condition), text, padding)
        return tokens + self.feed(self.norm3(tokens, condition))


class SetDenoiser(Publishable, ModelMixin, ConfigMixin):
    """A transformer over the noised target joined with the source, token by token. The defaults are the paper's.

    Args:
        token_size: Channels of a latent token.
        width, depth, heads, expansion: Of the blocks.
        category: What it was trained on.
        text_encoder, reading, text_size: As for the latent editors. Each passage is one token of context.
        modulated: Ours. The text also joins the noise level in scaling and shifting every block.
        local: The autoencoder's tokens start with their anchors, so attention can favour what is near.
        change_scales: Ours. If given, the two sets are aligned, and a sample is the change in these units.
    """

    _supports_gradient_checkpointing = True

    @register_to_config
    def __init__(
        self,
        token_size: int = 8,
        width: int = 512,
        depth: int = 24,
        heads: int = 8,
        expansion: int = 4,
        category: str = "chair",
        text_encoder: str = BERT,
        reading: str = "pooled",
        text_size: int = 768,
        modulated: bool = False,
        local: bool = False,
        change_scales: Sequence[float] | None = None,
        format_version: int = FORMAT_VERSION,
    ) -> None:
        super().__init__()
        self.gradient_checkpointing = False
        inputs = token_size + (1 + self.aligned) * (token_size + 6 * OCTAVES * local)
        self.proj_in = nn.Linear(inputs, width, bias=False)
        self.map_layer0, self.map_layer1 = nn.Linear(NOISE_FEATURES, width), nn.Linear(width, width)
        self.text: nn.Module = nn.Linear(text_size, width)
        if modulated:
            layers = nn.Linear(text_size, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
            self.text = nn.Sequential(Standardiser(text_size), *layers)
        if local:
            self.proj_in = nn.Sequential(self.proj_in, nn.GELU(), nn.Linear(width, width))  # type: ignore[assignment]
        self.blocks = nn.ModuleList(Block(width, heads, expansion) for _ in range(depth))
        self.norm, self.proj_out = (
            nn.LayerNorm(width),
            nn.Linear(width, token_size * (1 + 2 * self.aligned), bias=False),
        )
        nn.init.zeros_(self.proj_out.weight)

    @classmethod
    def from_pretrained(cls, name: PathLike, **options: Any) -> Self:
        """Loads every weight or fails."""
        folder = locate(name, options)
        load = partial(super().from_pretrained, folder, **options | WHOLE | {"low_cpu_mem_usage": False})
        model: Self = load_whole(folder, cls.__name__, SAFETENSORS_WEIGHTS_NAME, load)
        model.register_to_config(**helpers_in(folder, model.config), _name_or_path="")
        model.origin = folder.absolute()
        return model

    @property
    def aligned(self) -> bool:
        return self.config.change_scales is not None

    def adapt(self, texts: Tensor) -> None:
        """Before training, take the scale of the text features from a sample of them."""
        for module in self.text.modules():
            if isinstance(module, Standardiser):
                module.fit(texts)

    def sample_of(self, target: Tensor, source: Tensor) -> Tensor:
        """What is noised and denoised, for (B, M, C) latents."""
        return (target - source) / source.new_tensor(self.config.change_scales) if self.aligned else target

    def latent_of(self, sample: Tensor, source: Tensor) -> Tensor:
        return source + sample * source.new_tensor(self.config.change_scales) if self.aligned else sample

    def forward(
        self,
        sample: Tensor,
        timestep: Tensor,
        source: Tensor,
        encoder_hidden_states: Tensor,
        attention_mask: Tensor | None = None,
    ) -> DenoiserOutput:
        """EDM's raw output, for a (B, M, C) sample that the scheduler has scaled, and (B, L, T) text features.

        A row of `attention_mask` that is all false stands for no instruction.
        """
        timestep = timestep.float().expand(len(sample))
        sigma = sigma_of(timestep)[:, None, None]
        sets = [source if self.aligned else source * input_scale(sigma)]
        if self.aligned:  # Where the tokens seem to be going, so that those of a new part can find each other.
            sets.append(self.latent_of(sample / input_scale(sigma) / (1 + (sigma / LARGE_CHANGE) ** 2), source))
        joined = [sample.asinh() if self.aligned else sample, *sets]
        places = [each[..., :3] for each in (source, *sets[1:]) if self.config.local]
        joined += [fourier_features(each, OCTAVES)[..., :-3] for each in places]
        tokens = self.proj_in(torch.cat(joined, dim=-1).to(self.dtype))

        text = self.text(encoder_hidden_states.to(self.dtype))
        present = text.new_ones(text.shape[:2]) if attention_mask is None else attention_mask.to(text.dtype)
        text, padding = text * present[..., None], (1e4 * (present - 1))[:, None, None]
        level = get_timestep_embedding(timestep, NOISE_FEATURES, flip_sin_to_cos=True, downscale_freq_shift=0)
        condition = self.map_layer1(nn.functional.silu(self.map_layer0(level.to(self.dtype))))
        condition = nn.functional.silu(condition + text.sum(dim=1) if self.config.modulated else condition)
        near = _nearness(places[0], places[-1], self.config.heads).to(tokens.dtype) if places else None

        for block in self.blocks:
            if self.gradient_checkpointing and torch.is_grad_enabled():
                tokens = self._gradient_checkpointing_func(block, tokens, condition, text, padding, near)
            else:
                tokens = block(tokens, condition, text, padding, near)
        output = self.proj_out(self.norm(tokens)).float()
        return DenoiserOutput(sample=_shrunk(sample, sigma, *output.chunk(3, dim=-1)) if self.aligned else output)


def _nearness(before: Tensor, after: Tensor, heads: int) -> Tensor:
    """Every other head goes by where tokens are going. In the widest of those, mirror images count as near."""
    mirrored = torch.cat([after[..., :1].abs(), after[..., 1:]], dim=-1)
    return nearness_bias(
        torch.stack([mirrored if head == 1 else (before, after)[head % 2] for head in range(heads)], 1)
    )


def _shrunk(scaled: Tensor, sigma: Tensor, mean: Tensor, log_spread: Tensor, nudge: Tensor) -> Tensor:
    """The output that denoises each number as if it were drawn about this mean, with this spread, and then nudges it.

    Most tokens do not change at all. A spread near zero says so exactly, at every noise level.
    """
    sample, trust = scaled / input_scale(sigma), torch.sigmoid(2 * (sigma.log() - log_spread))
    clean = torch.lerp(sample, mean, trust) + (1 - trust) * nudge * sigma * input_scale(sigma / LARGE_CHANGE)
    return (clean - scaled * input_scale(sigma)) / (sigma * input_scale(sigma))
