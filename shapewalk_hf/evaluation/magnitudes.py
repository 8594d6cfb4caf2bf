"""How long an editor makes edits of each intensity."""

import numpy as np
import torch

from shapewalk_hf.evaluation.chains import CATEGORY
from shapewalk_hf.evaluation.contestants import Mover
from shapewalk_hf.evaluation.single_edits import single_edits
from shapewalk_hf.language.intensity import STRONGEST
from shapewalk_hf.models.autoencoder import Autoencoder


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
