"""Scoring ways of making a shape from a description."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from shapewalk_hf.creating.program import Creation, create
from shapewalk_hf.creating.scaffolder import ShapeScaffolder
from shapewalk_hf.data.captions import Captions, coloured_shape
from shapewalk_hf.data.splits import split_of_chain
from shapewalk_hf.description.facts import facts_of
from shapewalk_hf.evaluation.attributes import COARSE, measured
from shapewalk_hf.evaluation.clip import ClipScorer
from shapewalk_hf.evaluation.fid import cloud_of, frechet_distance, trained_classifier
from shapewalk_hf.evaluation.markdown import table_of
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.storage import PathLike

PROGRAMS = "programs"


class Case(NamedTuple):
    """A description, the `key=value` facts that it states, and the points of the shape that it was written for."""

    description: str
    stated: Sequence[str]
    cloud: Floats | None = None


def caption_cases(number: int) -> list[Case]:
    """The first caption of so many test rows."""
    captions = Captions()
    rows = [
        captions[index] for index in islice((index for index in count() if split_of_chain(index) == "test"), number)
    ]
    shapes = [coloured_shape(row)[0].assembly for row in rows]
    clouds = [cloud_of(shape.surface) for shape in shapes]
    return [Case(row["captions"][0], row["stated"][0], cloud) for row, cloud in zip(rows, clouds, strict=True)]


def read_cases(path: PathLike) -> list[Case]:
    """Each line is a description, a tab, and its facts between spaces. One that starts with # is a comment."""
    try:
        lines = Path(path).read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise ValueError(f"Cannot read {path}: save it as UTF-8.") from error
    rows = [line.strip().partition("\t") for line in lines if line.strip() and not line.lstrip().startswith("#")]
    cases = [Case(description.strip(), facts.lower().split()) for description, _, facts in rows]
    if wrong := [case for case in cases if not case.stated or not all("=" in fact for fact in case.stated)]:
        raise ValueError(
            f"Cannot read {path}: after {wrong[0].description!r} must come a tab and facts such as arms=no."
        )
    if not cases:
        raise ValueError(f"Cannot read {path}: it has no descriptions.")
    return cases


def evaluate_creation(
    makers: Iterable[PathLike], cases: Sequence[Case], clip: str | None = None
) -> dict[str, dict[str, float]]:
    """For "programs" or each network, its scores by name. What cannot be made meets none of its attributes.

    "coarse" is the share of the coarse attributes that are met, as measured on the mesh. "stated" is that of all
    attributes, and needs the program's parts. FID needs cases with shapes, and CLIP the name of a model.
    """
    scorer, results = ClipScorer(clip) if clip else None, {}
    for maker in makers:
        make = create if maker == PROGRAMS else ShapeScaffolder.from_pretrained(maker).create
        scores, clouds = defaultdict[str, list[float]](list), []
        for case in cases:
            made = _attempt(make, case.description)
            for name, score in _met(made, case.stated, by_programs=maker == PROGRAMS):
                scores[name].append(score)
            if made:
                clouds.append(cloud_of(made.surface))
            if made and scorer:
                scores["CLIP"].append(scorer(case.description, made.surface, made.face_colours))
        results[str(maker)] = {name: float(np.mean(found)) for name, found in scores.items()}
        if truths := [case.cloud for case in cases if case.cloud is not None]:
            results[str(maker)]["FID"] = frechet_distance(*map(trained_classifier().features, (clouds, truths)))
    return results


def as_table(results: Mapping[str, Mapping[str, float]]) -> str:
    names = [
        name
        for name in ("category", *COARSE, "coarse", "stated", "FID", "CLIP")
        if any(name in row for row in results.values())
    ]
    rows = [[maker, *(f"{row[name]:.3g}" if name in row else "" for name in names)] for maker, row in results.items()]
    return table_of(["Maker", *names], rows)


def _attempt(make: Any, description: str) -> Any:
    try:
        (made := make(description)).surface  # noqa: B018 (an empty one fails here)
    except ValueError:
        return None
    return made


def _met(made: Any, stated: Sequence[str], by_programs: bool) -> Iterable[tuple[str, float]]:
    on_mesh = measured(made.surface, made.face_colours) if made else set()
    exact = facts_of(made.shape, made.colours) if isinstance(made, Creation) else set()
    for fact in stated:
        key = fact.partition("=")[0]
        yield from (
            (name, fact in on_mesh) for name in ([key, "coarse"] if key in COARSE else [key] * (key == "category"))
        )
        if by_programs and key != "category":
            yield "stated", fact in exact
