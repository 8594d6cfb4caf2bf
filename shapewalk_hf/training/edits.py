"""Edits as cached latents and text features: what every latent editor and the edit classifier train on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor

from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.evaluation.tables import EditTable
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.language.clauses import clauses
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.text import BERT, passages_of, shared_encoder
from shapewalk_hf.training.chain_data import ChainSet, load_chains
from shapewalk_hf.training.features import shape_latents, table_latents, text_features
from shapewalk_hf.training.loop import Batch

RULE_BASED_SHARE = 0.4  # Of the instructions drawn; the rest are any of the edit's.


class Wordings(NamedTuple):
    """`passages[e, k]` lists those of edit e's instruction k, padded with -1. It has `counts[e]` instructions."""

    passages: Ints
    counts: Ints


@dataclass(frozen=True)
class Edits:
    """Edit e leads from `latents[sources[e]]` to `latents[targets[e]]`. `texts` has a row for each passage."""

    category: str
    latents: Tensor
    sources: Ints
    targets: Ints
    texts: Tensor
    wordings: Wordings

    def __len__(self) -> int:
        return len(self.sources)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        """(B, D) `latent` and `target`, the `text` features of all passages, and how many `passages` each edit has."""
        chosen = rng.integers(self.wordings.counts[indices]) * (rng.random(len(indices)) > RULE_BASED_SHARE)
        rows = torch.from_numpy(self.wordings.passages[indices, chosen])
        return {
            "latent": self.latents[self.sources[indices]],
            "text": self.texts.index_select(0, rows[rows >= 0]).float(),
            "passages": (rows >= 0).sum(dim=1),
            "target": self.latents[self.targets[indices]],
        }


def load_edits(
    accelerator: Accelerator,
    autoencoder: Autoencoder,
    dataset: str | EditTable = NAME,
    *,
    category: str = "chair",
    num_chains: Mapping[str, int] = {"realistic": DEFAULT_CHAINS},
    text_encoder: str = BERT,
    reading: str = "pooled",
) -> tuple[Edits, Edits]:
    """The train and validation edits. What is not yet cached is computed by all processes.

    Args:
        dataset: The built-in chains, a folder or Hub id of exported ones, or a table.
        num_chains: Of each built-in config, over all its splits.
        reading: "pooled" gives one row of features for each instruction, and "tokens" one for each clause.
    """
    autoencoder.to(accelerator.device).eval()
    with accelerator.local_main_process_first():
        encoder = shared_encoder(text_encoder, accelerator.device)
        splits: Sequence[ChainSet] = (
            () if isinstance(dataset, EditTable) else load_chains(dataset, category, num_chains)
        )
    if isinstance(dataset, EditTable):
        tables = [dataset.split(name).with_targets() for name in ("train", "validation")]
        instructions = [[[row.instruction] for row in table.rows] for table in tables]
        steps = [table_latents(accelerator, table, autoencoder) for table in tables]
    else:
        category, instructions = splits[0].category, [affordable(chains.instructions, reading) for chains in splits]
        steps = [(shape_latents(accelerator, each, autoencoder), each.sources, each.sources + 1) for each in splits]
    distinct, wordings = index_wordings(instructions, reading)
    texts = text_features(accelerator, distinct, encoder, reading)
    train, validation = (Edits(category, *step, texts, found) for step, found in zip(steps, wordings, strict=True))
    return train, validation


def affordable(instructions: list[list[str]], reading: str) -> list[list[str]]:
    """Sentences of several clauses hardly ever repeat. If each is encoded whole, only the rule-based one is kept."""
    if reading == "tokens":
        return instructions
    simple = {text: len(clauses(text)) == 1 for text in {texts[0] for texts in instructions}}
    return [texts if simple[texts[0]] else texts[:1] for texts in instructions]


def index_wordings(splits: Sequence[list[list[str]]], reading: str) -> tuple[list[str], list[Wordings]]:
    """Every distinct passage, shortest first, and where each split's instructions stand among them."""
    parts = {
        text: passages_of(text, reading) for text in {text for edits in splits for texts in edits for text in texts}
    }
    distinct = sorted(
        {part for found in parts.values() for part in found}, key=lambda part: (part.count(" "), len(part), part)
    )
    rows, longest = {part: row for row, part in enumerate(distinct)}, max(map(len, parts.values()))
    padded = np.array([[rows[part] for part in found] + [-1] * (longest - len(found)) for found in parts.values()])
    places, wordings = {text: place for place, text in enumerate(parts)}, []
    for edits in splits:
        counts = np.array([len(texts) for texts in edits])
        table = np.full((len(counts), counts.max(), longest), -1, np.int32)
        table[np.arange(counts.max()) < counts[:, None]] = padded[[places[text] for texts in edits for text in texts]]
        wordings.append(Wordings(table, counts))
    return distinct, wordings
