"""Features of instructions from a frozen text model."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from shapewalk_hf.errors import one_line
from shapewalk_hf.language.clauses import passages
from shapewalk_hf.models.base import quietly

BERT = "google-bert/bert-base-uncased"
READINGS = ("pooled", "tokens")
BATCH = 128
MOST_REMEMBERED = 20_000


def encoder_name(name: str) -> str:
    """As a config keeps it: a folder must be found again from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def passages_of(instruction: str, reading: str) -> list[str]:
    return passages(instruction, by_clause=reading == "tokens")


def padded(features: Tensor, passages: Tensor) -> tuple[Tensor, Tensor]:
    """Each instruction's passages as a row of (B, L, T) features, and (B, L) which of those are present."""
    present = torch.arange(int(passages.max()), device=passages.device) < passages[:, None]
    return torch.nn.utils.rnn.pad_sequence(list(features.split(passages.tolist())), batch_first=True), present


class TextEncoder:
    """A BERT-like model, by Hub id or folder. Texts of like length should stand together, to save padding."""

    def __init__(self, name: str, device: torch.device | str = "cpu") -> None:
        try:
            with quietly():
                self.network, self.tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
        except OSError as error:
            raise OSError(
                f"Cannot load the text model {name}. If it is on the Hub, go online once, or copy its cache here. "
                f"{one_line(error)}"
            ) from error
        self.network.to(device).eval()
        self._remembered: dict[tuple[str, str], Tensor] = {}

    def features(self, texts: Sequence[str], reading: str) -> Tensor:
        """A row for each text, on the CPU."""
        if reading == "pooled":
            return torch.cat([output.pooler_output.float().cpu() for output, _ in self._outputs(texts)])
        return torch.stack([tokens.mean(dim=0) for tokens in self.tokens(texts).split(self.lengths(texts))])

    def read(self, instructions: Sequence[str], reading: str) -> tuple[Tensor, Tensor]:
        """The features of all their passages, and how many each has. Passages that it has met are not encoded again."""
        parts = [passages_of(instruction, reading) for instruction in instructions]
        wanted = [text for part in parts for text in part]
        known = self._remembered if len(self._remembered) < MOST_REMEMBERED else {}
        if new := sorted({text for text in wanted if (reading, text) not in known}, key=lambda text: (len(text), text)):
            known.update(zip(((reading, text) for text in new), self.features(new, reading), strict=True))
        self._remembered = known
        features = torch.stack([known[reading, text] for text in wanted])
        return features.to(self.network.device), torch.tensor(list(map(len, parts)), device=self.network.device)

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


@cache
def shared_encoder(name: str, device: torch.device) -> TextEncoder:
    """One copy for all the models that use it."""
    return TextEncoder(name, device)
