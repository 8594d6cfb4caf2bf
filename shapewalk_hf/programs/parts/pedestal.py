"""A central column on a disc or a star."""

import math

from shapewalk_hf.geometry.solids import Solid, Sweep, Y
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Parameter, Switch, Words, group, under
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values

GLIDE = 0.008  # The pad under the tip of a star's arm.
COLUMN_STATIONS = (0.0, 0.05, 0.13, 0.28, 0.5, 0.72, 0.87, 0.95, 1.0)


def pedestal_parameters(*, column: float, thickest: float, widest: float) -> list[Parameter]:
    column_group = group(
        "column",
        "leg",
        Length(
            "column_thickness",
            column,
            (0.02, thickest, 0.01),
            Words(
                "column thickness",
                "the column",
                "thicker",
                "thinner|slimmer",
                "thicken the column",
                "slim down the column",
            ),
            (0.7 * column, 1.6 * column),
        ),
        Amount(
            "column_roundness",
            1.0,
            (0.0, 1.0, 0.5),
            Words("column roundness", "the column", "rounder", "squarer", inverse="column squareness"),
        ),
        Length(
            "column_foot_flare",
            0.0,
            (0.0, 0.39, 0.03),
            Words("flare at the foot of the column", "the foot of the column", "more flared", "less flared"),
            (0.0, 0.06),
        ),
        Length(
            "column_top_flare",
            0.0,
            (0.0, 0.39, 0.03),
            Words("flare at the top of the column", "the top of the column", "more flared", "less flared"),
            (0.0, 0.15),
        ),
        Length(
            "column_offset",
            0.0,
            (-0.16, 0.1, 0.02),
            Words(
                "forward offset of the pedestal", up="move the pedestal forwards", down="move the pedestal backwards"
            ),
        ),
    )
    foot = group(
        "pedestal foot",
        "leg",
        Choice("pedestal_foot", "star", {"star": "a star-shaped foot", "disc": "a disc foot"}),
        Length(
            "foot_radius",
            0.28,
            (0.08, widest, 0.02),
            Words(
                "radius of the pedestal foot",
                "the pedestal foot",
                "wider|larger",
                "narrower|smaller",
                "widen the pedestal foot",
                "shrink the pedestal foot",
            ),
            (0.22, 0.34),
        ),
    )
    disc = group(
        "pedestal foot",
        "leg",
        Length(
            "disc_thickness", 0.02, (0.01, 0.16, 0.01), Words("disc thickness", "the disc foot", "thicker", "thinner")
        ),
        Length(
            "disc_dome",
            0.015,
            (0.0, 0.15, 0.015),
            Words(
                "dome of the disc foot", "the disc foot", "more domed", "flatter", inverse="flatness of the disc foot"
            ),
            (0.0, 0.06),
        ),
        Amount(
            "disc_roundness",
            1.0,
            (0.0, 1.0, 0.25),
            Words("roundness of the disc foot", "the disc foot", "rounder", "squarer"),
        ),
        when={"pedestal_foot": "disc"},
    )
    star = group(
        "star",
        "leg",
        Count("star_count", 5, (3, 8), "spoke in the base", "spokes in the base"),
        Length(
            "spoke_width",
            0.036,
            (0.012, 0.124, 0.008),
            Words("spoke width", "the spokes", "wider", "narrower"),
            (0.028, 0.05),
        ),
        Length(
            "spoke_height",
            0.03,
            (0.01, 0.16, 0.01),
            Words("spoke thickness", "the spokes", "thicker", "thinner"),
            (0.02, 0.04),
        ),
        Length(
            "spoke_rise",
            0.04,
            (0.0, 0.3, 0.02),
            Words("slope of the spokes", "the spokes", "steeper", "flatter", inverse="flatness of the spokes"),
            (0.0, 0.1),
        ),
        Amount(
            "star_turn",
            0.0,
            (0.0, 0.875, 0.125),
            Words(
                "anticlockwise turn of the spokes", up="turn the spokes anticlockwise", down="turn the spokes clockwise"
            ),
        ),
        Switch.of("has_casters", False, "casters"),
        Length(
            "caster_size",
            0.05,
            (0.03, 0.1, 0.01),
            Words("caster size", "the casters", "larger|bigger", "smaller"),
            when={"has_casters": True},
        ),
        when={"pedestal_foot": "star"},
    )
    return under({"base": "pedestal"}, [*column_group, *foot, *disc, *star])


def pedestal(p: Values, deck: Deck) -> list[Solid]:
    z, radius = p.column_offset, p.foot_radius
    if p.pedestal_foot == "disc":
        bottom = (p.disc_thickness + p.disc_dome) * 0.9
        rings = (
            (0.0, 2 * radius),
            (p.disc_thickness, 2 * radius),
            (p.disc_thickness + p.disc_dome + 0.001, 0.8 * p.column_thickness),
        )
        solids: list[Solid] = [
            Sweep(
                "leg/disc",
                [(0.0, y, z, size, size) for y, size in rings],
                p.disc_roundness,
                steps=0,
                upright=True,
                sides=24,
            )
        ]
    else:
        bottom, solids = _star(p)
    top = max(deck.socket(0.0, z), bottom + 0.01)
    knots = []
    for t in COLUMN_STATIONS:
        size = p.column_thickness + p.column_foot_flare * (1 - t) ** 6 + p.column_top_flare * t**6
        knots.append((0.0, bottom + t * (top - bottom), z, size, size))
    return [Sweep("leg/column", knots, p.column_roundness, steps=0, upright=True, sides=16), *solids]


def _star(p: Values) -> tuple[float, list[Solid]]:
    """The height at which the column starts, and the spokes with their feet."""
    lift = p.caster_size * 0.9 if p.has_casters else GLIDE
    tip = lift + 0.4 * p.spoke_height
    hub, width = tip + p.spoke_rise, p.spoke_width
    solids: list[Solid] = []
    for index in range(p.star_count):
        angle = 2 * math.pi * (index + p.star_turn) / p.star_count
        out_x, out_z = math.sin(angle), math.cos(angle)
        ends = [
            (0.0, hub, p.column_offset, p.spoke_height, width),
            (out_x * p.foot_radius, tip, p.column_offset + out_z * p.foot_radius, 0.8 * p.spoke_height, 0.8 * width),
        ]
        solids.append(Sweep(f"leg/spoke_{index}", ends, 0.5, Y))
        x, z = out_x * (p.foot_radius - 0.015), p.column_offset + out_z * (p.foot_radius - 0.015)
        if p.has_casters:
            size = p.caster_size
            wheel = [
                (x + side * 0.4 * size * out_z, size / 2, z - side * 0.4 * size * out_x, size, size) for side in (-1, 1)
            ]
            solids.append(Sweep(f"leg/caster_{index}", wheel, 1.0, Y))
        else:
            pad = [(x, y, z, 0.7 * width, 0.7 * width) for y in (0.0, tip)]
            solids.append(Sweep(f"leg/glide_{index}", pad, 1.0, upright=True))
    return max(hub - 0.7 * p.spoke_height, GLIDE), solids
