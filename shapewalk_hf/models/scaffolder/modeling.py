from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import initialization as init

from shapewalk_hf.description.colours import NAMES
from shapewalk_hf.models.base import ShapeWalkModel, mlp
from shapewalk_hf.models.scaffolder.configuration import ScaffolderConfig
from shapewalk_hf.models.scaffolder.fields import SHARPNESS, PartField, Refiner, folded
from shapewalk_hf.models.scaffolder.text import Attending, TextNetwork

JOINT = 1.5  # In logits: how softly parts run into each other.
MOST_GROWTH = 0.6  # In logits. The refiner carves, and adds little: specks in the air are worse than a lost detail.


class Fields(NamedTuple):
    """At Q points: (B, Q) for the shape, (B, P, Q) for each part, and (B, Q, colours)."""

    logits: Tensor
    part_logits: Tensor
    colour_logits: Tensor


class Grown(NamedTuple):
    """(B, P, W) latents of the parts at each level, and the (B, 3) width, height and depth in metres."""

    levels: tuple[Tensor, ...]
    extents: Tensor


class Split(nn.Module):
    """Each part becomes several, which then attend to the text."""

    def __init__(self, width: int, children: int) -> None:
        super().__init__()
        self.norm, self.children_of = nn.LayerNorm(width), mlp(width, [2 * width, children * width], norm=False)
        self.attending = Attending(width)

    def forward(self, parts: Tensor, text: Tensor, padding: Tensor) -> Tensor:
        children = parts[:, :, None] + self.children_of(self.norm(parts)).unflatten(-1, (-1, parts.shape[-1]))
        return self.attending(children.flatten(1, 2), text, padding)


class Scaffolder(ShapeWalkModel):
    """A reconstruction from the paper's supplement, which does not give the network. Sizes and losses are ours."""

    config: ScaffolderConfig
    main_input_name = "items"

    def __init__(self, config: ScaffolderConfig) -> None:
        super().__init__(config)
        width, cells = config.width, (config.resolution // 8) ** 3 // 2
        self.patches, self.regions = nn.Linear(4**3, width // 4), nn.Linear(8 * (width // 4), width // 2)
        self.to_root = mlp(cells * (width // 2) + 3, [2 * width, config.root_size], norm=False)
        self.text = TextNetwork(config)
        self.to_readings = mlp(2 * width, [2 * width, config.readings * (config.root_size + 1)], norm=False)
        self.from_root = mlp(config.root_size, [2 * width, width], norm=False)
        fans = [2] * config.levels if config.hierarchical else [2**config.levels]
        self.splits = nn.ModuleList(Split(width, fan) for fan in fans)
        self.field, self.to_colour = PartField(width), mlp(width, [width, len(NAMES)], norm=False)
        self.to_extents = mlp(2 * width, [width, 3], norm=False)
        self.refiner = Refiner(width, config.refiner_width, len(NAMES)) if config.refiner else None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5)
        if isinstance(module, PartField):
            init.normal_(module.head.weight, std=0.003)
            init.zeros_(module.head.bias)

    def encode(self, points: Tensor, extents: Tensor) -> Tensor:
        """The (B, root_size) latent of (B, N, 3) surface points in the cube, and of their size before that."""
        size, count = self.config.resolution, len(points)
        cells = ((folded(points) + points.new_tensor([0, 1, 1])) * size / 2).long()
        x, y, z = cells.minimum(cells.new_tensor([size // 2, size, size]) - 1).clamp(min=0).unbind(-1)
        voxels = points.new_zeros(count, size**3 // 2).scatter_(1, (x * size + y) * size + z, 1.0)
        features = voxels.view(count, size // 2, size, size, 1).to(self.dtype)
        for layer, side in ((self.patches, 4), (self.regions, 2)):  # Convolutions whose stride is their size.
            features = layer(
                features.unfold(1, side, side).unfold(2, side, side).unfold(3, side, side).flatten(4)
            ).relu()
        return self.to_root(torch.cat([features.flatten(1), 2 * extents.log().to(features.dtype)], dim=1)).float()

    def read(self, text: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """(B, readings, root_size) roots that the text could mean, and (B, readings) logits of each being the one."""
        present = (padding[:, 0, 0, :, None] == 0).to(text.dtype)
        pooled = torch.cat([(text * present).sum(dim=1) / 4, (text + padding[:, 0, 0, :, None]).amax(dim=1)], dim=1)
        proposals = self.to_readings(pooled.to(text.dtype)).float().unflatten(1, (self.config.readings, -1))
        return proposals[..., 1:], proposals[..., 0]

    def grow(self, root: Tensor, text: Tensor, padding: Tensor) -> Grown:
        levels = [self.from_root(root.to(self.dtype))[:, None]]
        for split in self.splits:
            levels.append(split(levels[-1], text, padding))
        whole = torch.cat([levels[0][:, 0], levels[-1].mean(dim=1)], dim=1)
        return Grown(levels=tuple(levels[1:]), extents=0.7 * (0.3 * self.to_extents(whole).float()).exp())

    def forward(self, items: Tensor, reading: Tensor | None = None) -> Grown:
        """The parts for (B, L, BAG) encoded descriptions: in their likeliest readings, or in these (B,)."""
        text, padding = self.text(items)
        roots, scores = self.read(text, padding)
        chosen = scores.argmax(dim=1) if reading is None else reading
        return self.grow(roots[torch.arange(len(roots)), chosen], text, padding)

    def fields(self, leaves: Tensor, points: Tensor) -> Fields:
        """The shape that the parts of the last level make, at (B, Q, 3) points."""
        blocks = self.field(leaves)
        part_logits = -SHARPNESS * blocks.distances(points)
        logits = coarse = JOINT * (part_logits / JOINT).logsumexp(dim=1)
        shares = part_logits.detach().softmax(dim=1).mT
        colours = (shares.to(leaves.dtype) @ self.to_colour(leaves)).float()
        if self.refiner is not None:
            correction = self.refiner(leaves, blocks.centre[:, :, 0].detach(), shares, points, coarse.detach())
            logits = coarse.detach() + MOST_GROWTH - 3 * nn.functional.softplus(correction[..., 0])
            colours = colours + correction[..., 1:]
        return Fields(logits=logits, part_logits=part_logits, colour_logits=colours)
