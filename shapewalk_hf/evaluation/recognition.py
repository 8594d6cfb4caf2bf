"""Single edits of the test splits: whether the classifier recognises them, and how long an editor makes them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import gather_object
from torch import Tensor

from shapewalk_hf.data.chains import CONFIGS, Chains
from shapewalk_hf.data.sampled_columns import ChainPoints
from shapewalk_hf.data.splits import CHAIN_SPLITS
from shapewalk_hf.editing.listener import Listener
from shapewalk_hf.errors import check_whole
from shapewalk_hf.evaluation.chains import CATEGORY
from shapewalk_hf.evaluation.contestants import Mover
from shapewalk_hf.evaluation.markdown import table_of
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.scoring import POINTS
from shapewalk_hf.geometry.arrays import transformed
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.language.intensity import STRONGEST
from shapewalk_hf.models import EditClassifierConfig
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.stored import locate, model_type
from shapewalk_hf.storage import PathLike

TEST_CHAINS = {"realistic": 300, "random": 1000}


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
        latents = autoencoder.latents_of(np.stack(list(map(transformed, clouds, autoencoder.config.frames(clouds)))))
        found.append((index, latents.cpu().numpy(), row["params"], [texts[0] for texts in row["instructions"]]))
    return [
        SingleEdit(*pair, text, Edit.between(chains.program, *vectors))
        for _, latents, params, texts in sorted(gather_object(found), key=lambda chain: chain[0])
        for pair, text, vectors in zip(pairwise(torch.from_numpy(latents)), texts, pairwise(params), strict=True)
    ]


@dataclass
class Recognition:
    """The share of test edits whose source and target are told apart, in each config and for each random parameter."""

    autoencoder_hash: str
    points: int
    accuracy: dict[str, float]
    edits: dict[str, int]
    parameters: dict[str, dict[str, float]]

    def markdown(self) -> str:
        ranked = sorted(self.parameters.items(), key=lambda entry: -entry[1]["accuracy"])
        rows = [[f"**{name}**", f"**{share:.3f}**", str(self.edits[name])] for name, share in self.accuracy.items()]
        rows += [[name, f"{found['accuracy']:.3f}", str(found["edits"])] for name, found in ranked]
        return table_of(["Config, or parameter in random", "Accuracy", "Edits"], rows)


def is_classifier(name: str) -> bool:
    predictions = Path(name).is_dir() and not (Path(name) / "config.json").exists()
    return not predictions and model_type(locate(name)) == EditClassifierConfig.model_type


def evaluate_classifier(
    classifier: PathLike = "shapewalk-classifier", num_chains: int | None = None, points: int | None = None
) -> Recognition:
    """An edit counts as recognised if the true order of its shapes scores higher than the reverse.

    Each shape is sampled with so many `points`: by default, as many as the classifier's config says.
    """
    if num_chains is not None:
        check_whole("num_chains", num_chains, 1)
    listener, right = Listener(classifier, this_process().device), {}
    points = listener.model.config.points if points is None else points
    check_whole("points", points, 1)
    by_parameter = defaultdict[str, list[bool]](list)
    for config in CONFIGS:
        category, count = listener.model.config.category, num_chains or TEST_CHAINS[config]
        sources, targets, texts, edits = zip(
            *single_edits(listener.autoencoder, config, category, count, points), strict=True
        )
        right[config] = (listener.preference(torch.stack(sources), torch.stack(targets), texts) > 0).tolist()
        for edit, recognised in zip(edits, right[config], strict=True) if config == "random" else ():
            by_parameter[edit.changes[0].parameter.name].append(recognised)
    return Recognition(
        listener.autoencoder.fingerprint,
        points,
        {config: float(np.mean(found)) for config, found in right.items()},
        {config: len(found) for config, found in right.items()},
        {name: {"accuracy": float(np.mean(found)), "edits": len(found)} for name, found in by_parameter.items()},
    )


@torch.no_grad()
def magnitude_counts(mover: Mover, judge: Autoencoder, num_chains: int) -> list[list[int]]:
    """Random edits by true intensity, and by predicted length in as many equal bins.

    The paper's bins run from the least length to the greatest. These end at the 99th percentile, so that one
    outlier does not squeeze all the rest into the first.
    """
    sources, _, texts, edits = zip(*single_edits(judge, "random", CATEGORY, num_chains), strict=True)
    latents = torch.stack(sources)
    lengths = (mover.move(latents, texts).cpu() - latents).norm(dim=1).numpy()
    bins = np.digitize(lengths, np.linspace(lengths.min(), np.quantile(lengths, 0.99), STRONGEST + 1)[1:-1])
    counts = np.zeros((STRONGEST, STRONGEST), int)
    np.add.at(counts, ([max(change.intensity for change in edit.changes) - 1 for edit in edits], bins), 1)
    return counts.tolist()
