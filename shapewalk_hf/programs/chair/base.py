"""What the seat stands on."""

from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Solid
from shapewalk_hf.programs.parameters import Amount, Choice, Length, Switch, Words, group
from shapewalk_hf.programs.parts import legs, pedestal, stretchers
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values

BASES = {
    "legs": "separate legs",
    "pedestal": "a pedestal base",
    "sled": "a sled base",
    "cantilever": "a cantilever base",
    "crossed": "crossed legs",
}

PARAMETERS = [
    *group("base", "leg", Choice("base", "legs", BASES)),
    *legs.leg_parameters(
        bases=("legs", "sled", "cantilever", "crossed"),
        frames=("sled", "cantilever"),
        thickness=0.036,
        thickest=0.2,
        inset=0.02,
        reach=0.36,
    ),
    *pedestal.pedestal_parameters(column=0.05, thickest=0.3, widest=0.46),
    *stretchers.stretcher_parameters({"base": ("legs", "sled", "crossed")}, thickest=0.09),
    *group("foot ring", "stretcher", Switch.of("has_foot_ring", False, "a foot ring"), when={"base": "pedestal"}),
    *group(
        "foot ring",
        "stretcher",
        Amount(
            "foot_ring_level",
            0.45,
            (0.2, 0.8, 0.05),
            Words(
                "level of the foot ring",
                "the foot ring",
                "higher",
                "lower",
                "raise the foot ring",
                "lower the foot ring",
            ),
            (0.35, 0.55),
        ),
        Length(
            "foot_ring_radius",
            0.18,
            (0.1, 0.3, 0.02),
            Words("radius of the foot ring", "the foot ring", "wider|larger", "narrower|smaller"),
            (0.15, 0.22),
        ),
        Length(
            "foot_ring_thickness",
            0.018,
            (0.01, 0.042, 0.004),
            Words("thickness of the foot ring", "the foot ring", "thicker", "thinner"),
        ),
        when={"has_foot_ring": True},
    ),
]


def rules(p: Values) -> Iterator[str]:
    yield from stretchers.stretcher_rules(p)
    if p.seat_height - p.seat_thickness - (p.apron_height if p.has_apron else 0) < 0.008:
        yield "the seat leaves no room for a base"


def solids(p: Values, deck: Deck) -> list[Solid]:
    if p.base == "pedestal":
        return pedestal.pedestal(p, deck) + (_foot_ring(p, deck) if p.has_foot_ring else [])
    lines = legs.leg_lines(p, deck)
    return legs.on_legs(p, lines) + stretchers.stretchers(p, lines)


def _foot_ring(p: Values, deck: Deck) -> list[Solid]:
    y, z = p.foot_ring_level * (deck.top - deck.thickness), p.column_offset
    radius, size = p.foot_ring_radius, p.foot_ring_thickness
    return [
        stretchers.ring("stretcher/foot_ring", y, z, radius, size, size, 1.0),
        legs.bar("stretcher/ring_bar", (-radius, y, z), (radius, y, z), 0.8 * size, 0.8 * size, 1.0),
    ]
