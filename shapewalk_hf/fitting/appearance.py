"""How alike two shapes look: ResNet-50 features of rendered views (paper, section 3.1)."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import Camera, render
from shapewalk_hf.models.base import quietly

IMAGE_ENCODER = "microsoft/resnet-50"
VIEWS = ((22.5, 20.0), (125.0, 10.0))  # Azimuth and elevation: the paper's view, and one from behind.
IMAGENET_MEAN, IMAGENET_STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class Appearance:
    def __init__(self, encoder: str = IMAGE_ENCODER) -> None:
        with quietly():
            self.network = AutoModel.from_pretrained(encoder).eval()

    @torch.inference_mode()
    def features(self, surfaces: Sequence[Surface]) -> Floats:
        """(N, D), for upright surfaces of any size."""
        views = [
            np.asarray(
                render(*surface[:2], size=224, camera=Camera.framing(surface.vertices, azimuth=turn, elevation=rise))
            )
            for surface in surfaces
            for turn, rise in VIEWS
        ]
        pixels = torch.tensor((np.stack(views) / 255 - IMAGENET_MEAN) / IMAGENET_STD, dtype=torch.float32)
        return np.asarray(self.network(pixels.permute(0, 3, 1, 2)).pooler_output.reshape(len(surfaces), -1))
