"""What every model shares: PyTorch's own initialisation, strict loading, and small layers."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import logging

from shapewalk_hf.models.publishing import Publishable, helpers_in
from shapewalk_hf.models.stored import WHOLE, load_whole, locate
from shapewalk_hf.storage import PathLike


@contextmanager
def quietly() -> Iterator[None]:
    """For loading a helper model: no progress bar, and no list of the checkpoint's unused heads."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


class ShapeWalkModel(Publishable, PreTrainedModel):
    @classmethod
    def from_pretrained(cls, name: PathLike, *args: Any, **options: Any) -> Self:
        """Loads every weight or fails. Weights stored in half precision are widened unless `dtype` says otherwise."""
        folder = locate(name, options)
        if options.get("dtype") in (None, "auto"):
            options["dtype"] = torch.float32
        load = partial(super().from_pretrained, folder, *args, **options | WHOLE)
        model: Self = load_whole(folder, cls.config_class.model_type, "model.safetensors", load)
        model.config.update(helpers_in(folder, vars(model.config)))
        model.origin = folder.absolute()
        return model

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            bound = 1 / math.sqrt(module.in_features)
            for weight in module.parameters():
                init.uniform_(weight, -bound, bound)
        else:
            super()._init_weights(module)


class Dropout(nn.Dropout):
    """Cuts four draws from each random number. On a CPU, PyTorch's own takes a fifth of a small network's step."""

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return features
        numbers = features.new_empty(-(-features.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        kept = numbers.view(torch.int16)[: features.numel()].view(features.shape) >= round(2**16 * (self.p - 0.5))
        return features * kept.to(features.dtype).div_(1 - self.p)


def mlp(
    inputs: int, widths: Sequence[int], *, dropout: float = 0.0, norm: bool = True, last_bias: bool = True
) -> nn.Sequential:
    """Linear layers of these widths; each but the last is followed by BatchNorm, ReLU and dropout."""
    layers: list[nn.Module] = []
    for width in widths[:-1]:
        layers += [
            nn.Linear(inputs, width),
            *[nn.BatchNorm1d(width)] * norm,
            nn.ReLU(),
            *[Dropout(dropout)] * (dropout > 0),
        ]
        inputs = width
    return nn.Sequential(*layers, nn.Linear(inputs, widths[-1], bias=last_bias))
