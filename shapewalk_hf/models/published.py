"""Reading other people's checkpoints, without running any code that is in them."""

import argparse
import pickle
import re
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from shapewalk_hf.errors import one_line
from shapewalk_hf.storage import PathLike


def read_weights(path: PathLike) -> dict[str, Tensor]:
    """Of a PyTorch or safetensors file: the tensors by name, which may stand under "model"."""
    if not Path(path).is_file():
        raise FileNotFoundError(f"Cannot convert {path}: there is no such file.")
    try:
        with torch.serialization.safe_globals([argparse.Namespace]):  # A run's options: plain values, and no code.
            content = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, SafetensorError, RuntimeError, EOFError, OSError, LookupError) as error:
        raise ValueError(f"Cannot convert {path}: it is damaged, or holds objects besides weights.") from error
    weights = content.get("model", content) if isinstance(content, dict) else None
    if not isinstance(weights, dict) or not all(isinstance(value, Tensor) for value in weights.values()):
        raise ValueError(f"Cannot convert {path}: it holds no named weights.")
    return {str(name).removeprefix("module."): value for name, value in weights.items()}


def renamed(weights: Mapping[str, Tensor], names: Mapping[str, str]) -> dict[str, Tensor]:
    """With each pattern replaced in turn, where it is whole parts of a dotted name."""
    for old, new in names.items():
        weights = {re.sub(rf"(?<![^.]){old}(?=\.)", new, name): value for name, value in weights.items()}
    return dict(weights)


def filled[Network: nn.Module](model: Network, weights: dict[str, Tensor], path: PathLike) -> Network:
    """With every weight, or an error."""
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise ValueError(f"Cannot convert {path}: {one_line(error)}") from error
    return model.eval()
