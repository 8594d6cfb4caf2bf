"""Anchors: program shapes fitted to real meshes, between which realistic chains run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from shapewalk_hf.data.splits import split_of_family
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import ASSETS, PathLike, reading_json, write_json


@dataclass(frozen=True)
class Anchor:
    """A fit of one real mesh.

    Attributes:
        name: Of the mesh file, without its suffix.
        family: Related designs, which stay in one split.
        shape: Valid, and on the grid.
        score: The fit's F-score.
        appearance: Coordinates in which distance is visual distance.
        credit: Title, creator, source and licence of the mesh, as far as they are known.
    """

    name: str
    family: str
    shape: Shape
    score: float
    appearance: tuple[float, ...]
    credit: Mapping[str, str]

    @property
    def split(self) -> str:
        return split_of_family(self.family)


def anchor_file(category: str, path: PathLike | None = None) -> Path:
    """The given file, or the one bundled for a category."""
    found = ASSETS / "anchors" / f"{get_program(category).category}.json" if path is None else Path(path)
    if not found.is_file():
        raise FileNotFoundError(
            f"There are no anchors at {found}. Make some with: shapewalk fit FOLDER -o anchors.json"
        )
    return found


def load_anchors(category: str = "chair", path: PathLike | None = None) -> list[Anchor]:
    """The anchors of a category: the bundled ones, or those in a file from `shapewalk fit FOLDER`."""
    with reading_json(anchor_file(category, path), "anchors") as document:
        anchors = [
            Anchor(
                entry["name"],
                entry["family"],
                Shape.from_params(category, entry["params"]),
                entry["score"],
                tuple(map(float, entry["appearance"].split())),
                entry["credit"],
            )
            for entry in document["anchors"]
            if entry["category"] == category
        ]
        if not anchors:
            held = sorted({entry["category"] for entry in document["anchors"]})
            raise ValueError(f"it holds no {category}. Pass one of its categories: {', '.join(held) or 'it has none'}.")
        for anchor in anchors:
            if problems := anchor.shape.problems():
                raise ValueError(f"anchor {anchor.name!r} is not valid: {problems[0]}.")
        return anchors


def save_anchors(path: PathLike, anchors: Sequence[Anchor], dropped: Sequence[str] = ()) -> None:
    entries = [
        {
            "name": anchor.name,
            "category": anchor.shape.category,
            "family": anchor.family,
            "credit": dict(anchor.credit),
            "score": round(anchor.score, 3),
            "appearance": " ".join(f"{value:.3g}" for value in anchor.appearance),
            "params": anchor.shape.existing_params,
        }
        for anchor in anchors
    ]
    write_json(path, "anchors", {"anchors": entries, "dropped": list(dropped)})
