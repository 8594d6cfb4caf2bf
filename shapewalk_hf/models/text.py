"""Features of instructions from a frozen text model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from shapewalk_hf.models.base import quietly

BATCH = 128


def encoder_name(name: str) -> str:
    """As a config keeps it: a folder must be found again from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


class TextEncoder:
    """A BERT-like model, by Hub id or folder. Texts of like length should stand together, to save padding."""

    def __init__(self, name: str, device: torch.device | str = "cpu") -> None:
        with quietly():
            self.tokenizer, self.network = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        self.network.to(device).eval()

    def __call__(self, texts: Sequence[str]) -> Tensor:
        """(N, T) pooled features, on the CPU."""
        return torch.cat([output.pooler_output.float().cpu() for output, _ in self._outputs(texts)])

    def tokens(self, texts: Sequence[str]) -> Tensor:
        """(all their tokens, 2T): each word piece as it enters the model and as it leaves, on the CPU."""
        return torch.cat(
            [
                torch.cat([output.hidden_states[0], output.hidden_states[-1]], dim=2)[present].float().cpu()
                for output, present in self._outputs(texts)
            ]
        )

    def lengths(self, texts: Sequence[str]) -> list[int]:
        """In tokens."""
        return [len(row) for row in self.tokenizer(list(texts), truncation=True).input_ids]

    @torch.no_grad()
    def _outputs(self, texts: Sequence[str]) -> Iterator[tuple[Any, Tensor]]:
        for start in range(0, len(texts), BATCH):
            tokens = self.tokenizer(
                list(texts[start : start + BATCH]), padding=True, truncation=True, return_tensors="pt"
            )
            tokens = tokens.to(self.network.device)
            yield self.network(**tokens, output_hidden_states=True), tokens.attention_mask.bool()
