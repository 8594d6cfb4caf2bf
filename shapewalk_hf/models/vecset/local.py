"""Cross-attention to the nearest few only, by their offsets. It need not learn what nearness is, so it trains fast."""

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.geometry.spreading import nearest_few

REACH = 0.3  # Nothing farther is seen.
TYPICAL_OFFSET = 0.04


class LocalAttention(nn.Module):
    def __init__(self, width: int, neighbours: int, heads: int) -> None:
        super().__init__()
        self.neighbours = neighbours
        self.embed, self.mix, self.score = nn.Linear(3, width), nn.Linear(width, width), nn.Linear(width, heads)

    def forward(self, queries: Tensor, places: Tensor, tokens: Tensor | None = None) -> Tensor:
        """(B, Q, W) for (B, Q, 3) queries, from what stands at (B, N, 3) places: (B, N, W) tokens, or just points."""
        rows = self._nearest(queries, places)  # (k + 1, B * Q)
        offsets = places.float().flatten(0, 1).index_select(0, rows.ravel()).view(*rows.shape, 3) - queries.flatten(
            0, 1
        )
        x, y, z = offsets.square().unbind(-1)
        squared = x + y + z  # Many times quicker than a sum over so short an axis.
        # A neighbour fades out before the next one takes its place, so that the result is continuous.
        window = (1 - squared[:-1] / squared[-1].clamp(1e-8, REACH**2)).relu()
        hidden = self.embed((offsets[:-1] / TYPICAL_OFFSET).to(self.embed.weight.dtype))
        if tokens is not None:
            hidden = hidden + tokens.flatten(0, 1).index_select(0, rows[:-1].ravel()).view_as(hidden)
        hidden = self.mix(hidden.relu()).relu()  # (k, B * Q, W)
        weights = self.score(hidden).float().clamp(-10, 10).exp() * window[..., None]
        weights = weights / (weights.sum(dim=0) + 1e-2)  # With nothing in reach, the result is zero.
        heads = hidden.unflatten(-1, (weights.shape[-1], -1))
        return (heads * weights.to(hidden.dtype)[..., None]).sum(dim=0).view(*queries.shape[:2], -1)

    def _nearest(self, queries: Tensor, places: Tensor) -> Tensor:
        queries, places, count = queries.detach().float(), places.detach().float(), self.neighbours + 1
        if places.is_cpu:
            pairs = zip(queries.numpy(), places.numpy(), strict=True)
            nearest = torch.from_numpy(np.stack([nearest_few(*pair, count) for pair in pairs]))
        else:  # An accelerator is faster trying every pair.
            x, y, z = ((queries[:, :, None, axis] - places[:, None, :, axis]).square_() for axis in range(3))
            nearest = (x + y + z).topk(count, largest=False).indices
        firsts = places.shape[1] * torch.arange(len(places), device=places.device)
        return (nearest + firsts[:, None, None]).flatten(0, 1).T.contiguous()
