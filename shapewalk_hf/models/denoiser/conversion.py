"""Turning 3DShape2VecSet's published class-conditioned denoiser into an editor that can be fine-tuned."""

from typing import Any

import torch

from shapewalk_hf.models.denoiser.modeling import SetDenoiser
from shapewalk_hf.models.published import filled, read_weights, renamed
from shapewalk_hf.storage import PathLike

CHAIR_CLASS = 18
NAMES = {
    r"model\.transformer_blocks": "blocks",
    r"model\.(\w+)": r"\1",
    r"to_out\.0": "to_out",
    r"ff\.net\.0\.proj": "feed.widen",
    r"ff\.net\.2": "feed.narrow",
}


def editor_from_generator(path: PathLike, category: str = "chair", text_size: int = 768, **config: Any) -> SetDenoiser:
    """It starts as the generator of chairs, or of an average class, blind to the source and the text."""
    weights = renamed(read_weights(path), NAMES)
    if not {"category_emb.weight", "proj_in.weight"} <= weights.keys():
        raise ValueError(f"Cannot convert {path}: it is not 3DShape2VecSet's class-conditioned denoiser.")
    classes, (width, channels) = weights.pop("category_emb.weight"), weights["proj_in.weight"].shape
    weights["proj_in.weight"] = torch.nn.functional.pad(weights["proj_in.weight"], (0, channels))
    weights["text.weight"] = torch.zeros(width, text_size)
    weights["text.bias"] = classes[CHAIR_CLASS] if category == "chair" else classes.mean(dim=0)
    for stem in [name.removesuffix("k.weight") for name in weights if name.endswith("to_k.weight")]:
        halves = [weights.pop(name) for name in (f"{stem}k.weight", f"{stem}v.weight") if name in weights]
        weights[f"{stem}kv.weight"] = torch.cat(halves)
    sizes = {"token_size": channels, "width": width, "depth": sum(name.endswith("narrow.bias") for name in weights)}
    return filled(SetDenoiser(category=category, text_size=text_size, **sizes, **config), weights, path)
