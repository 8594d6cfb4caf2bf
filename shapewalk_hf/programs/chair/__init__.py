"""The chair program."""

from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Solid
from shapewalk_hf.programs.chair import arms, back, base, seat
from shapewalk_hf.programs.chair.guessing import guesses
from shapewalk_hf.programs.chair.styles import STYLES
from shapewalk_hf.programs.program import Program, Values


def _solids(p: Values) -> list[Solid]:
    deck = seat.deck_of(p)
    surface = back.Surface(p, deck)
    return seat.solids(p, deck) + base.solids(p, deck) + back.solids(p, deck, surface) + arms.solids(p, deck, surface)


def _rules(p: Values) -> Iterator[str]:
    yield from base.rules(p)
    yield from back.rules(p)
    yield from arms.rules(p)


CHAIR = Program(
    category="chair",
    parameters=[*seat.PARAMETERS, *base.PARAMETERS, *back.PARAMETERS, *arms.PARAMETERS],
    solids=_solids,
    styles=STYLES,
    guesses=guesses,
    size_parameters=("seat_width", "seat_depth", "seat_height"),
    rules=_rules,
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
