"""Opening a model that stands inside or behind another."""

from transformers import AutoModel

from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.base import locate, quietly
from shapewalk_hf.storage import PathLike


def load_autoencoder(name: PathLike) -> Autoencoder:
    """A trained autoencoder, or the one inside an editor."""
    with quietly():
        model = AutoModel.from_pretrained(locate(name))
    found = getattr(model, "autoencoder", model)
    if not isinstance(found, Autoencoder):
        raise ValueError(f"Cannot use {name} as an autoencoder: it is a {type(model).__name__}. Try 'shapewalk-mlp'.")
    return found.eval()
