"""Single edits of the test splits, as latents."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import gather_object
from torch import Tensor

from shapewalk_hf.data.chains import Chains
from shapewalk_hf.data.sampled_columns import ChainPoints
from shapewalk_hf.data.splits import CHAIN_SPLITS
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.scoring import POINTS
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.models.autoencoder import Autoencoder


class SingleEdit(NamedTuple):
    source: Tensor
    target: Tensor
    instruction: str
    edit: Edit


@lru_cache(maxsize=1)
def single_edits(
    autoencoder: Autoencoder, config: str, category: str, num_chains: int, points: int = POINTS
) -> list[SingleEdit]:
    """Of the first test chains, with their rule-based instructions. Every shape is sampled afresh."""
    chains, state, found = Chains(config, category), this_process(), []
    for index in range(state.process_index, num_chains, state.num_processes):
        row = chains[index * len(CHAIN_SPLITS) + CHAIN_SPLITS.index("test")]
        clouds = list(
            ChainPoints(list(map(chains.program.build, row["params"])), points, np.random.default_rng(index)).points
        )
        latents = autoencoder.chain_latents(clouds)
        found.append((index, latents.cpu().numpy(), row["params"], [texts[0] for texts in row["instructions"]]))
    return [
        SingleEdit(*pair, text, Edit.between(chains.program, *vectors))
        for _, latents, params, texts in sorted(gather_object(found), key=lambda chain: chain[0])
        for pair, text, vectors in zip(pairwise(torch.from_numpy(latents)), texts, pairwise(params), strict=True)
    ]
