"""Armrests: a rest on posts, a bent loop, or a solid side."""

from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Point, Slab, Solid, Sweep
from shapewalk_hf.programs.chair.back import Surface
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Words, group
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values

KINDS = {"none": "the armrests", "post": "armrests on posts", "loop": "loop armrests", "solid": "solid armrests"}
ANY, OPEN = ("post", "loop", "solid"), ("post", "loop")

PARAMETERS = [
    *group("arms", "arm", Choice("arms", "none", KINDS)),
    *group(
        "arm placing",
        "arm",
        Length(
            "arm_height",
            0.22,
            (0.06, 0.5, 0.02),
            Words(
                "armrest height",
                "the armrests",
                "higher",
                "lower",
                "raise the armrests|lift the armrests",
                "lower the armrests",
            ),
            (0.17, 0.26),
        ),
        Amount(
            "arm_length",
            0.95,
            (0.35, 1.25, 0.05),
            Words(
                "armrest length",
                "the armrests",
                "longer",
                "shorter",
                "lengthen the armrests|extend the armrests",
                "shorten the armrests",
            ),
            (0.75, 1.0),
        ),
        Length(
            "arm_spread",
            -0.015,
            (-0.165, 0.15, 0.015),
            Words(
                "distance between the armrests",
                up="move the armrests apart|spread the armrests",
                down="move the armrests closer together",
            ),
            (-0.02, 0.03),
        ),
        Length(
            "arm_slope",
            0.0,
            (-0.1, 0.3, 0.02),
            Words(
                "level of the rear of the armrests",
                up="raise the rear of the armrests",
                down="lower the rear of the armrests",
            ),
            (0.0, 0.03),
        ),
        when={"arms": ANY},
    ),
    *group(
        "arm section",
        "arm",
        Length(
            "arm_width",
            0.045,
            (0.01, 0.3, 0.005),
            Words(
                "armrest width",
                "the armrests",
                "wider|broader",
                "narrower",
                "widen the armrests",
                "narrow the armrests",
            ),
            (0.03, 0.06),
        ),
        Length(
            "arm_thickness",
            0.024,
            (0.008, 0.12, 0.004),
            Words(
                "armrest thickness",
                "the armrests",
                "thicker",
                "thinner|slimmer",
                "thicken the armrests",
                "slim down the armrests",
            ),
            (0.018, 0.032),
            when={"arms": OPEN},
        ),
        Amount(
            "arm_roundness",
            0.25,
            (0.0, 1.0, 0.25),
            Words("armrest roundness", "the armrests", "rounder", "squarer", inverse="armrest squareness"),
            (0.0, 1.0),
        ),
        Length(
            "arm_bend",
            0.04,
            (0.0, 0.24, 0.02),
            Words(
                "armrest bend",
                "the front corners of the armrests",
                "more curved",
                "sharper",
                inverse="sharpness of the armrest corners",
            ),
            (0.02, 0.12),
            when={"arms": ("loop", "solid")},
        ),
        when={"arms": ANY},
    ),
    *group(
        "arm supports",
        "arm",
        Length(
            "arm_rake",
            0.0,
            (-0.14, 0.24, 0.02),
            Words(
                "forward rake of the armrest supports",
                up="move the feet of the armrest supports backwards",
                down="move the feet of the armrest supports forwards",
            ),
            (0.0, 0.04),
        ),
        Switch(
            "arms_detached",
            False,
            "detach the armrests from the backrest|make the armrests free-standing",
            "join the armrests to the backrest|attach the armrests to the backrest",
        ),
        Length(
            "arm_start",
            0.08,
            (0.0, 0.3, 0.02),
            Words("gap behind the armrests", "the gap behind the armrests", "larger", "smaller"),
            (0.04, 0.14),
            when={"arms_detached": True},
        ),
        when={"arms": OPEN},
    ),
    *group(
        "arm supports",
        "arm",
        Count("arm_post_count", 1, (1, 5), "post under each armrest", "posts under each armrest"),
        Length(
            "arm_post_thickness",
            0.028,
            (0.008, 0.12, 0.004),
            Words("thickness of the armrest posts", "the armrest posts", "thicker", "thinner"),
            (0.02, 0.032),
        ),
        Length(
            "arm_overhang",
            0.04,
            (0.0, 0.24, 0.02),
            Words(
                "overhang of the armrests",
                up="move the armrest posts backwards",
                down="move the armrest posts forwards",
            ),
            (0.02, 0.08),
        ),
        when={"arms": "post"},
    ),
    *group(
        "arm sides",
        "arm",
        Length(
            "arm_drop",
            0.02,
            (0.02, 0.5, 0.02),
            Words(
                "downward reach of the armrests",
                up="extend the armrests downwards",
                down="raise the lower edge of the armrests",
            ),
        ),
        Length(
            "arm_flare",
            0.0,
            (-0.045, 0.15, 0.015),
            Words("outward lean of the armrests", up="lean the armrests outwards", down="lean the armrests inwards"),
        ),
        Length(
            "arm_setback",
            0.0,
            (-0.1, 0.3, 0.02),
            Words("backward reach of the armrests", "the armrests", "longer at the rear", "shorter at the rear"),
        ),
        when={"arms": "solid"},
    ),
    *group("arm cushions", "arm", Switch.of("has_arm_cushions", False, "armrest cushions"), when={"arms": ANY}),
    *group(
        "arm cushions",
        "arm",
        Length(
            "arm_cushion_thickness",
            0.03,
            (0.01, 0.16, 0.01),
            Words("thickness of the armrest cushions", "the armrest cushions", "thicker", "thinner"),
            (0.02, 0.04),
        ),
        Length(
            "arm_cushion_overhang",
            0.01,
            (0.0, 0.08, 0.01),
            Words("width of the armrest cushions", "the armrest cushions", "wider", "narrower"),
        ),
        Amount(
            "arm_cushion_length",
            0.7,
            (0.3, 1.0, 0.1),
            Words("length of the armrest cushions", "the armrest cushions", "longer", "shorter"),
            (0.5, 0.8),
        ),
        when={"has_arm_cushions": True},
    ),
]


