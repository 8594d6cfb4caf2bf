"""What every model shares: PyTorch's own initialisation, strict loading and bundled names."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers import initialization as init
from transformers.utils import logging

from shapewalk_hf.errors import one_line, unknown
from shapewalk_hf.storage import ASSETS, FORMAT_VERSION, PathLike

BUNDLED = ASSETS / "models"


def locate(name: PathLike) -> str:
    """A bundled name as its folder; a folder or a Hub id as it is."""
    bundled = sorted(path.name for path in BUNDLED.glob("shapewalk-*"))
    if str(name) in bundled:
        return str(BUNDLED / name)
    if Path(name).is_dir():
        if not (Path(name) / "config.json").is_file():
            raise FileNotFoundError(f"Cannot load {name}: the folder has no config.json. Give one that training wrote.")
    elif str(name).count("/") != 1 or Path(name).is_absolute() or Path(name).parent.is_dir():
        raise ValueError(f"{unknown('model', str(name), bundled)} A folder or a Hub id such as 'org/name' also works.")
    return str(name)


def model_type(name: PathLike, **options: Any) -> str | None:
    """As its config gives it."""
    found: str | None = PreTrainedConfig.get_config_dict(locate(name), **options)[0].get("model_type")
    return found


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


class ShapeWalkModel(PreTrainedModel):
    @classmethod
    def from_pretrained(cls, name: PathLike, *args: Any, **options: Any) -> Self:
        """Loads every weight or fails. Weights stored in half precision are widened unless `dtype` says otherwise."""
        options = {"dtype": torch.float32, **options, "output_loading_info": True, "use_safetensors": True}
        try:
            model, report = super().from_pretrained(locate(name), *args, **options)
        except (SafetensorError, RuntimeError) as error:
            raise ValueError(
                f"Cannot load {name}: its model.safetensors is damaged or of another size ({one_line(error)})."
            ) from error
        if model.config.format_version > FORMAT_VERSION:
            raise ValueError(
                f"Cannot load {name}: it has format version {model.config.format_version}. Upgrade shapewalk_hf."
            )
        if faults := sorted({*report["missing_keys"], *report["unexpected_keys"]}):
            raise ValueError(f"Cannot load {name} as a {cls.__name__}: its model.safetensors differs in {faults[0]}.")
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
