"""The valid, coloured program shape that a text graph asks for."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from shapewalk_hf.description.colours import NAMES, Colours
from shapewalk_hf.description.graph import TextGraph
from shapewalk_hf.description.kinds import KINDS, Settings
from shapewalk_hf.description.wishes import EXACT, Wish, Wishes, kind_of, subject_of
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.parameters import Amount, Value
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.programs.validity import valid_assembly

ATTEMPTS = 150
# What a part brings with it, unless the description says otherwise.
COMPANIONS: dict[tuple[str, str, Value], Settings] = {
    ("table", "base", "pedestal"): {"has_apron": False, "pedestal_foot": "disc", "foot_radius": 0.32},
    ("table", "base", "trestle"): {"has_apron": False, "has_beam": True, "end_inset": 0.16},
    ("table", "base", "panels"): {"has_apron": False},
    ("table", "base", "sled"): {"has_apron": False, "leg_thickness": 0.04},
    ("table", "base", "crossed"): {"has_apron": False, "leg_thickness": 0.05},
    ("table", "drawers", "row"): {"drawer_count": 1},
    ("table", "top_roundness", 1.0): {"has_apron": False},
    ("chair", "base", "cantilever"): {"leg_thickness": 0.024, "leg_roundness": 1.0},
    ("chair", "base", "sled"): {"leg_thickness": 0.024},
    ("chair", "back_fill", "panel"): {"has_top_rail": False},
    ("chair", "back_fill", "rails"): {"back_frame": "posts", "back_gap": 0.1, "rail_count": 3},
    **{("chair", "back_fill", fill): {"back_frame": "posts", "back_gap": 0.1} for fill in ("slats", "cross", "open")},
}
PAINTED = {
    "whole": ("",),
    "seat": ("seat",),
    "top": ("top",),
    "cushion": ("seat/cushion",),
    "back_cushion": ("back/pad",),
    "arms": ("arm",),
    "stretchers": ("stretcher",),
    "apron": ("apron", "seat/apron"),
    "shelf": ("shelf",),
    "drawers": ("drawer",),
    "casters": ("leg/caster",),
    "slats": ("back/slat",),
    "rails": ("back/rail",),
    **dict.fromkeys(("back", "solid_back", "open_back", "cross_back"), ("back",)),
    **dict.fromkeys(
        ("legs", "base", "pedestal", "sled", "cantilever", "crossed_legs", "trestles", "end_panels"),
        ("leg", "stretcher"),
    ),
}


class Granted(NamedTuple):
    """`unused` are the words of the description that changed nothing."""

    shape: Shape
    colours: Colours
    unused: tuple[str, ...]


def granted(graph: TextGraph) -> Granted:
    """Wishes are granted in turn. One that contradicts an earlier one, or leaves no valid shape, is left out."""
    category, kind = kind_of(graph)
    program, unused = get_program(category), []
    values = {**program.named(program.defaults), **KINDS[category][kind]}
    asked: dict[str, Value] = {}
    for wish in sorted(Wishes(graph, program), key=lambda wish: wish.stage):
        settings = _with_what_they_need(program, values, _allowed(program, wish, wish.settings(values)))
        choices = {name: value for name, value in settings.items() if not program.continuous[program.index(name)]}
        clashes = any(asked.get(name, value) != value for name, value in choices.items())
        if settings and not clashes and (found := _valid(program, values, asked | settings)):
            values, asked = found, asked | settings
        elif not (settings.get("base") == "legs" and len(settings) == 1):  # People call any base its legs.
            unused.append(wish.words)
    colours, unpainted = _colours(graph, category)
    shape = Shape(program, program.with_values(program.defaults, values))
    return Granted(shape, colours, tuple(dict.fromkeys([*unused, *unpainted, *graph.unknown])))


def _allowed(program: Program, wish: Wish, settings: Settings) -> Settings:
    """A vague amount is brought into range. A count or an exact size that is out of range is not granted."""
    allowed = dict(settings)
    for name, value in settings.items():
        parameter = program.parameters[program.index(name)]
        if isinstance(parameter, Amount) and wish.stage != EXACT:
            allowed[name] = round(float(np.clip(value, *parameter.limits[:2])), 3)
        try:
            parameter.number(allowed[name])
        except ValueError:
            return {}
    return allowed


def _with_what_they_need(program: Program, values: Settings, settings: Settings) -> dict[str, Value]:
    """Casters need a star, and a star needs a pedestal. Taking something away needs nothing."""
    needed = dict(settings)
    for name in [name for name, value in settings.items() if value is not False and value != "none"]:
        for parent, allowed in program.parameters[program.index(name)].when.items():
            options = allowed if isinstance(allowed, tuple) else (allowed,)
            needed.setdefault(parent, values[parent] if values[parent] in options else options[0])
    return needed if needed.keys() == settings.keys() else _with_what_they_need(program, values, needed)


def _valid(program: Program, values: Settings, asked: Settings) -> dict[str, Value] | None:
    """With what is asked, and as much of the rest as can stay."""
    changed = [(program.category, *item) for item in asked.items() if values[item[0]] != item[1]]
    wanted = {**values, **{name: value for key in changed for name, value in COMPANIONS.get(key, {}).items()}, **asked}
    vector = program.with_values(program.defaults, wanted)
    fixed = np.isin(program.names, [*asked, *program.size_parameters]) | ~program.continuous
    for attempt in islice(chain([vector], _varied(program, vector, fixed)), ATTEMPTS):
        if valid_assembly(program, program.canonical(attempt)):
            return program.named(attempt)
    return None


def _varied(program: Program, vector: Floats, fixed: np.ndarray) -> Iterator[Floats]:
    """Ever more of the free amounts, taken from the defaults or from random shapes."""
    rng = np.random.default_rng(0)
    for attempt in range(ATTEMPTS):
        other = styled_vector(program, random_style(program, rng), rng) if attempt % 2 else program.defaults
        yield np.where(~fixed & (rng.random(len(vector)) < 0.1 + attempt / ATTEMPTS), other, vector)


def _colours(graph: TextGraph, category: str) -> tuple[Colours, list[str]]:
    """A material stands for its usual colour, where no colour is named."""
    colours, unused = {"": NAMES[0]}, []
    for kind in ("material", "colour"):
        for index, node in enumerate(graph.nodes):
            named = [modifier for modifier in node.modifiers if modifier.meaning.startswith(f"{kind} ")]
            parts = PAINTED.get(subject_of(graph, index, category), ())
            chosen = next((modifier for modifier in named if parts and not modifier.negated), None)
            unused += [
                str(each) for each in named if kind == "colour" and (not chosen or each.meaning != chosen.meaning)
            ]
            if chosen:
                colours |= dict.fromkeys(parts, chosen.meaning.partition(" ")[2])
    return colours, unused