def rules(p: Values) -> Iterator[str]:
    if p.arms != "none" and not p.has_back:
        yield "armrests need a backrest"
    if p.arms in OPEN and p.has_cushion and p.arm_height < p.cushion_thickness + 0.03:
        yield "the armrests sink into the cushion"


def solids(p: Values, deck: Deck, back: Surface) -> list[Solid]:
    if p.arms == "none":
        return []
    front, rear = _top_line(p, deck, back)
    parts = {"post": _on_posts, "loop": _loop, "solid": _side}[p.arms](p, deck, front, rear)
    if p.has_arm_cushions:
        size, margin = p.arm_cushion_thickness, (1 - p.arm_cushion_length) / 2
        ends = [_along(front, rear, t, 0.2 * size) for t in (margin + 0.01, 0.99 - margin)]
        parts.append(
            Sweep(
                "arm/cushion",
                [(*end, p.arm_width + 2 * p.arm_cushion_overhang + 0.002, size) for end in ends],
                0.8,
                paired=True,
            )
        )
    return parts


def _top_line(p: Values, deck: Deck, back: Surface) -> tuple[Point, Point]:
    """The front and rear ends of the middle of the right arm's upper surface."""
    y, z = deck.top + p.arm_height, deck.depth * (p.arm_length - 0.5)
    h = y + p.arm_slope - back.y
    if p.arms == "solid":
        rear_z = back.at(1.0, h)[2] - p.arm_setback - 0.01
        rear = (deck.half_width(max(rear_z, -deck.depth / 2)) + p.arm_spread + p.arm_flare, back.y + h, rear_z)
    elif p.arms_detached:
        rear_z = p.arm_start - deck.depth / 2
        rear = (deck.half_width(rear_z) + p.arm_spread, back.y + h, rear_z)
    else:
        rear = back.at(1.0, min(h, back.top(1.0)), p.post_width / 2 if p.back_frame == "posts" else 0.0)
    z = max(z, rear[2] + 0.1)
    return (deck.half_width(z) + p.arm_spread + p.arm_flare, y, z), rear


def _along(front: Point, rear: Point, t: float, lift: float) -> Point:
    return (
        front[0] + t * (rear[0] - front[0]),
        front[1] + t * (rear[1] - front[1]) + lift,
        front[2] + t * (rear[2] - front[2]),
    )


def _on_posts(p: Values, deck: Deck, front: Point, rear: Point) -> list[Solid]:
    sunk, size = -p.arm_thickness / 2, p.arm_post_thickness
    rest = [(*_along(front, rear, t, sunk), p.arm_width, p.arm_thickness) for t in (0.0, 1.0)]
    parts: list[Solid] = [Sweep("arm/rest", rest, p.arm_roundness, paired=True)]
    first = min((p.arm_overhang + size / 2) / (front[2] - rear[2]), 0.9)
    for index in range(p.arm_post_count):
        x, y, z = _along(front, rear, first + (1 - first) * index / (p.arm_post_count - 0.8 * p.arms_detached), sunk)
        foot = deck.hold(x, z - p.arm_rake)
        knee = (foot[0] + 0.75 * (x - foot[0]), (foot[1] + y) / 2, (foot[2] + z) / 2)
        knots = [(*point, size, size) for point in (foot, knee, (x, y, z))]
        parts.append(Sweep(f"arm/post_{index}", knots, p.arm_roundness, steps=4, upright=True, paired=True))
    return parts


def _loop(p: Values, deck: Deck, front: Point, rear: Point) -> list[Solid]:
    half = p.arm_thickness / 2
    corner, end = (front[0], front[1] - half, front[2] - half), _along(front, rear, 1.0, -half)
    path = [deck.hold(corner[0], corner[2] - p.arm_rake), corner, end]
    if p.arms_detached:
        path.append(deck.hold(end[0], end[2] + 0.04))
    knots = [(*point, p.arm_width, p.arm_thickness) for point in path]
    return [Sweep("arm/loop", knots, p.arm_roundness, steps=5, bend=p.arm_bend + 1.1 * half, paired=True)]


def _side(p: Values, deck: Deck, front: Point, rear: Point) -> list[Solid]:
    spread = min(p.arm_spread, p.arm_width / 2 - 0.004)  # Any further out, it would miss the seat.
    rear_z = max(rear[2], (rear[2] - deck.depth / 2 - p.arm_setback) / 2)
    lower = [(deck.half_width(z) + spread, deck.top - p.arm_drop, z) for z in (front[2], min(rear_z, front[2] - 0.1))]
    # Rows run upwards, the rear one last, so that the front corners can be rounded on their own.
    grid = [[lower[0], front], [lower[1], rear]]
    shortest = min(front[2] - rear[2], p.arm_height + p.arm_drop) / 2
    return [Slab("arm/side", grid, p.arm_width, min(p.arm_bend / shortest, 1.0), 0.05, p.arm_roundness, paired=True)]
