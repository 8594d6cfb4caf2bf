import numpy as np
from transformers import PreTrainedConfig

from shapewalk_hf.geometry.arrays import Floats, floor_centre
from shapewalk_hf.storage import FORMAT_VERSION

FLOOR = -0.7  # Where shapes stand in the network's frame, so that a typical one is about centred.


class PointAutoencoderConfig(PreTrainedConfig):
    """The defaults are the published PC-AE's sizes.

    Attributes:
        encoder_widths: Of the layers applied to each point; the last is the size of the latent.
        decoder_widths: Of the hidden layers.
        input_points: How many points are encoded.
        output_points: How many are decoded.
        linear_weight: Adds this much of the plain distance to the squared Chamfer loss, which sharpens thin parts.
    """

    model_type = "shapewalk-point-autoencoder"

    encoder_widths: list[int] | tuple[int, ...] = (32, 64, 64, 128, 256)
    decoder_widths: list[int] | tuple[int, ...] = (256, 256, 512)
    input_points: int = 4096
    output_points: int = 4096
    linear_weight: float = 0.0
    format_version: int = FORMAT_VERSION

    @property
    def latent_size(self) -> int:
        return self.encoder_widths[-1]

    def frame(self, points: Floats) -> Floats:
        """The 4x4 matrix that takes an upright shape to the network's frame: radius 1, on a fixed floor."""
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        scale = 1 / np.sqrt(np.square(points - centre).sum(axis=1).max())
        matrix = np.diag([scale, scale, scale, 1.0])
        matrix[:3, 3] = np.array([0, FLOOR, 0]) - scale * floor_centre(points)
        return matrix
