"""Bases that stand on legs or on a bent frame."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from shapewalk_hf.geometry.solids import Knot, Point, Solid, Sweep
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Parameter, Switch, Words, group
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values


def leg_parameters(
    *, bases: tuple[str, ...], frames: tuple[str, ...], thickness: float, thickest: float, inset: float, reach: float
) -> list[Parameter]:
    """For the `base` options in `bases`, of which `frames` are bent. `reach` bounds insets and splays."""

    def placing(name: str, legs: str, inwards: str, outwards: str) -> Length:
        words = Words(f"inset of {legs}", up=f"move {legs} {inwards}|tuck in {legs}", down=f"move {legs} {outwards}")
        return Length(name, inset, (0.0, reach, 0.01), words)

    def splay(name: str, legs: str, way: str, usual: float) -> Length:
        words = Words(
            f"{way} splay of {legs}", up=f"splay {legs} {way}s|angle {legs} {way}s", down=f"draw in the feet of {legs}"
        )
        return Length(name, 0.0, (-0.08, reach, 0.02), words, (0.0, usual))

    return [
        *group(
            "leg section",
            "leg",
            Length(
                "leg_thickness",
                thickness,
                (0.008, thickest, 0.004),
                Words(
                    "leg thickness",
                    "the legs",
                    "thicker|sturdier",
                    "thinner|slimmer",
                    "thicken the legs",
                    "slim down the legs",
                    "leg slenderness",
                ),
                (0.7 * thickness, 1.5 * thickness),
            ),
            Amount(
                "leg_aspect",
                1.0,
                (0.2, 3.0, 0.2),
                Words(
                    "depth of the leg section", "the legs", "deeper from front to back", "flatter from front to back"
                ),
            ),
            Amount(
                "leg_roundness",
                0.0,
                (0.0, 1.0, 0.5),
                Words(
                    "leg roundness",
                    "the legs",
                    "rounder",
                    "squarer",
                    "round off the legs",
                    "square off the legs",
                    "leg squareness",
                ),
                (0.5, 1.0),
            ),
            when={"base": bases},
        ),
        *group(
            "leg placing",
            "leg",
            Length(
                "leg_inset",
                inset,
                (0.0, reach, 0.01),
                Words(
                    "side inset of the legs",
                    up="move the legs in from the sides|bring the left and right legs closer",
                    down="move the legs out towards the sides|spread the left and right legs apart",
                ),
            ),
            placing("front_leg_inset", "the front legs", "backwards", "forwards"),
            placing("rear_leg_inset", "the back legs", "forwards", "backwards"),
            Length(
                "leg_splay",
                0.0,
                (-0.08, reach, 0.02),
                Words(
                    "sideways splay of the legs",
                    up="splay the legs sideways|angle the legs out to the sides",
                    down="draw in the feet from the sides",
                ),
                (0.0, 0.05),
            ),
            splay("front_leg_splay", "the front legs", "forward", 0.04),
            splay("rear_leg_splay", "the back legs", "backward", 0.08),
            when={"base": bases},
        ),
        *group("leg count", "leg", Count("leg_count", 4, (3, 4), "leg", "legs"), when={"base": "legs"}),
        *group(
            "leg count",
            "leg",
            Choice("single_leg", "rear", {"rear": "a single leg at the back", "front": "a single leg at the front"}),
            when={"leg_count": 3},
        ),
        *group(
            "leg shape",
            "leg",
            Amount(
                "leg_taper",
                0.0,
                (-0.6, 0.75, 0.15),
                Words("leg taper", "the legs", "thinner at the feet", "thicker at the feet", "taper the legs"),
                (0.0, 0.5),
            ),
            Length(
                "leg_curve",
                0.0,
                (0.0, 0.16, 0.02),
                Words(
                    "leg curvature",
                    "the legs",
                    "more curved",
                    "straighter|less curved",
                    "curve the legs outwards",
                    "straighten the legs",
                    "leg straightness",
                ),
            ),
            Length(
                "leg_bow",
                0.0,
                (0.0, 0.12, 0.015),
                Words("leg bow", "the legs", "more bowed", "less bowed", "bow the legs at the knee"),
            ),
            Length(
                "rear_leg_curve",
                0.0,
                (0.0, 0.2, 0.02),
                Words(
                    "backward curvature of the back legs",
                    "the back legs",
                    "more curved",
                    "straighter|less curved",
                    "sweep the back legs backwards",
                    "straighten the back legs",
                    "straightness of the back legs",
                ),
                (0.0, 0.06),
            ),
            Switch(
                "turned_legs",
                False,
                "add turned beads to the legs|give it turned legs",
                "remove the turning from the legs|make the legs plain",
            ),
            when={"base": "legs"},
        ),
        *group(
            "turning",
            "leg",
            Count("turning_count", 3, (2, 5), "groove on each leg", "grooves on each leg"),
            Amount(
                "turning_depth",
                0.4,
                (0.2, 0.6, 0.1),
                Words("depth of the turning on the legs", "the grooves on the legs", "deeper", "shallower"),
                (0.3, 0.5),
            ),
            when={"turned_legs": True},
        ),
        *group(
            "frame",
            "leg",
            Length(
                "frame_bend",
                0.04,
                (0.01, 0.19, 0.03),
                Words("corner radius of the base frame", "the corners of the base frame", "rounder", "sharper|tighter"),
                (0.02, 0.09),
            ),
            when={"base": frames},
        ),
        *group(
            "crossed legs",
            "leg",
            Choice(
                "cross_plane",
                "side",
                {"side": "legs that cross at the sides", "front": "legs that cross at the front and back"},
            ),
            Switch.of("has_floor_bars", False, "floor bars between the feet"),
            when={"base": "crossed"},
        ),
    ]


def doubt_of_base(p: Values) -> float:
    """Grooves only thin a leg that is out of place, and a stretcher just under the board is an apron."""
    return 0.005 * p.turned_legs + 0.012 * (p.stretchers != "none" and p.stretcher_level > 0.76)


def misleading_of_base(before: Values, after: Values) -> Iterator[str]:
    if after.base == "cantilever":  # It has no back legs.
        yield from ("rear_leg_inset", "rear_leg_splay")
    if after.base == "crossed":  # An inset moves the top of one leg and the foot of the other.
        yield from ("front_leg_inset", "rear_leg_inset") if after.cross_plane == "side" else ()
    for part in ("leg", "stretcher"):  # An aspect is told as a depth, which the thickness changes too.
        if vars(before)[f"{part}_thickness"] != vars(after)[f"{part}_thickness"]:
            yield f"{part}_aspect"
    if abs(after.star_turn - before.star_turn) > 0.45:  # It would look like a turn the other way.
        yield "star_turn"


def single_legs(p: Values) -> list[str]:
    return [f"the {'front' if p.single_leg == 'front' else 'back'} legs"] if p.leg_count == 3 else []


@dataclass(slots=True)
class Leg:
    """The centre line of a right-hand leg, or of a single leg on the axis."""

    foot: Point
    top: Point
    flare: tuple[float, float] = (0.0, 0.0)  # How far the foot curves away in x and z.
    bow: tuple[float, float] = (0.0, 0.0)

    def at(self, t: float) -> Point:
        """From the foot (0) to the top (1)."""
        (x, y, z), (top_x, top_y, top_z) = self.foot, self.top
        flare, bow = (1 - t) ** 2, 6.75 * t * t * (1 - t)
        return (
            x + (top_x - x) * t + self.flare[0] * flare + self.bow[0] * bow,
            y + (top_y - y) * t,
            z + (top_z - z) * t + self.flare[1] * flare + self.bow[1] * bow,
        )


def leg_lines(p: Values, deck: Deck) -> tuple[Leg, Leg]:
    """The front and the rear leg. On a frame they end at the middle of its runner."""
    floor = p.leg_thickness * p.leg_aspect / 2 if p.base in ("sled", "cantilever") else 0.0
    single = p.single_leg if p.leg_count == 3 else None
    legs = []
    for side, row, inset, splay in (
        (1, "front", p.front_leg_inset, p.front_leg_splay),
        (-1, "rear", p.rear_leg_inset, p.rear_leg_splay),
    ):
        x, z = deck.corner(side)
        if row == single:
            x, z, out_x, out_z = 0.0, side * deck.depth / 2, 0.0, float(side)
        else:
            x, out_x, out_z = max(x - p.leg_inset, 0.01), 0.7, 0.7 * side
        z = side * max(side * z - inset, 0.01)
        flare = (out_x * p.leg_curve, out_z * p.leg_curve - (p.rear_leg_curve if side < 0 else 0.0))
        foot = (x + p.leg_splay if x else 0.0, floor, z + side * splay)
        legs.append(Leg(foot, (x, deck.socket(x, z), z), flare, (out_x * p.leg_bow, out_z * p.leg_bow)))
    front, rear = legs
    if p.base == "crossed" and p.cross_plane == "side":
        passing = 0.8 * p.leg_thickness  # They touch at the pivot.
        return (
            Leg(front.foot, (front.top[0], *rear.top[1:])),
            Leg((front.foot[0] - passing, *rear.foot[1:]), (front.top[0] - passing, *front.top[1:])),
        )
    if p.base == "crossed":
        return Leg(front.foot, (-front.top[0], *front.top[1:])), Leg(rear.foot, (-rear.top[0], *rear.top[1:]))
    return front, rear


def on_legs(p: Values, legs: tuple[Leg, Leg]) -> list[Solid]:
    return {"legs": _upright_legs, "crossed": _crossed_legs}.get(p.base, _bent_frame)(p, legs)


def _upright_legs(p: Values, legs: tuple[Leg, Leg]) -> list[Solid]:
    beads = p.turning_count if p.turned_legs else 0
    solids: list[Solid] = []
    for row, leg in zip(("front", "back"), legs, strict=True):
        knots = []
        for t in (0.0, 1 / 3, 2 / 3, 1.0):
            width = p.leg_thickness * (1 - p.leg_taper * (1 - t))
            knots.append((*leg.at(t), width, width * p.leg_aspect))
        solids.append(
            Sweep(
                f"leg/{row}",
                knots,
                p.leg_roundness,
                steps=6 * beads or 6,
                upright=True,
                beads=beads,
                bead_depth=p.turning_depth,
                paired=leg.top[0] != 0,
            )
        )
    return solids


def _crossed_legs(p: Values, legs: tuple[Leg, Leg]) -> list[Solid]:
    width, depth = p.leg_thickness, p.leg_thickness * p.leg_aspect
    solids: list[Solid] = []
    for row, leg in zip(("front", "back"), legs, strict=True):
        (x, y, z), (top_x, top_y, top_z) = leg.foot, leg.top
        rise = max(top_y - y, 0.05)
        # A level cut through a slanting bar is longer than its section.
        cut = (width * math.hypot(1, (top_x - x) / rise), depth * math.hypot(1, (top_z - z) / rise))
        solids.append(
            Sweep(f"leg/{row}", [(*leg.foot, *cut), (*leg.top, *cut)], p.leg_roundness, upright=True, paired=True)
        )
    if p.has_floor_bars:
        size = 0.9 * min(width, depth)
        front, rear = (leg.at(0.55 * size / max(leg.top[1], 0.05)) for leg in legs)
        if p.cross_plane == "side":
            solids += [
                bar(f"leg/{row}_bar", mirrored(end), end, size, size, p.leg_roundness)
                for row, end in (("front", front), ("back", rear))
            ]
        else:
            solids.append(bar("leg/bar", front, rear, size, size, p.leg_roundness, paired=True))
    return solids


def _bent_frame(p: Values, legs: tuple[Leg, Leg]) -> list[Solid]:
    """A sled runner on each side, or one cantilever frame that is open at the rear."""
    front, rear = legs
    section = (p.leg_thickness, p.leg_thickness * p.leg_aspect)
    bend = p.frame_bend + section[1] / 2
    if p.base == "sled":
        path = [front.top, front.foot, rear.foot, rear.top]
    else:
        rail = [(x, y - 0.45 * section[1], z) for x, y, z in (rear.top, front.top)]
        half = [*rail, front.foot, rear.foot]
        path = half + [mirrored(point) for point in reversed(half)]
    knots: list[Knot] = [(*point, *section) for point in path]
    return [
        Sweep(
            "leg/frame" if p.base == "cantilever" else "leg/runner",
            knots,
            p.leg_roundness,
            steps=4,
            bend=bend,
            paired=p.base == "sled",
        )
    ]


def mirrored(point: Point) -> Point:
    return -point[0], point[1], point[2]


def bar(
    name: str, start: Point, end: Point, height: float, width: float, roundness: float, paired: bool = False
) -> Sweep:
    """A straight, roughly level bar."""
    return Sweep(name, [(*start, height, width), (*end, height, width)], roundness, (0.0, 1.0, 0.0), paired=paired)
