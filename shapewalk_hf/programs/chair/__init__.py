"""The chair program."""

import math
from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Solid
from shapewalk_hf.programs.chair import arms, back, base, seat
from shapewalk_hf.programs.chair.guessing import guesses
from shapewalk_hf.programs.chair.styles import STYLES
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.parts.legs import doubt_of_base, misleading_of_base, single_legs
from shapewalk_hf.programs.program import Program, Values
from shapewalk_hf.programs.reuse import Section


def _deck_and_back(p: Values) -> tuple[Deck, back.Surface]:
    deck = seat.deck_of(p)
    return deck, back.Surface(p, deck)


SECTIONS = (
    Section(lambda p: seat.solids(p, seat.deck_of(p)), seat.PARAMETERS),
    Section(lambda p: base.solids(p, seat.deck_of(p)), [*seat.DECK_PARAMETERS, *base.PARAMETERS]),
    Section(lambda p: back.solids(p, *_deck_and_back(p)), [*seat.DECK_PARAMETERS, *back.PARAMETERS]),
    Section(lambda p: arms.solids(p, *_deck_and_back(p)), [*seat.DECK_PARAMETERS, *back.PARAMETERS, *arms.PARAMETERS]),
)


def _solids(p: Values) -> list[Solid]:
    return [solid for section in SECTIONS for solid in section(p)]


def _rules(p: Values) -> Iterator[str]:
    yield from base.rules(p)
    yield from back.rules(p)
    yield from arms.rules(p)


def _misleading(before: Values, after: Values) -> Iterator[str]:
    yield from misleading_of_base(before, after)
    railed = before if before.has_top_rail else after
    if railed.back_fill == "panel" and railed.top_rail_thickness < railed.panel_thickness + 0.004:  # It is buried.
        yield from ("has_top_rail", "top_rail_height", "top_rail_thickness", "top_rail_roundness")


def _rarity(p: Values, squatness: float, width: float | None) -> float:
    """A stool that is wider than it is tall is more likely a table."""
    if p.has_back and p.back_height > 0.25 * p.seat_height:
        return 0.0
    return min(max(0.25 * math.log(squatness / 0.97), 0.0), 0.2) + 0.05 * (width is not None and 0.62 < width < 3)


CHAIR = Program(
    category="chair",
    parameters=[*seat.PARAMETERS, *base.PARAMETERS, *back.PARAMETERS, *arms.PARAMETERS],
    solids=_solids,
    styles=STYLES,
    guesses=guesses,
    size_parameters=("seat_width", "seat_depth", "seat_height"),
    rules=_rules,
    principal=(
        "back_height",
        "back_lean",
        "back_width",
        "back_inset",
        "back_wrap",
        "arm_height",
        "arm_width",
        "arm_drop",
        "cushion_thickness",
        "foot_radius",
        "stretcher_level",
    ),
    rarity=_rarity,
    misleading=_misleading,
    singles=single_legs,
    doubt=doubt_of_base,
    apart=(
        ("back/slat", "back/slat"),
        ("back/slat", "back/post"),
        ("back/rail", "back/rail"),
        ("back/rail", "back/top_rail"),
        ("arm/rest", "arm/rest"),
        ("arm/loop", "arm/loop"),
        ("arm/side", "arm/side"),
        ("leg/caster", "leg/caster"),
    ),
    synonyms={
        "backrest": "back",
        "armrests": "arms",
        "armrest": "arm",
        "slats": "spindles",
        "casters": "wheels",
        "stretchers": "rungs",
    },
)
