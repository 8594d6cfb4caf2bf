"""Opening any stored model or pipeline, without knowing its class."""

from typing import Any

from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.loading import load_model
from shapewalk_hf.models.stored import PIPELINE_INDEX, locate
from shapewalk_hf.storage import PathLike


def load_pretrained(name: PathLike, **options: Any) -> Any:
    folder = locate(name, options)
    if not (folder / PIPELINE_INDEX).is_file():
        return load_model(folder, **options)
    from shapewalk_hf.editing.diffusion_pipeline import ShapeDiffusionPipeline  # diffusers takes a second to import.

    with quietly():
        return ShapeDiffusionPipeline.from_pretrained(folder, **options)
