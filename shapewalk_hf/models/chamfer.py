"""Nearest-point distances between batches of clouds, with gradients."""

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.geometry.neighbours import PointTree


def nearest_squared(source: Tensor, target: Tensor) -> Tensor:
    """(B, N + M) squared distances: from each of (B, N, 3) points to (B, M, 3), then the reverse."""
    source, target = source.float(), target.float()
    to_target, to_source = _nearest_indices(source.detach(), target.detach())
    forward = source - target.gather(1, to_target[..., None].expand(-1, -1, 3))
    backward = target - source.gather(1, to_source[..., None].expand(-1, -1, 3))
    return torch.cat([forward, backward], dim=1).square().sum(dim=2)


def _nearest_indices(source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    if source.device.type != "cpu":  # An accelerator is faster trying every pair.
        with torch.autocast(source.device.type, enabled=False):
            distances = torch.cdist(source, target)  # (B, N, M)
        return distances.argmin(dim=2), distances.argmin(dim=1)
    trees = [(PointTree(a), PointTree(b)) for a, b in zip(source.numpy(), target.numpy(), strict=True)]
    forward, backward = zip(*((a.nearest_in(b)[1], b.nearest_in(a)[1]) for a, b in trees), strict=True)
    return torch.from_numpy(np.stack(forward)), torch.from_numpy(np.stack(backward))
