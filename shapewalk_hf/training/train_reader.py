"""Train the reader of `shapewalk-program` on cached token features of a frozen sentence encoder."""

import random
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.errors import run_script
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models import Reader, ReaderConfig
from shapewalk_hf.models.text import TextEncoder, encoder_name
from shapewalk_hf.training.features import token_features
from shapewalk_hf.training.loop import Batch
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser
from shapewalk_hf.understanding.corpus import Grammar, as_read, written_clauses
from shapewalk_hf.understanding.fragments import fragments
from shapewalk_hf.understanding.frames import FIELDS, Frame
from shapewalk_hf.understanding.spelling import tidied

WRITTEN_REPEATS = 2
VALIDATION_ONE_IN = 40

PRESETS = {
    "tiny": Preset({"width": 24, "layers": 1}, Schedule(20, 16, 3e-3, checks=2, validation_size=32), {"clauses": 200}),
    "compact": Preset({}, Schedule(9000, 96, 1.5e-3, weight_decay=0.1, checks=9), {"clauses": 170_000}),
    "large": Preset({"width": 384, "layers": 3}, Schedule(60_000, 128, 5e-4, weight_decay=0.1), {"clauses": 600_000}),
}


@dataclass(frozen=True)
class Clauses:
    """Clause c has `tokens[starts[c]:starts[c + 1]]`. `chosen` lists those of a split, some more than once."""

    tokens: Tensor
    starts: Ints
    labels: Tensor
    chosen: Ints

    def __len__(self) -> int:
        return len(self.chosen)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        clauses = self.chosen[indices]
        if len(self.chosen) > 10 * len(indices):  # Clauses stand in order of length, so near ones need little padding.
            clauses = self.chosen[(indices[0] + rng.integers(len(self) // 12, size=len(indices))) % len(self)]
        lengths = np.diff(self.starts)[clauses, None]
        places = np.arange(lengths.max())
        rows = self.starts[clauses, None] + np.minimum(places, lengths - 1)
        return {
            "tokens": self.tokens[rows].float(),
            "present": torch.from_numpy(places < lengths),
            "target": self.labels[clauses],
        }


def excluded(paths: list[Path]) -> set[str]:
    """Every cell of some tab-separated files, and each of its clauses."""
    cells = [cell for path in paths for cell in re.split(r"[\t\n]", path.read_text(encoding="utf-8"))]
    return {as_read(text) for cell in cells for text in (cell, *(part.text for part in fragments(tidied(cell))))}


def main() -> None:
    parser = options_parser(__doc__, PRESETS, "outputs/reader", on_chains=False, of_category=False)
    parser.add_argument("--text_encoder", default=ReaderConfig().text_encoder, help="a Hub id or a folder")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="files of test sentences to keep out")
    options = parser.parse_args()
    run, preset = Run(options), PRESETS[options.preset]

    count, unwanted = preset.amounts["clauses"], excluded(options.exclude)
    written = dict(list(written_clauses().items())[:count])
    corpus: dict[str, Frame] = dict(Grammar(random.Random(0)).clauses(count)) | written
    texts = sorted(corpus.keys() - unwanted - {""}, key=lambda text: (text.count(" "), zlib.crc32(text.encode()), text))
    with run.accelerator.local_main_process_first():
        encoder = TextEncoder(options.text_encoder, run.accelerator.device)
    tokens, starts = token_features(run.accelerator, texts, encoder)

    numbers = [{name: number for number, name in enumerate(field)} for field in FIELDS]
    labels = torch.tensor([[field[name] for field, name in zip(numbers, corpus[text], strict=True)] for text in texts])
    held = np.array([zlib.crc32(text.encode()) % VALIDATION_ONE_IN == 0 for text in texts])
    repeats = np.array([WRITTEN_REPEATS if text in written else 1 for text in texts])
    words = Counter(word for text in texts for word in re.findall(r"[a-z]{2,}", text))
    config = ReaderConfig(
        text_encoder=encoder_name(options.text_encoder),
        text_size=tokens.shape[1],
        labels=[" ".join(field) for field in FIELDS],
        vocabulary=" ".join(word for word, _ in words.most_common()),
        **preset.config,
    )
    every = np.arange(len(texts))
    examples, validation = (
        Clauses(tokens, starts, labels, chosen) for chosen in (every.repeat(repeats * ~held), every[held])
    )
    run.train(Reader(config), examples, validation, preset.schedule)


if __name__ == "__main__":
    run_script(main)
