"""How well pictures of a shape match its description, by CLIP."""

import torch
from transformers import AutoProcessor, CLIPModel

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import Camera, render
from shapewalk_hf.models.base import quietly

AZIMUTHS = range(0, 360, 20)


class ClipScorer:
    """From a CLIP model's Hub id or folder, such as "openai/clip-vit-base-patch32"."""

    def __init__(self, name: str) -> None:
        with quietly():
            self.model, self.processor = CLIPModel.from_pretrained(name).eval(), AutoProcessor.from_pretrained(name)

    @torch.no_grad()
    def __call__(self, description: str, surface: Surface, face_colours: Floats) -> float:
        """100 times the mean cosine over 18 views. The paper rescales this in a way that it does not give."""
        cameras = (Camera.framing(surface.vertices, azimuth=azimuth) for azimuth in AZIMUTHS)
        views = [render(*surface, size=224, colour=face_colours / 255, camera=camera) for camera in cameras]
        output = self.model(**self.processor(text=[description], images=views, truncation=True, return_tensors="pt"))
        return 100 * float((output.image_embeds @ output.text_embeds.T).mean())
