"""Features of instructions from a frozen text model."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from shapewalk_hf.models.base import quietly

BATCH = 128


class TextEncoder:
    """The pooled output of a BERT-like model, by Hub id or folder."""

    def __init__(self, name: str, device: torch.device | str = "cpu") -> None:
        with quietly():
            self.tokenizer, self.network = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        self.network.to(device).eval()

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """(N, T) features on the CPU. Texts of like length should stand together, to save padding."""
        features = []
        for start in range(0, len(texts), BATCH):
            tokens = self.tokenizer(
                list(texts[start : start + BATCH]), padding=True, truncation=True, return_tensors="pt"
            )
            features.append(self.network(**tokens.to(self.network.device)).pooler_output.float().cpu())
        return torch.cat(features)
