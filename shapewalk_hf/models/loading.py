"""Opening a model without knowing its class."""

from typing import Any

from transformers import AutoModel

from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.stored import PIPELINE_INDEX, locate, model_type
from shapewalk_hf.storage import PathLike


def load_model(name: PathLike, **options: Any) -> Any:
    """Of any class that is registered with `AutoModel`."""
    folder = locate(name, options)
    model_type(folder)  # A damaged config is named.
    with quietly():
        return AutoModel.from_pretrained(folder, **options)


def load_autoencoder(name: PathLike) -> Autoencoder:
    """A trained autoencoder, or the one inside an editor."""
    folder = locate(name)
    model = load_model(folder / "autoencoder" if (folder / PIPELINE_INDEX).is_file() else folder)
    found = getattr(model, "autoencoder", model)
    if not isinstance(found, Autoencoder):
        raise ValueError(f"Cannot use {name} as an autoencoder: it is a {type(model).__name__}. Try 'shapewalk-mlp'.")
    return found.eval()
