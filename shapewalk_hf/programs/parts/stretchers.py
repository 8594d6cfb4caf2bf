"""Bars and rings that brace the legs."""

import math
from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Point, Solid, Sweep, Y
from shapewalk_hf.programs.parameters import Amount, Choice, Condition, Count, Length, Parameter, Words, group
from shapewalk_hf.programs.parts.legs import Leg, bar, mirrored
from shapewalk_hf.programs.program import Values

KINDS = {
    "none": "the stretchers",
    "box": "stretchers on all sides",
    "sides": "stretchers along the two sides only",
    "ends": "stretchers at the front and back only",
    "h": "an H-shaped stretcher",
    "x": "an X-shaped stretcher",
    "ring": "a ring stretcher",
}


def stretcher_parameters(when: Condition, *, thickest: float) -> list[Parameter]:
    return [
        *group("stretchers", "stretcher", Choice("stretchers", "none", KINDS), when=when),
        *group(
            "stretchers",
            "stretcher",
            Amount(
                "stretcher_level",
                0.35,
                (0.05, 0.9, 0.05),
                Words(
                    "level of the stretchers",
                    "the stretchers",
                    "higher",
                    "lower",
                    "raise the stretchers",
                    "lower the stretchers",
                ),
                (0.2, 0.55),
            ),
            Amount(
                "stretcher_stagger",
                0.0,
                (-0.4, 0.4, 0.1),
                Words(
                    "level of the front and back stretchers",
                    up="raise the front and back stretchers",
                    down="lower the front and back stretchers",
                ),
                (0.0, 0.2),
                when={"stretchers": "box"},
            ),
            Length(
                "stretcher_thickness",
                0.018,
                (0.006, thickest, 0.004),
                Words(
                    "stretcher thickness",
                    "the stretchers",
                    "thicker",
                    "thinner|slimmer",
                    "thicken the stretchers",
                    "slim down the stretchers",
                ),
                (0.014, 0.022),
            ),
            Amount(
                "stretcher_aspect",
                1.5,
                (0.5, 5.0, 0.5),
                Words("height of the stretcher section", "the stretchers", "taller in section", "flatter in section"),
                (1.0, 2.0),
            ),
            Amount(
                "stretcher_roundness",
                0.0,
                (0.0, 1.0, 0.5),
                Words("stretcher roundness", "the stretchers", "rounder", "squarer", inverse="stretcher squareness"),
                (0.5, 1.0),
            ),
            Count("stretcher_tiers", 1, (1, 2), "tier of stretchers", "tiers of stretchers"),
            when={"stretchers": tuple(KINDS)[1:]},
        ),
    ]


def stretcher_rules(p: Values) -> Iterator[str]:
    if p.leg_count == 3 and p.stretchers in ("ends", "h", "x"):
        yield f"three legs cannot carry {KINDS[p.stretchers]}"
    if p.base == "crossed" and p.stretchers not in ("none", "ends" if p.cross_plane == "side" else "sides"):
        yield f"these crossed legs cannot carry {KINDS[p.stretchers]}"


def stretchers(p: Values, legs: tuple[Leg, Leg]) -> list[Solid]:
    if p.stretchers == "none":
        return []
    levels = (p.stretcher_level, (p.stretcher_level + 0.9) / 2 + 0.02)[: p.stretcher_tiers]
    return [
        solid
        for tier, level in enumerate(levels)
        for solid in _tier(p, legs, level, f"stretcher/{('', 'upper_')[tier]}")
    ]


def _tier(p: Values, legs: tuple[Leg, Leg], level: float, prefix: str) -> list[Solid]:
    kind, section = (
        p.stretchers,
        (p.stretcher_thickness * p.stretcher_aspect, p.stretcher_thickness, p.stretcher_roundness),
    )
    front, rear = (leg.at(level) for leg in legs)
    if kind == "ring":
        return [_ring_through(f"{prefix}ring", front, rear, *section)]
    if kind == "x":
        return [bar(f"{prefix}diagonal", front, mirrored(rear), *section, paired=True)]
    solids: list[Solid] = []
    if kind != "ends":
        solids.append(bar(f"{prefix}side", front, rear, *section, paired=True))
    if kind == "h":
        middle = ((front[0] + rear[0]) / 2, (front[1] + rear[1]) / 2, (front[2] + rear[2]) / 2)
        solids.append(bar(f"{prefix}middle", mirrored(middle), middle, 0.95 * section[0], *section[1:]))
    if kind in ("box", "ends"):
        for row, leg in zip(("front", "back"), legs, strict=True):
            if leg.top[0]:
                end = leg.at(min(max(level + p.stretcher_stagger, 0.04), 0.95))
                solids.append(bar(f"{prefix}{row}", mirrored(end), end, *section))
    return solids


def _ring_through(name: str, front: Point, rear: Point, height: float, width: float, roundness: float) -> Sweep:
    """The circle through two legs and their mirror images."""
    z = (front[0] ** 2 + front[2] ** 2 - rear[0] ** 2 - rear[2] ** 2) / (2 * max(front[2] - rear[2], 0.02))
    return ring(name, (front[1] + rear[1]) / 2, z, math.hypot(front[0], front[2] - z), height, width, roundness)


def ring(name: str, y: float, z: float, radius: float, height: float, width: float, roundness: float) -> Sweep:
    corners = [(a * radius, y, z + b * radius, height, width) for a, b in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
    return Sweep(name, corners, roundness, Y, steps=5, bend=radius, closed=True)
