"""EdgeConv (Wang et al., 2019) without a tensor of edges."""

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel


class EdgeConv(nn.Module):
    """The maximum over a point's neighbours j of W [x_j - x_i, x_i], then BatchNorm and LeakyReLU.

    That map is A x_j + B x_i, so each point is projected once and only the winning neighbour carries gradient.
    """

    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__()
        self.neighbours = neighbours
        self.edge, self.centre = nn.Linear(inputs, outputs, bias=False), nn.Linear(inputs, outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        """(B, N, inputs) to (B, N, outputs)."""
        projected = self.edge(features)
        strongest = projected.gather(1, self._winners(features.detach().float(), projected.detach().float()))
        mixed = strongest - projected + self.centre(features)
        return nn.functional.leaky_relu(self.norm(mixed.flatten(0, 1)), 0.2).view_as(mixed)

    def _winners(self, features: Tensor, projected: Tensor) -> Tensor:
        """(B, N, C): for each channel, the neighbour in which it is largest."""
        winners = []
        for cloud, values in zip(features, projected, strict=True):
            nearness = torch.addmm(cloud.square().sum(dim=1), cloud, cloud.T, beta=-0.5)  # Ranks as minus the distance.
            if cloud.is_cpu:
                winners.append(torch.from_numpy(_strongest(nearness.float().numpy(), values.numpy(), self.neighbours)))
            else:
                nearest = nearness.topk(self.neighbours, dim=1).indices  # (N, K)
                winners.append(nearest.gather(1, values[nearest].argmax(dim=1)))
        return torch.stack(winners).long()


@kernel
def _strongest(nearness: Floats, values: Floats, count: int) -> Ints:
    winners, best = np.zeros(values.shape, np.int32), np.empty(values.shape[1], np.float32)
    kept, nearest = np.empty(count, np.float32), np.zeros(count, np.int32)
    for point in range(len(values)):
        kept[:] = -np.inf
        least = kept[0]
        for other in range(len(values)):
            near = nearness[point, other]
            if near > least:
                slot = count - 1
                while slot and kept[slot - 1] < near:
                    kept[slot], nearest[slot] = kept[slot - 1], nearest[slot - 1]
                    slot -= 1
                kept[slot], nearest[slot] = near, other
                least = kept[count - 1]
        best[:] = -np.inf
        for neighbour in nearest:
            for channel in range(len(best)):
                value, holder = values[neighbour, channel], winners[point, channel]
                winners[point, channel] = holder ^ ((holder ^ neighbour) & -np.int32(value > best[channel]))
                best[channel] = max(best[channel], value)
    return winners
