"""Edits as pairs of cached latent sets: what the denoiser trains on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.models import VecSetAutoencoder
from shapewalk_hf.models.text import shared_encoder
from shapewalk_hf.training.alignment import AnchoredStretches
from shapewalk_hf.training.chain_data import ChainSet, load_chains
from shapewalk_hf.training.edits import Edits, affordable, index_wordings
from shapewalk_hf.training.features import cached_features, identity, text_features

STRETCHES_A_SHARD, GPU_BATCH = 200, 128
LEAD_INS = (0, 0, 0, 1, 2, 5)  # Edits before a chosen one, so that anchors are also met as a chain leaves them.
CHOICE_WEIGHT = 4.0  # Of an edit that adds, removes or replaces something, against one that resizes.
NEW_PART, NEW_PART_REPEATS = 9, 4  # A part with so many parameters is the hardest to learn, so it is met more often.
VALIDATION_SHARE = 0.02


@dataclass(frozen=True)
class SetFeatures:
    """
    Attributes:
        aligned: Encode each target at the anchors that correspond to its source's.
        stretches: How many short stretches of chains to encode, favouring rare edits. With none, every chain whole.
        workers: Processes that build and sample the shapes.
    """

    autoencoder: VecSetAutoencoder
    aligned: bool
    stretches: int | None = None
    workers: int = 0

    def load(
        self,
        accelerator: Accelerator,
        dataset: str,
        category: str,
        num_chains: Mapping[str, int],
        text_encoder: str,
        reading: str,
    ) -> tuple[Edits, Edits]:
        """The train and validation edits. What is not yet cached is computed by all processes."""
        self.autoencoder.to(accelerator.device).eval()
        with accelerator.local_main_process_first():
            encoder, splits = (
                shared_encoder(text_encoder, accelerator.device),
                load_chains(dataset, category, num_chains),
            )
        spans = [self._spans(chains, share) for chains, share in zip(splits, (1, VALIDATION_SHARE), strict=True)]
        sources, instructions = [], []
        for chains, some in zip(splits, spans, strict=True):
            shapes = np.concatenate([np.arange(*span) for span in some])
            starts = np.delete(np.arange(len(shapes)), np.diff(some).cumsum() - 1)
            new_part = self.aligned & (_brought(chains, shapes[starts]) >= NEW_PART)
            sources.append(starts.repeat(np.where(new_part, NEW_PART_REPEATS, 1)))
            edits = np.searchsorted(chains.sources, shapes[sources[-1]])
            instructions.append(affordable([chains.instructions[edit] for edit in edits], reading))
        latents = [self._latents(accelerator, chains, some) for chains, some in zip(splits, spans, strict=True)]
        distinct, wordings = index_wordings(instructions, reading)
        texts = text_features(accelerator, distinct, encoder, reading)
        train, validation = (
            Edits(splits[0].category, sets, starts, starts + 1, texts, said)
            for sets, starts, said in zip(latents, sources, wordings, strict=True)
        )
        return train, validation

    def _spans(self, chains: ChainSet, share: float) -> Ints:
        """(stretches, 2): the first shape of each, and the one after its last."""
        if self.stretches is None:
            return np.stack([chains.starts[:-1], chains.starts[1:]], axis=1)
        rng, count = np.random.default_rng(0), min(max(int(share * self.stretches), 8), len(chains.sources))
        chosen = rng.choice(chains.sources, count, replace=False, p=_chances(chains))
        chain_starts = chains.starts[np.searchsorted(chains.starts, chosen, side="right") - 1]
        return np.stack([np.maximum(chosen - rng.choice(LEAD_INS, count), chain_starts), chosen + 2], axis=1)

    def _latents(self, accelerator: Accelerator, chains: ChainSet, spans: Ints) -> Tensor:
        shards = [
            [chains.vectors[slice(*span)] for span in spans[start : start + STRETCHES_A_SHARD]]
            for start in range(0, len(spans), STRETCHES_A_SHARD)
        ]

        made_by = fingerprint(identity(self.autoencoder), self.aligned, accelerator.mixed_precision)
        keys = [
            fingerprint("sets", made_by, chains.program.fingerprint, index, *(vectors.tobytes() for vectors in shard))
            for index, shard in enumerate(shards)
        ]
        inputs = AnchoredStretches(shards, chains.category, self.autoencoder.config, self.aligned)
        with accelerator.autocast():
            return cached_features(accelerator, "Encoding shapes", keys, self._encoded, inputs, self.workers)

    @torch.no_grad()
    def _encoded(self, shard: Sequence[Tensor]) -> Tensor:
        """Shapes with equally many points go through together."""
        (points, counts, anchors), device = shard, self.autoencoder.device
        clouds, anchors = points.to(device).split(counts.tolist()), anchors.to(device)
        latents: dict[int, Tensor] = {}
        for count in counts.unique():
            for rows in (counts == count).nonzero()[:, 0].split(1 if device.type == "cpu" else GPU_BATCH):
                inputs = (torch.stack([each[row] for row in rows.tolist()]) for each in (clouds, anchors))
                latents.update(zip(rows.tolist(), self.autoencoder.encode(*inputs), strict=True))
        return torch.stack([latents[row] for row in range(len(counts))]).half()


def _chances(chains: ChainSet) -> Floats:
    """Of each edit being chosen, by the rarest parameter that it changes, and how many it brings into being."""
    changed, program = chains.vectors[chains.sources] != chains.vectors[chains.sources + 1], chains.program
    weights = np.where(program.continuous, 1.0, CHOICE_WEIGHT) / (changed.sum(axis=0) + 1.0) ** 0.25
    chances = (changed * weights.astype(np.float32)).max(axis=1).astype(np.float64)
    chances *= 1 + _brought(chains, chains.sources).clip(max=12) / 3
    return chances / chances.sum()


def _brought(chains: ChainSet, sources: Ints) -> Ints:
    """How many parameters the edit of each of these shapes brings into being."""
    existing = chains.program.existing
    return np.array(
        [(existing(chains.vectors[shape + 1]) > existing(chains.vectors[shape])).sum() for shape in sources]
    )
