"""The `captions` config: coloured chairs and tables with true descriptions. A row depends on its number and seed."""

import random
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import Array2D, Features, List, Mesh, Value

from shapewalk_hf.caching import code_fingerprint, fingerprint
from shapewalk_hf.data.rows import MOST_SAMPLED, arrow_column
from shapewalk_hf.description.captioning import caption
from shapewalk_hf.description.colours import NAMES, Colours, coloured_scene, face_colours
from shapewalk_hf.description.facts import facts_of
from shapewalk_hf.description.glossaries import CATEGORIES
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.programs.program import Program, Style
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.programs.validity import valid_assembly

CAPTIONS = "captions"
CAPTIONS_A_SHAPE, TRAIT_CHANCE, PART_COLOUR_CHANCE = 3, 0.45, 0.2
_ROUND_SEAT: Style = {"seat_roundness": 1.0, "seat_taper": 0.0, "seat_bow": 0.0}
_SQUARE_SEAT: Style = {"seat_roundness": 0.0, "seat_rear_roundness": 0.0}
_EVEN_TOPS: list[Style] = [
    {"top_width": side, "top_depth": side, "top_roundness": [0.0, 1.0]} for side in (0.52, 0.6, 0.72, 0.88, 1.0)
]
# A style goes with a few sizes only. Each of these sets may be laid over it, so that every word meets every other.
TRAITS: dict[str, tuple[tuple[Style, ...], ...]] = {
    "chair": (
        ({"seat_height": (0.26, 0.38)}, {"seat_height": (0.64, 0.8)}),
        (_ROUND_SEAT, _ROUND_SEAT, _SQUARE_SEAT),
        ({"arms": ["post", "loop"]}, {"arms": "none"}, {"back_height": (0.22, 0.32)}, {"back_height": (0.58, 0.75)}),
        ({"leg_thickness": (0.052, 0.07)}, {"leg_thickness": (0.018, 0.024)}, {"leg_count": 3}, {}),
    ),
    "table": (
        ({"top_height": (0.32, 0.5)}, {"top_height": (0.94, 1.12)}, {"top_height": (0.94, 1.12)}),
        (
            *_EVEN_TOPS,
            {"top_roundness": 1.0},
            {"top_roundness": 0.0},
        ),
        (
            {"leg_thickness": (0.086, 0.12)},
            {"leg_thickness": (0.026, 0.034)},
            {"leg_count": 3},
            {"top_thickness": (0.06, 0.1)},
        ),
    ),
}


@dataclass(frozen=True)
class Captions:
    """The attributes are options of `load_dataset`. Without a `category`, chairs and tables come mixed."""

    category: str | None = None
    seed: int = 0
    num_points: int | None = None
    meshes: bool = False

    def __post_init__(self) -> None:
        if self.category not in (None, *CATEGORIES):
            raise unknown("captioned category", self.category, CATEGORIES)
        check_whole("seed", self.seed, 0)
        if self.num_points is not None:
            check_whole("num_points", self.num_points, 1, MOST_SAMPLED)

    @property
    def programs(self) -> list[Program]:
        return [get_program(name) for name in ([self.category] if self.category else CATEGORIES)]

    def fingerprint(self) -> str:
        code = code_fingerprint("description", "data", "language")
        return fingerprint(self, code, *(program.fingerprint for program in self.programs))

    @cached_property
    def features(self) -> Features:
        texts = List(Value("string"))
        columns = {"shape_id": Value("int64"), "category": Value("string"), "params": List(Value("float64"))}
        columns |= {
            "colours": {"parts": texts, "names": texts},
            "captions": texts,
            "stated": List(texts),
            "facts": texts,
        }
        if self.num_points:
            columns |= {
                "points": Array2D((self.num_points, 3), "float32"),
                "point_colours": Array2D((self.num_points, 3), "uint8"),
            }
        return Features(columns | ({"mesh": Mesh()} if self.meshes else {}))

    def table(self, number: int) -> pa.Table:
        row, schema = self[number], self.features.arrow_schema
        return pa.Table.from_arrays([arrow_column([row[field.name]], field.type) for field in schema], schema=schema)

    def __getitem__(self, number: int) -> dict[str, Any]:
        rng, programs = np.random.default_rng([self.seed, number, 2]), self.programs
        shape, colours = _shape(programs[rng.integers(len(programs))], rng), _colours(rng)
        facts, wording = facts_of(shape, colours), random.Random(int(rng.integers(2**63)))
        captions = [caption(facts, wording) for _ in range(CAPTIONS_A_SHAPE)]
        row = {"shape_id": number, "category": shape.category, "params": shape.to_vector(), "facts": sorted(facts)}
        row |= {"colours": {"parts": list(colours), "names": list(colours.values())}}
        row |= {"captions": [each.text for each in captions], "stated": [each.facts for each in captions]}
        if self.num_points:
            assembly = shape.assembly
            places = sample_surface(assembly.vertices, assembly.faces, self.num_points, rng)
            row["points"] = places.on(assembly.vertices, assembly.faces).astype(np.float32)
            row["point_colours"] = face_colours(assembly, colours)[places.faces].astype(np.uint8)
        if self.meshes:
            row["mesh"] = {
                "bytes": coloured_scene(shape.assembly, colours).export(file_type="glb"),
                "path": f"{number}.glb",
            }
        return row


def coloured_shape(row: dict[str, Any]) -> tuple[Shape, Colours]:
    """Of a row."""
    return Shape.from_vector(row["category"], row["params"]), dict(
        zip(row["colours"]["parts"], row["colours"]["names"], strict=True)
    )


def _shape(program: Program, rng: np.random.Generator) -> Shape:
    while True:
        style = dict(random_style(program, rng))
        for options in TRAITS[program.category]:
            style |= options[rng.integers(len(options))] if rng.random() < TRAIT_CHANCE else {}
        for _ in range(4):
            if valid_assembly(program, vector := styled_vector(program, style, rng)):
                return Shape(program, vector)


def _colours(rng: np.random.Generator) -> Colours:
    """Brown is the commonest, as in furniture."""
    whole, *others = (NAMES[max(index, 0)] for index in rng.integers(-2, len(NAMES), 4))
    colours = {"": whole}
    for parts, colour in zip((("seat", "top"), ("leg", "stretcher"), ("back",)), others, strict=True):
        colours |= dict.fromkeys(parts, colour) if rng.random() < PART_COLOUR_CHANCE else {}
    return colours
