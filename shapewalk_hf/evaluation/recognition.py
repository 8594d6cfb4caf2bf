"""Whether the classifier recognises single edits."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from shapewalk_hf.data.chains import CONFIGS
from shapewalk_hf.editing.listener import Listener
from shapewalk_hf.errors import check_whole
from shapewalk_hf.evaluation.markdown import table_of
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.single_edits import single_edits
from shapewalk_hf.models import EditClassifierConfig
from shapewalk_hf.models.stored import holds_model, locate, model_type
from shapewalk_hf.storage import PathLike

TEST_CHAINS = {"realistic": 300, "random": 1000}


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
    predictions = Path(name).is_dir() and not holds_model(Path(name))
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
