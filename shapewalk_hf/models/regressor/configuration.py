import numpy as np
from transformers import PreTrainedConfig

from shapewalk_hf.geometry.arrays import Floats, diagonal, floor_centre
from shapewalk_hf.storage import FORMAT_VERSION


class RegressorConfig(PreTrainedConfig):
    """The default encoder has the sizes of GeoCode's.

    Attributes:
        category: The program whose parameters are predicted.
        parameters: Their names, separated by spaces.
        head_sizes: For each, its number of classes, or 1 if it is continuous.
        points: How many points are read.
        neighbours: Of each point, found again in feature space at every layer.
        edge_widths: Of the EdgeConv layers.
        pooled_width: Of the point features whose maximum and mean describe the shape.
        trunk_widths: Of the layers that all heads share. Each head is linear.
    """

    model_type = "shapewalk-regressor"

    category: str = "chair"
    parameters: str = ""
    head_sizes: list[int] | tuple[int, ...] = (1,)
    points: int = 2048
    neighbours: int = 20
    edge_widths: list[int] | tuple[int, ...] = (16, 16, 32, 64)
    pooled_width: int = 64
    trunk_widths: list[int] | tuple[int, ...] = (512, 256)
    format_version: int = FORMAT_VERSION

    def normalised(self, points: Floats) -> Floats:
        """An upright cloud as the network reads it: on the origin, with a diagonal of 2."""
        return (2 * (points - floor_centre(points)) / diagonal(points)).astype(np.float32)
