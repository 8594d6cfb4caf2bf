"""The implicit decoder that all parts share. Shapes fill the cube from -1 to 1, and are symmetric in x."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from shapewalk_hf.models.attention import fourier_features
from shapewalk_hf.models.base import mlp

SHARPNESS = 50.0  # Logits for each unit of distance.
# Logits of the first sizes. Most are thin, so that no block starts out across two legs.
POST, SLAB = (-1.0, -1.0, -2.4), (0.0, -2.4, 0.0)
THINNEST, OCTAVES = 0.018, 4


def folded(points: Tensor) -> Tensor:
    return torch.cat([points[..., :1].abs(), points[..., 1:]], dim=-1)


def homes(level: int, device: torch.device) -> Tensor:
    """(2 ** level, 3): where the parts start out. Successive splits halve y, z and x. Nothing tells them what to be."""
    places = torch.tensor([[0.4, 0.0, 0.0]], device=device)
    for split in range(level):
        step = places.new_tensor([[0, 0.5, 0], [0, 0, 0.75], [0.4, 0, 0]][split % 3]) / 2 ** (split // 3)
        places = torch.stack([places + step, places - step], dim=1).flatten(0, 1)
    return places


class Blocks(NamedTuple):
    """Parts as blocks, each (B, P, 1, ...): half sizes, x and z per unit of height, and rounding and taper shares."""

    centre: Tensor
    size: Tensor
    lean: Tensor
    rounding: Tensor
    taper: Tensor

    def distances(self, points: Tensor) -> Tensor:
        """(B, P, Q) signed distances from (B, Q, 3) points, negative inside."""
        x, y, z = (folded(points)[:, None, :, axis] - self.centre[..., axis] for axis in range(3))
        half_width, half_depth, radius = self._section((y / self.size[..., 1]).clamp(-1, 1))
        across = (x - self.lean[..., 0] * y).abs() - half_width + radius
        along = (z - self.lean[..., 1] * y).abs() - half_depth + radius
        return _joined(_joined(across, along) - radius, y.abs() - self.size[..., 1])

    def surface_points(self, unit: Tensor) -> Tensor:
        """(B, P, N, 3), from (N, 3) points of the cube from -1 to 1."""
        half_width, half_depth, radius = self._section(unit[:, 1])
        inwards = 0.29 * radius * (unit[:, 0] * unit[:, 2]).square()
        y = unit[:, 1] * self.size[..., 1]
        x, z = unit[:, 0] * (half_width - inwards), unit[:, 2] * (half_depth - inwards)
        return folded(self.centre + torch.stack([x + self.lean[..., 0] * y, y, z + self.lean[..., 1] * y], dim=-1))

    def _section(self, height: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scale = 1 + self.taper * height
        half_width, half_depth = self.size[..., 0] * scale, self.size[..., 2] * scale
        return half_width, half_depth, self.rounding * torch.minimum(half_width, half_depth)


def _joined(first: Tensor, second: Tensor) -> Tensor:
    """The distance to where two slabs at right angles meet."""
    return (first.relu().square() + second.relu().square() + 1e-10).sqrt() + torch.maximum(first, second).clamp(max=0)


class PartField(nn.Module):
    """A part's latent gives a block. Free-form fields, with this little training, smear thin parts into sheets."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.head = nn.LayerNorm(width), nn.Linear(width, 10)

    def forward(self, parts: Tensor) -> Blocks:
        """Of all (B, P, W) parts of a level."""
        with torch.autocast(parts.device.type, enabled=False):
            raw = self.head(self.norm(parts.to(self.head.weight.dtype))).float()[:, :, None]
        shift, size, lean, rounding, taper = raw.split([3, 3, 2, 1, 1], dim=-1)
        home = homes(parts.shape[1].bit_length() - 1, parts.device)[:, None]
        central = home[..., :1] == 0  # These stay on the mirror plane, so that a top or a seat has no seam.
        slab = central & (home[..., 2:] > 0)
        centre = torch.where(slab, home * home.new_tensor([0, 1, 0]), home) + 0.3 * shift
        centre, lean = (torch.cat([each[..., :1] * ~central, each[..., 1:]], dim=-1) for each in (centre, lean))
        largest = torch.where(central, 1.2, size.new_tensor([0.3, 1.2, 1.2]))
        size = THINNEST + largest * (size + torch.where(slab, size.new_tensor(SLAB), size.new_tensor(POST))).sigmoid()
        return Blocks(centre, size, 0.15 * lean, (2 * rounding[..., 0]).sigmoid(), 0.5 * (0.3 * taper[..., 0]).tanh())


class Refiner(nn.Module):
    """Corrects the logit and the colour at a point, from the part that it is in and its place in that part."""

    def __init__(self, width: int, hidden: int, colours: int) -> None:
        super().__init__()
        self.part, self.place = nn.Linear(width, 2 * hidden), nn.Linear(6 * OCTAVES + 7, hidden)
        self.layers = nn.Sequential(nn.ReLU(), *mlp(hidden, [hidden, 1 + colours], norm=False))

    def forward(self, parts: Tensor, centres: Tensor, shares: Tensor, points: Tensor, logits: Tensor) -> Tensor:
        """(B, Q, 1 + colours), for (B, Q, P) `shares` of each part in each point."""
        points, (gate, shift) = folded(points), (shares.to(parts.dtype) @ self.part(parts)).chunk(2, dim=-1)
        within = points - shares @ centres
        place = torch.cat([fourier_features(points, OCTAVES), 3 * within, (logits[..., None] / 4).tanh()], dim=-1)
        return self.layers(torch.addcmul(shift, self.place(place.to(self.place.weight.dtype)), 1 + gate)).float()
