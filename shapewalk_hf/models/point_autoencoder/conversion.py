"""Opening ChangeIt3D's published PC-AE."""

import re

from torch import Tensor

from shapewalk_hf.models.point_autoencoder.configuration import SHAPENET_FRAME, PointAutoencoderConfig
from shapewalk_hf.models.point_autoencoder.modeling import PointAutoencoder
from shapewalk_hf.models.published import filled
from shapewalk_hf.storage import PathLike


def from_changeit3d(published: dict[str, Tensor], path: PathLike) -> PointAutoencoder:
    """From `best_model.pt`. The sizes are read off the weights."""
    weights: dict[str, Tensor] = {}
    for name, value in published.items():
        if found := re.fullmatch(r"encoder\.pre_pooling_feature\.(\d+)\.(\w+)", name):
            layer, place = divmod(int(found[1]), 3)  # Convolution, BatchNorm, ReLU.
            name = f"encoder.{'norms' if place else 'linears'}.{layer}.{found[2]}"
        weights[name.replace("decoder.net.", "decoder.")] = value[..., 0] if value.ndim == 3 else value
    encoder, decoder = (
        [len(weights[name]) for layer in range(len(weights)) if (name := f"{part}.{layer}.bias") in weights]
        for part in ("encoder.linears", "decoder")
    )
    if not encoder or not decoder:
        raise ValueError(f"Cannot convert {path}: it is neither ChangeIt3D's autoencoder nor 3DShape2VecSet's.")
    points = decoder.pop() // 3
    sizes = {"encoder_widths": encoder, "decoder_widths": decoder, "input_points": points, "output_points": points}
    return filled(PointAutoencoder(PointAutoencoderConfig(**sizes, **SHAPENET_FRAME)), weights, path)
