"""What a latent editor and the benchmark need of any shape autoencoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedConfig
from transformers.utils import ModelOutput

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.geometry.arrays import Floats, floor_centre, transformed
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models.base import ShapeWalkModel
from shapewalk_hf.models.framing import box, radius
from shapewalk_hf.storage import FORMAT_VERSION

FLOOR = -0.7  # Where shapes stand in the network's frame, so that a typical one is about centred.


class AutoencoderConfig(PreTrainedConfig):
    """The frame in which an autoencoder sees shapes. A subclass adds the network's sizes.

    Attributes:
        input_points: How many points are encoded.
        output_points: How many are decoded.
        centred: Centre the bounding box, instead of standing the shape on a fixed floor.
        axis_scales: Applied after scaling to radius 1. A negative one mirrors.
        frame_each_shape: Frame every shape of a chain by itself, as the paper does, instead of keeping one frame.
    """

    input_points: int = 4096
    output_points: int = 4096
    centred: bool = False
    axis_scales: list[float] | tuple[float, ...] = (1.0, 1.0, 1.0)
    frame_each_shape: bool = False
    format_version: int = FORMAT_VERSION

    @property
    def latent_size(self) -> int:
        raise NotImplementedError

    def frame(self, points: Floats) -> Floats:
        """The 4x4 matrix that takes an upright shape to the network's frame."""
        corners, scale = box(points), 1 / radius(points)
        matrix = np.diag([scale, scale, scale, 1.0])
        origin = corners.mean(axis=0) if self.centred else floor_centre(corners) - [0, FLOOR / scale, 0]
        matrix[:3, 3] = -scale * origin
        return np.diag([*self.axis_scales, 1.0]) @ matrix

    def frames(self, shapes: Sequence[Floats], leader: int = 0) -> list[Floats]:
        """One for each shape of a chain: its own, or that of the leader."""
        return list(map(self.frame, shapes)) if self.frame_each_shape else [self.frame(shapes[leader])] * len(shapes)


@dataclass
class AutoencoderOutput(ModelOutput):
    loss: Tensor | None = None
    points: Tensor | None = None
    latent: Tensor | None = None


class Autoencoder(ShapeWalkModel):
    """Points in and out are in the frame that `config.frame` gives."""

    config: AutoencoderConfig
    main_input_name = "points"

    def encode(self, points: Tensor) -> Tensor:
        """(B, N, 3) points to (B, latent_size) latents."""
        raise NotImplementedError

    def decode(self, latent: Tensor) -> Tensor:
        """(B, latent_size) latents to (B, M, 3) points."""
        raise NotImplementedError

    def targets(self, shape: Assembly, vertices: Floats, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Only for training: what `forward` needs for its loss, given a program's shape and its framed vertices."""
        raise NotImplementedError

    @torch.no_grad()
    def latents_of(self, clouds: Floats) -> Tensor:
        """`encode` for (B, N, 3) points in random order. It is the mean over shares of them, which steadies it."""
        size = self.config.input_points
        chosen = np.arange(max(clouds.shape[1] // size, 1) * size) % clouds.shape[1]
        shares = torch.from_numpy(clouds[:, chosen]).to(self.device, self.dtype).reshape(-1, size, 3)
        return self.encode(shares).float().unflatten(0, (len(clouds), -1)).mean(dim=1)

    def chain_latents(self, clouds: Sequence[Floats]) -> Tensor:
        """`latents_of` the upright clouds of one chain, once they are framed."""
        return self.latents_of(np.stack(list(map(transformed, clouds, self.config.frames(clouds), strict=True))))

    @torch.no_grad()
    def clouds_of(self, latents: Tensor) -> Floats:
        """`decode` to an array."""
        return self.decode(latents.to(self.device, self.dtype)).double().cpu().numpy()

    def surfaces_of(self, latents: Tensor) -> list[Surface]:
        """Triangles if it decodes any, or else the points."""
        return list(map(Surface, self.clouds_of(latents)))

    @cached_property
    def fingerprint(self) -> str:
        """Of the frame and of the weights as they are bundled, in half precision. Read it once they are final."""
        config = self.config
        frame = (config.input_points, config.centred, list(config.axis_scales), config.frame_each_shape)
        return fingerprint(frame, *(value.cpu().half().numpy().tobytes() for value in self.state_dict().values()))
