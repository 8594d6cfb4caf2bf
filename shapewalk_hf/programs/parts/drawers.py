"""Drawers that hang under a board."""

from shapewalk_hf.geometry.solids import Solid, Sweep
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Words, group
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values

KINDS = {
    "none": "the drawers",
    "row": "a row of drawers",
    "left": "a stack of drawers on the left",
    "right": "a stack of drawers on the right",
    "both": "a stack of drawers on each side",
}
SEAM, FRONT = 0.008, 0.016  # Between fronts, and their thickness.

DRAWER_PARAMETERS = [
    *group("drawers", "drawer", Choice("drawers", "none", KINDS)),
    *group(
        "drawers",
        "drawer",
        Length(
            "drawer_drop",
            0.14,
            (0.04, 0.9, 0.02),
            Words("height of the drawer case", "the drawer case", "taller", "shorter"),
            (0.1, 0.2),
        ),
        Count("drawer_count", 2, (1, 5), "drawer in each case", "drawers in each case"),
        Amount(
            "drawer_width",
            0.3,
            (0.15, 0.6, 0.025),
            Words("drawer width", "the drawers", "wider", "narrower"),
            (0.25, 0.35),
            when={"drawers": ("left", "right", "both")},
        ),
        Length(
            "drawer_side_inset",
            0.06,
            (0.0, 0.6, 0.02),
            Words(
                "side inset of the drawers",
                up="move the drawers in from the sides",
                down="move the drawers out towards the sides",
            ),
        ),
        Length(
            "drawer_front_inset",
            0.02,
            (0.0, 0.3, 0.02),
            Words("front inset of the drawers", up="recess the drawers", down="bring the drawers forwards"),
        ),
        Length(
            "drawer_rear_inset",
            0.04,
            (0.0, 0.6, 0.02),
            Words("rear inset of the drawers", "the drawers", "shorter at the rear", "longer at the rear"),
        ),
        Switch.of("has_drawer_pulls", True, "drawer pulls"),
        Length(
            "drawer_pull_width",
            0.03,
            (0.03, 0.24, 0.03),
            Words("width of the drawer pulls", "the drawer pulls", "wider", "narrower"),
            (0.03, 0.15),
            when={"has_drawer_pulls": True},
        ),
        when={"drawers": tuple(KINDS)[1:]},
    ),
]


def box(
    name: str, x: tuple[float, float], y: tuple[float, float], z: tuple[float, float], roundness: float = 0.0
) -> Sweep:
    """A block between the given bounds."""
    knots = [
        ((x[0] + x[1]) / 2, level, (z[0] + z[1]) / 2, max(x[1] - x[0], 0.002), max(z[1] - z[0], 0.002)) for level in y
    ]
    return Sweep(name, knots, roundness, upright=True, sides=24 if roundness else 12)


def drawers(p: Values, deck: Deck) -> list[Solid]:
    if p.drawers == "none":
        return []
    corner_x, corner_z = deck.corner(1)
    outer, front = max(corner_x - p.drawer_side_inset, 0.1), corner_z - p.drawer_front_inset
    rear, top = min(deck.corner(-1)[1] + p.drawer_rear_inset, front - 0.1), deck.top - deck.thickness
    inner = outer - p.drawer_width * deck.width
    spans = {"row": (-outer, outer), "left": (-outer, -inner), "right": (inner, outer)}
    solids: list[Solid] = []
    for case in ("left", "right") if p.drawers == "both" else (p.drawers,):
        (left, right), bottom = spans[case], top - p.drawer_drop
        solids.append(
            box(f"drawer/{case}_case", (left, right), (bottom, deck.socket(0.0, 0.0)), (rear, front - FRONT / 2))
        )
        for index in range(p.drawer_count):
            x = _share(left, right, index, p.drawer_count) if case == "row" else _share(left, right, 0, 1)
            y = _share(bottom, top, 0, 1) if case == "row" else _share(bottom, top, index, p.drawer_count)
            solids.append(box(f"drawer/{case}_front_{index}", x, y, (front - FRONT, front + 0.002)))
            if p.has_drawer_pulls:
                middle, level, half = sum(x) / 2, sum(y) / 2, p.drawer_pull_width / 2
                solids.append(
                    box(
                        f"drawer/{case}_pull_{index}",
                        (middle - half, middle + half),
                        (level - 0.009, level + 0.009),
                        (front - 0.002, front + 0.025),
                    )
                )
    return solids


def _share(start: float, end: float, index: int, count: int) -> tuple[float, float]:
    size = (end - start) / count
    seam = min(SEAM, size / 2) / 2
    return start + index * size + seam, start + (index + 1) * size - seam
