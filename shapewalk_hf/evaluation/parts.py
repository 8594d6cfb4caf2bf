"""Which parts a sentence names, and which points of a cloud belong to them."""

from collections.abc import Collection
from functools import cache

import numpy as np

from shapewalk_hf.data.sampled_columns import ChainPoints
from shapewalk_hf.fitting.regression import regressed_vectors
from shapewalk_hf.geometry.arrays import Floats, Ints, floor_centre
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.language.clauses import words
from shapewalk_hf.programs.registry import get_program

# Besides the labels themselves.
OTHER_NAMES = {
    "arm": "armrest handle",
    "back": "backrest slat spindle headrest splat",
    "leg": "base pedestal foot feet wheel caster runner",
    "stretcher": "crossbar rung footrest",
    "seat": "cushion",
    "top": "tabletop",
}


@cache
def _labels_by_word(category: str) -> dict[str, str]:
    return {
        word + ending: label
        for label in get_program(category).labels
        for word in (label, *OTHER_NAMES.get(label, "").split())
        for ending in ("", "s")
    }


def parts_named(instruction: str, category: str) -> set[str]:
    labels, found = _labels_by_word(category), words(instruction)
    # In "the back legs" and "the back cushion", the first word only says which.
    named = set()
    for before, word in zip(["", *found], found, strict=False):
        if word in labels:
            if before == "back" and labels[word] == "leg":
                named.discard("back")
            named.add(labels[before] if word.startswith("cushion") and before in labels else labels[word])
    return named


def point_labels(points: Floats, category: str) -> Ints:
    """For an upright cloud, each point's index in the program's labels: that of the regressor's shape nearest to it."""
    program, rng = get_program(category), np.random.default_rng(0)
    vectors = regressed_vectors(program, rng.permutation(points)) or [program.defaults]
    guesses, ours, readings = ChainPoints(list(map(program.build, vectors)), 2048, rng), _boxed(points), []
    for cloud, labels in zip(guesses.points, guesses.labels(program.labels), strict=True):
        squared, nearest = ours.nearest_in(_boxed(cloud))
        readings.append((squared.mean(), labels[nearest]))
    return min(readings, key=lambda reading: reading[0])[1]


def outside_of(points: Floats, parts: Collection[str], category: str) -> Floats:
    """The points that belong to none of the parts. If none is named, there is no outside."""
    if not parts:
        return points[:0]
    return points[~np.isin(np.array(get_program(category).labels)[point_labels(points, category)], list(parts))]


def _boxed(points: Floats) -> PointTree:
    return PointTree((points - floor_centre(points)) / np.ptp(points, axis=0).clip(1e-9))
