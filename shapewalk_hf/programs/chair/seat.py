"""The seat, with its cushion and apron."""

import math

from shapewalk_hf.geometry.solids import Slab, Solid
from shapewalk_hf.programs.parameters import Amount, Angle, Length, Switch, Words, group
from shapewalk_hf.programs.parts.deck import Deck, apron, apron_parameters
from shapewalk_hf.programs.program import Values

DECK_PARAMETERS = [
    *group(
        "seat size",
        "seat",
        Length(
            "seat_width",
            0.44,
            (0.22, 1.1, 0.02),
            Words(
                "seat width|chair width",
                "the seat|the chair",
                "wider|broader",
                "narrower",
                "widen the seat|widen the chair",
                "narrow the seat",
            ),
            (0.38, 0.52),
        ),
        Length(
            "seat_depth",
            0.44,
            (0.22, 1.1, 0.02),
            Words("seat depth|chair depth", "the seat", "deeper", "shallower", "deepen the seat"),
            (0.38, 0.5),
        ),
        Length(
            "seat_height",
            0.45,
            (0.11, 0.91, 0.02),
            Words(
                "seat height|seat elevation",
                "the seat",
                "higher",
                "lower",
                "raise the seat|lift the seat",
                "lower the seat|drop the seat",
            ),
            (0.4, 0.5),
        ),
        Length(
            "seat_thickness",
            0.035,
            (0.005, 0.405, 0.01),
            Words("seat thickness", "the seat", "thicker", "thinner|slimmer", "thicken the seat", "slim down the seat"),
            (0.02, 0.07),
        ),
    ),
    *group(
        "seat outline",
        "seat",
        Amount(
            "seat_roundness",
            0.0,
            (0.0, 1.0, 0.125),
            Words(
                "seat roundness",
                "the seat",
                "rounder",
                "squarer|less round",
                "round off the seat",
                "square off the seat",
                "seat squareness",
            ),
            (0.0, 0.6),
        ),
        Amount(
            "seat_rear_roundness",
            0.0,
            (0.0, 1.0, 0.25),
            Words("roundness of the rear of the seat", "the rear of the seat", "rounder", "squarer"),
        ),
        Amount(
            "seat_taper",
            0.0,
            (-0.15, 0.45, 0.075),
            Words("seat taper", "the seat", "narrower at the rear", "wider at the rear", "taper the seat"),
            (0.0, 0.2),
        ),
        Length(
            "seat_bow",
            0.0,
            (0.0, 0.12, 0.02),
            Words(
                "bow of the seat front",
                "the front of the seat",
                "more bowed",
                "straighter",
                inverse="straightness of the seat front",
            ),
            (0.0, 0.03),
        ),
    ),
    *group(
        "seat surface",
        "seat",
        Length(
            "seat_curvature",
            0.0,
            (0.0, 0.15, 0.015),
            Words(
                "seat curvature",
                "the seat",
                "more dished|more curved",
                "flatter|less curved",
                "curve the seat",
                "flatten the seat",
                "seat flatness",
            ),
            (0.0, 0.02),
        ),
        Length(
            "seat_hump",
            0.0,
            (-0.15, 0.075, 0.015),
            Words(
                "rise of the middle of the seat",
                up="turn down the front and rear of the seat",
                down="turn up the front and rear of the seat",
            ),
        ),
        Angle(
            "seat_tilt",
            0.0,
            (-6.0, 30.0, 3.0),
            Words("backward tilt of the seat", up="tilt the seat backwards", down="tilt the seat forwards"),
            (0.0, 4.0),
        ),
        Amount(
            "seat_softness",
            0.25,
            (0.0, 1.0, 0.25),
            Words(
                "softness of the seat edges",
                "the seat edges",
                "softer",
                "sharper|crisper",
                "soften the seat edges",
                "sharpen the seat edges",
                "sharpness of the seat edges",
            ),
            (0.0, 1.0),
        ),
    ),
]

PARAMETERS = [
    *DECK_PARAMETERS,
    *group("cushion", "seat", Switch.of("has_cushion", False, "a seat cushion")),
    *group(
        "cushion",
        "seat",
        Length(
            "cushion_thickness",
            0.04,
            (0.01, 0.25, 0.01),
            Words(
                "cushion thickness",
                "the seat cushion",
                "thicker",
                "thinner",
                "thicken the seat cushion",
                "slim down the seat cushion",
            ),
            (0.02, 0.06),
        ),
        Length(
            "cushion_side_inset",
            0.015,
            (0.0, 0.255, 0.015),
            Words("side inset of the seat cushion", "the seat cushion", "narrower", "wider", inverse="cushion width"),
        ),
        Length(
            "cushion_front_inset",
            0.0,
            (-0.06, 0.12, 0.015),
            Words("front inset of the seat cushion", "the seat cushion", "shorter at the front", "longer at the front"),
        ),
        Length(
            "cushion_rear_inset",
            0.03,
            (0.0, 0.3, 0.015),
            Words("rear inset of the seat cushion", "the seat cushion", "shorter at the rear", "longer at the rear"),
        ),
        Amount(
            "cushion_softness",
            0.75,
            (0.0, 1.0, 0.25),
            Words("softness of the cushion edges", "the cushion edges", "softer", "sharper"),
        ),
        Length(
            "cushion_crown",
            0.01,
            (0.0, 0.06, 0.01),
            Words(
                "cushion plumpness",
                "the seat cushion",
                "plumper|puffier",
                "flatter",
                "plump up the seat cushion",
                "flatten the seat cushion",
                "cushion flatness",
            ),
            (0.0, 0.03),
        ),
        when={"has_cushion": True},
    ),
    *apron_parameters("seat", default=False, height=0.05, inset=0.01),
]


def deck_of(p: Values) -> Deck:
    rear_roundness = p.seat_roundness + (1 - p.seat_roundness) * p.seat_rear_roundness
    return Deck(
        p.seat_width,
        p.seat_depth,
        p.seat_height,
        p.seat_thickness,
        p.seat_roundness,
        rear_roundness,
        p.seat_softness,
        p.seat_taper,
        p.seat_bow,
        p.seat_curvature,
        p.seat_hump,
        math.tan(math.radians(p.seat_tilt)),
    )


def solids(p: Values, deck: Deck) -> list[Solid]:
    front, rear = deck.front_roundness, deck.rear_roundness
    parts: list[Solid] = [Slab("seat/board", deck.grid(), deck.thickness, front, rear, deck.softness)]
    if p.has_cushion:
        sunk = 0.002
        lift = (deck.thickness + p.cushion_thickness - sunk) / 2
        grid = deck.grid(lift, p.cushion_side_inset, p.cushion_front_inset, p.cushion_rear_inset)
        parts.append(
            Slab(
                "seat/cushion",
                grid,
                p.cushion_thickness + sunk,
                max(front, 0.12),
                max(rear, 0.12),
                p.cushion_softness,
                p.cushion_crown,
            )
        )
    if p.has_apron:
        parts.append(apron(p, deck, "seat/apron"))
    return parts
