"""The Fréchet distance between two sets of shapes, on the features of a 3D classifier."""

from collections.abc import Sequence, Set
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.data.captions import Captions, coloured_shape
from shapewalk_hf.data.splits import split_of_chain
from shapewalk_hf.geometry.arrays import Floats, floor_centre
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models.base import mlp

POINTS, FEATURES, BATCH = 512, 64, 32
CLASSIFIED = ("category", "outline", "height", "arms", "back", "back_fill", "base", "legs", "stretchers", "shelf")


def frechet_distance(first: Floats, second: Floats) -> float:
    """Between the Gaussians fitted to two sets of (N, F) features."""
    if min(len(first), len(second)) < 2:
        raise ValueError("Cannot compute a Fréchet distance from fewer than 2 shapes.")
    ours, theirs = np.cov(first, rowvar=False), np.cov(second, rowvar=False)
    overlap = np.sqrt(np.linalg.eigvals(ours @ theirs).real.clip(0)).sum()
    return float(np.square(first.mean(axis=0) - second.mean(axis=0)).sum() + np.trace(ours + theirs) - 2 * overlap)


def cloud_of(surface: Surface) -> Floats:
    """In metres, on the origin."""
    return (surface.points(POINTS, np.random.default_rng(0)) - floor_centre(surface.vertices)).astype(np.float32)


class ShapeClassifier(nn.Module):
    """A small PointNet that says which facts hold of a chair or table."""

    def __init__(self, facts: int) -> None:
        super().__init__()
        self.each, self.pooled = mlp(3, [32, 64, 96], norm=False), mlp(96, [128, FEATURES])
        self.head = nn.Linear(FEATURES, facts)

    def forward(self, clouds: Tensor) -> Tensor:
        return self.pooled(self.each(3 * clouds).amax(dim=1)).relu()

    @torch.no_grad()
    def features(self, clouds: Sequence[Floats]) -> Floats:
        return torch.cat(list(map(self, torch.from_numpy(np.stack(clouds)).split(256)))).double().numpy()


@cache
def trained_classifier(steps: int = 1500) -> ShapeClassifier:
    """Trained on the spot, on train rows of the captions, with a fixed seed. Compare only distances from one run."""
    captions = Captions()
    rows = [captions[number] for number in range(3 * steps) if split_of_chain(number) == "train"]
    shapes = [coloured_shape(row)[0].assembly for row in rows]
    clouds = torch.from_numpy(np.stack([cloud_of(shape.surface) for shape in shapes]))
    labels = _labels([set(row["facts"]) for row in rows])
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(0)
        model = ShapeClassifier(labels.shape[1])
        optimizer = torch.optim.AdamW(model.parameters())
        rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps)
        for batch in torch.randint(len(rows), (steps, BATCH)):
            nn.functional.binary_cross_entropy_with_logits(model.head(model(clouds[batch])), labels[batch]).backward()
            optimizer.step()
            optimizer.zero_grad()
            rates.step()
    return model.eval()


def _labels(facts: Sequence[Set[str]]) -> Tensor:
    kinds = sorted({fact for found in facts for fact in found if fact.partition("=")[0] in CLASSIFIED})
    return torch.tensor([[float(kind in found) for kind in kinds] for found in facts])
