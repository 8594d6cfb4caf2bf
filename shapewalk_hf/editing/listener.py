"""The edit classifier with the frozen models that feed it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from shapewalk_hf.models import EditClassifier
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.text import shared_encoder
from shapewalk_hf.storage import PathLike


class Listener:
    def __init__(self, name: PathLike, device: torch.device | str = "cpu") -> None:
        with quietly():
            self.model = EditClassifier.from_pretrained(name).to(device).eval()
        config = self.model.config
        self.autoencoder = load_autoencoder(config.autoencoder).to(device)
        if self.autoencoder.fingerprint != config.autoencoder_hash:
            raise ValueError(f"Cannot use {name}: it was trained on other weights than {config.autoencoder} has now.")

    @torch.no_grad()
    def preference(self, sources: Tensor, targets: Tensor, instructions: Sequence[str]) -> Tensor:
        """(B,) from -1 to 1: the chance that each instruction leads from source to target, less that of the reverse."""
        config, device = self.model.config, self.model.device
        words = shared_encoder(config.text_encoder, device).read(instructions, config.reading)
        sources, targets = sources.to(device), targets.to(device)
        forward, backward = (self.model(*pair, *words).logits for pair in ((sources, targets), (targets, sources)))
        return (forward.sigmoid() - backward.sigmoid()).cpu()
