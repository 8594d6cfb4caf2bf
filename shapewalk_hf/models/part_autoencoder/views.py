"""The encoder: a cloud is counted into pictures from the front, side and top, which one small CNN reads."""

import torch
from torch import Tensor, nn

from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.part_autoencoder.configuration import PartAutoencoderConfig

# Space is squeezed through a tanh: nothing falls outside a picture, and its middle is the finest.
MIDDLE, ZOOM = (0.0, 0.1, 0.0), (1.4, 0.9, 1.3)
VIEWS = ((1, 0, 2), (1, 2, 0), (2, 0, 1))  # The axes of rows, columns and depth.
DITHER = (0.8191725, 0.6710436, 0.5497005)  # Spreads points over a pixel, so that shifts of less than one show.


class ViewEncoder(nn.Module):
    def __init__(self, config: PartAutoencoderConfig) -> None:
        super().__init__()
        self.resolution, self.depth_layers = config.resolution, config.depth_layers
        layers: list[nn.Module] = []
        for inputs, outputs in zip([config.depth_layers, *config.channels], config.channels, strict=False):
            kernel = 3 if layers else 4
            layers += [nn.Conv2d(inputs, outputs, kernel, 2, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)]
        self.convolutions = nn.Sequential(*layers)
        pixels = len(VIEWS) * (config.resolution >> len(config.channels)) ** 2
        self.bottleneck = mlp(pixels * config.channels[-1], config.bottleneck_widths)

    def forward(self, points: Tensor) -> Tensor:
        """(B, N, 3) to (B, D)."""
        return self.bottleneck(self.convolutions(self.pictures(points).to(points.dtype)).reshape(len(points), -1))

    @torch.no_grad()
    def pictures(self, points: Tensor) -> Tensor:
        """(3B, depth_layers, resolution, resolution) roots of densities."""
        size, layers, axes = self.resolution, self.depth_layers, points.float().mT.contiguous()  # (B, 3, N)
        middle, zoom, dither = axes.new_tensor([MIDDLE, ZOOM, DITHER])[..., None]
        offsets = (dither * torch.arange(axes.shape[2], device=axes.device)) % 1 + size / 2 - 0.5
        cells = (axes - middle).mul_(zoom).tanh_().mul_(size / 2).add_(offsets).clamp_(0, size - 1).floor_()
        slots = [
            (cells[:, row] * size + cells[:, column]) * layers + (cells[:, depth] * (layers / size)).floor_()
            for row, column, depth in VIEWS
        ]
        chosen = torch.stack(slots, dim=1).flatten(0, 1).long()
        share = axes.new_tensor(size * size / axes.shape[2]).expand(chosen.shape)
        counts = axes.new_zeros(len(chosen), size * size * layers).scatter_add_(1, chosen, share)
        return counts.sqrt_().view(-1, size, size, layers).permute(0, 3, 1, 2)
