"""How any source becomes a latent: stood upright, checked for its kind, and framed."""

import numpy as np
from torch import Tensor

from shapewalk_hf.editing.result import EditResult
from shapewalk_hf.fitting.fit import Fit, fit, poses_of, to_upright
from shapewalk_hf.fitting.recognition import LEAST_SCORE, could_be_either
from shapewalk_hf.fitting.regression import likeness
from shapewalk_hf.fitting.sources import Source, surface_from
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.shape import Shape

POINTS = 4096
DOUBTFUL = 0.8  # Below this likeness, a full fit decides.


def encoded(
    source: Source,
    autoencoder: Autoencoder,
    category: str,
    up: str | None = None,
    front: str | None = None,
    vouched: bool = False,
) -> tuple[Tensor, Floats]:
    """The latent, and the matrix from the autoencoder's frame back to the source's.

    Unless the user has `vouched` for its category, a source that is plainly of another is refused.
    """
    surface, known = surface_from(source), source if isinstance(source, Shape) else getattr(source, "shape", None)
    if isinstance(known, Shape):
        check_category(known.category, category)
    if isinstance(source, Fit | EditResult):
        turn = np.linalg.inv(source.upright if isinstance(source, EditResult) else source.transform)
    elif isinstance(source, Shape):
        turn = np.eye(4)
    else:
        if not vouched and poses_of(surface, None, up, front)[0].program.category != category:
            found = fit(source, None, up, front)
            if found.score >= LEAST_SCORE and not (could_be_either(found) and category != "vase"):
                check_category(found.shape.category, category)
        turn = to_upright(surface, category, up, front)
    points = transformed(surface.points(POINTS, np.random.default_rng(0)), turn)
    unusual = not isinstance(source, Shape | EditResult) and likeness(get_program(category), points) < DOUBTFUL
    if (
        unusual
        and (score := (source if isinstance(source, Fit) else fit(source, category, up, front)).score) < LEAST_SCORE
    ):
        raise ValueError(
            f"Cannot edit the source: it does not look like a {category}. The closest has a score of "
            f"{score:.2f}, and {LEAST_SCORE} is needed. If it is one, give its up and front."
        )
    frame = autoencoder.config.frame(transformed(surface.vertices, turn))
    return autoencoder.latents_of(transformed(points, frame)[None])[0], np.linalg.inv(frame @ turn)


def check_category(given: str, trained_on: str) -> None:
    if given != trained_on:
        raise ValueError(f"Cannot edit a {given}: this editor was trained on the category {trained_on!r}.")
