"""The scaffolder's objective. Parts come of reconstruction alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers.utils import ModelOutput

from shapewalk_hf.geometry.spreading import nearest_few
from shapewalk_hf.models import Scaffolder
from shapewalk_hf.models.scaffolder.fields import SHARPNESS, Blocks, homes

TEXT_SHARE, ROOT_NOISE = 0.25, 0.1
PROBES, POINT_SPACING, AREA_WEIGHT = 36, 0.03, 18.0
WEIGHTS = {
    "cover": 12.0,
    "stray": 10.0,
    "home": 0.6,
    "joints": 3.0,
    "occupancy": 0.3,
    "levels": 1.0,
    "colour": 0.15,
    "extents": 1.0,
    "reading": 0.2,
    "choice": 0.03,
    "root": 0.01,
}


@dataclass
class ScaffoldingOutput(ModelOutput):
    loss: Tensor | None = None


class ScaffoldingLoss(nn.Module):
    """Most shapes grow from their own latent. Some grow from the text's best reading, which teaches the attention."""

    def __init__(self, model: Scaffolder) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, items: Tensor, points: Tensor, extents: Tensor, queries: Tensor, colours: Tensor, inside: Tensor
    ) -> ScaffoldingOutput:
        """The first queries are on the surface and have `colours`; the rest are `inside` or not."""
        model, root, on_surface = self.model, self.model.encode(points, extents), colours.shape[1]
        text, padding = model.text(items)
        readings, scores = model.read(text, padding)
        gaps = (readings - root.detach()[:, None]).square().mean(dim=2).add(1e-4).sqrt()
        closest, best = gaps.min(dim=1)
        told = int(TEXT_SHARE * len(root))
        start = torch.cat([readings[torch.arange(told), best[:told]], root[told:]])
        grown = model.grow(start + self.training * ROOT_NOISE * torch.randn_like(start), text, padding)
        field = model.fields(grown.levels[-1], queries)
        leaf_distances = -field.part_logits[:, :, :on_surface] / SHARPNESS
        losses = {
            "cover": leaf_distances.amin(dim=1).abs().mean(),
            "stray": _stray(blocks := model.field(grown.levels[-1]), points),
            # Or else the parts crowd on to the largest surface, and leave the legs to one of them.
            "home": (blocks.centre[:, :, 0] - homes(model.config.levels, points.device))[..., 1].square().mean(),
            "joints": _gaps_between(blocks),
            # The text does not say just where a surface is, and a refiner that guessed would blur it.
            "occupancy": binary_cross_entropy_with_logits(
                field.logits[told:, on_surface:], inside[told:], 1 + 2 * inside[told:]
            ),
            "levels": self._hierarchy(grown.levels, leaf_distances.detach(), queries[:, :on_surface], points),
            "colour": cross_entropy(field.colour_logits[:, :on_surface].flatten(0, 1), colours.long().flatten()),
            "extents": (grown.extents.log() - extents.log()).abs().mean(),
            "reading": closest.mean() + 0.03 * gaps.mean(),
            "choice": cross_entropy(scores, best),
            "root": root.square().mean(),
        }
        return ScaffoldingOutput(loss=torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum())

    def _hierarchy(self, levels: Sequence[Tensor], children: Tensor, surface: Tensor, points: Tensor) -> Tensor:
        """A parent's block covers the surface that is nearest to its children, and strays little from the shape."""
        loss, children, surface = children.new_zeros(()), children[:, :, ::3], surface[:, ::3]
        for parts in levels[-2::-1]:
            blocks, children = self.model.field(parts), children.unflatten(1, (-1, 2)).amin(dim=2)
            own = blocks.distances(surface).gather(1, children.argmin(dim=1, keepdim=True))
            loss = loss + own.relu().mean() + 0.2 * _stray(blocks, points[:, :256])
        return loss


def _gaps_between(blocks: Blocks) -> Tensor:
    """How far upright blocks hang loose: those of the lower half at their tops, and the others at their bottoms."""
    ends = blocks.surface_points(blocks.size.new_tensor([[0, 0.9, 0], [0, -0.9, 0]]))  # (B, P, 2, 3)
    count = ends.shape[1]
    distances = blocks.distances(ends.flatten(1, 2)).unflatten(2, (count, 2))
    others = distances + 10 * torch.eye(count, device=ends.device)[..., None]
    tops, bottoms = others.amin(dim=1).relu().unbind(-1)
    lower = torch.arange(count, device=ends.device) >= count // 2
    upright = blocks.size[:, :, 0, 1] > 0.15
    return (torch.where(lower, tops, bottoms) * upright).mean()


def _stray(blocks: Blocks, points: Tensor) -> Tensor:
    """How far the blocks' surfaces lie from (B, N, 3) points of the shape's: by area, and a little for each block."""
    face = torch.arange(PROBES, device=points.device)
    unit = 2 * torch.rand(PROBES, 3, device=points.device) - 1
    unit[face, face % 3] = 2.0 * (face % 2) - 1
    probes = blocks.surface_points(unit).flatten(1, 2)
    pairs = zip(probes.numpy(force=True), points.numpy(force=True), strict=True)
    nearest = torch.from_numpy(np.stack([nearest_few(*pair, 1) for pair in pairs])).to(points.device)
    gaps = ((probes - points.gather(1, nearest.expand(-1, -1, 3))).square().sum(dim=2) + 1e-4).sqrt()
    areas = (blocks.size.roll(1, dims=-1) * blocks.size.roll(2, dims=-1))[:, :, 0, face % 3]  # (B, P, PROBES)
    gaps, areas = gaps.view_as(areas), areas * torch.where(blocks.centre[..., 0] == 0, 0.5, 1.0)  # Of one half.
    return (AREA_WEIGHT * areas * (gaps - POINT_SPACING).relu() + 0.6 * gaps).mean()
