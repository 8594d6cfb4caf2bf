"""The table program."""

from collections.abc import Iterator

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.solids import Slab, Solid
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Value, Words, group
from shapewalk_hf.programs.parts import measuring
from shapewalk_hf.programs.parts.deck import Deck, apron, apron_parameters
from shapewalk_hf.programs.parts.drawers import DRAWER_PARAMETERS, box, drawers
from shapewalk_hf.programs.parts.ends import END_PARAMETERS, end_place, ends
from shapewalk_hf.programs.parts.legs import leg_lines, leg_parameters, on_legs
from shapewalk_hf.programs.parts.pedestal import pedestal, pedestal_parameters
from shapewalk_hf.programs.parts.stretchers import stretcher_parameters, stretcher_rules, stretchers
from shapewalk_hf.programs.program import Guess, Program, Style, Values

BASES = {
    "legs": "separate legs",
    "pedestal": "a pedestal base",
    "trestle": "trestle ends",
    "panels": "panel ends",
    "sled": "a sled base",
    "crossed": "crossed legs",
}
LEGGED = ("legs", "sled", "crossed")

PARAMETERS = [
    *group(
        "top size",
        "top",
        Length(
            "top_width",
            1.2,
            (0.32, 3.2, 0.04),
            Words(
                "table width|table length",
                "the table|the tabletop",
                "wider|longer",
                "narrower",
                "widen the table",
                "narrow the table",
            ),
            (1.0, 1.9),
        ),
        Length(
            "top_depth",
            0.8,
            (0.28, 2.0, 0.04),
            Words("table depth", "the table|the tabletop", "deeper", "shallower", "deepen the table"),
            (0.7, 1.0),
        ),
        Length(
            "top_height",
            0.74,
            (0.18, 1.5, 0.02),
            Words(
                "table height",
                "the table",
                "taller|higher",
                "lower",
                "raise the tabletop|raise the table",
                "lower the tabletop|lower the table",
            ),
            (0.7, 0.78),
        ),
        Length(
            "top_thickness",
            0.035,
            (0.005, 0.305, 0.01),
            Words(
                "tabletop thickness",
                "the tabletop",
                "thicker",
                "thinner|slimmer",
                "thicken the tabletop",
                "slim down the tabletop",
            ),
            (0.02, 0.06),
        ),
    ),
    *group(
        "top outline",
        "top",
        Amount(
            "top_roundness",
            0.0,
            (0.0, 1.0, 0.1),
            Words(
                "tabletop roundness",
                "the tabletop",
                "rounder",
                "squarer|less round",
                "round off the tabletop",
                "square off the tabletop",
                "tabletop squareness",
            ),
            (0.0, 0.3),
        ),
        Amount(
            "top_front_roundness",
            0.0,
            (0.0, 1.0, 0.25),
            Words("roundness of the front of the tabletop", "the front of the tabletop", "rounder", "squarer"),
        ),
        Length(
            "top_bow",
            0.0,
            (0.0, 0.21, 0.03),
            Words(
                "bow of the front edge",
                "the front edge",
                "more bowed",
                "straighter",
                inverse="straightness of the front edge",
            ),
        ),
    ),
    *group(
        "edge profile",
        "top",
        Amount(
            "edge_softness",
            0.25,
            (0.0, 1.0, 0.25),
            Words(
                "softness of the tabletop edges",
                "the tabletop edges",
                "softer",
                "sharper|crisper",
                "soften the tabletop edges",
                "sharpen the tabletop edges",
            ),
            (0.0, 1.0),
        ),
        Switch.of("has_edge_step", False, "a stepped edge"),
        Length(
            "edge_step_height",
            0.02,
            (0.01, 0.15, 0.01),
            Words("height of the stepped edge", "the stepped edge", "taller", "shorter"),
            when={"has_edge_step": True},
        ),
        Length(
            "edge_step_inset",
            0.015,
            (0.0, 0.3, 0.015),
            Words("inset of the stepped edge", up="recess the stepped edge", down="move the stepped edge outwards"),
            when={"has_edge_step": True},
        ),
    ),
    *apron_parameters("apron", default=True, height=0.08, inset=0.04),
    *group(
        "back panel",
        "apron",
        Switch.of("has_back_panel", False, "a back panel"),
        when={"base": ("legs", "trestle", "panels")},
    ),
    *group(
        "back panel",
        "apron",
        Amount(
            "back_panel_reach",
            0.5,
            (0.15, 1.0, 0.05),
            Words("height of the back panel", "the back panel", "taller", "shorter"),
            (0.3, 0.7),
        ),
        Length(
            "back_panel_inset",
            0.06,
            (0.0, 0.6, 0.02),
            Words("inset of the back panel", up="move the back panel forwards", down="move the back panel backwards"),
        ),
        when={"has_back_panel": True},
    ),
    *group("base", "leg", Choice("base", "legs", BASES)),
    *leg_parameters(bases=LEGGED, frames=("sled",), thickness=0.06, thickest=0.36, inset=0.06, reach=0.6),
    *pedestal_parameters(column=0.1, thickest=0.8, widest=0.8),
    *END_PARAMETERS,
    *stretcher_parameters({"base": LEGGED}, thickest=0.15),
    *group(
        "shelf", "shelf", Switch.of("has_shelf", False, "a shelf"), when={"base": ("legs", "sled", "trestle", "panels")}
    ),
    *group(
        "shelf",
        "shelf",
        Amount(
            "shelf_level",
            0.25,
            (0.05, 0.9, 0.05),
            Words("shelf height", "the shelf", "higher", "lower", "raise the shelf", "lower the shelf"),
            (0.15, 0.5),
        ),
        Length(
            "shelf_thickness",
            0.02,
            (0.005, 0.125, 0.005),
            Words("shelf thickness", "the shelf", "thicker", "thinner"),
            (0.015, 0.03),
        ),
        Length("shelf_overhang", 0.0, (-0.3, 0.15, 0.015), Words("shelf depth", "the shelf", "deeper", "shallower")),
        Count("shelf_count", 1, (1, 3), "shelf", "shelves"),
        when={"has_shelf": True},
    ),
    *DRAWER_PARAMETERS,
]


def solids(p: Values) -> list[Solid]:
    front = p.top_roundness + (1 - p.top_roundness) * p.top_front_roundness
    deck = Deck(
        p.top_width, p.top_depth, p.top_height, p.top_thickness, front, p.top_roundness, p.edge_softness, bow=p.top_bow
    )
    parts: list[Solid] = [Slab("top/board", deck.grid(), deck.thickness, front, p.top_roundness, p.edge_softness)]
    if p.has_edge_step:
        inset = p.edge_step_inset + 0.002
        grid = deck.grid(0.001 - (deck.thickness + p.edge_step_height) / 2, inset, inset, inset)
        parts.append(Slab("top/step", grid, p.edge_step_height + 0.002, front, p.top_roundness, p.edge_softness))
    if p.has_apron:
        parts.append(apron(p, deck, "apron/frame"))
    if p.base in LEGGED:
        lines = leg_lines(p, deck)
        parts += on_legs(p, lines) + stretchers(p, lines)
    else:
        parts += pedestal(p, deck) if p.base == "pedestal" else ends(p, deck)
    underside = deck.top - deck.thickness
    if p.has_back_panel:
        x, z = _between_supports(p, deck, 1.0)[0], deck.corner(-1)[1] + p.back_panel_inset
        parts.append(
            box(
                "apron/back_panel",
                (-x, x),
                (underside * (1 - p.back_panel_reach), deck.socket(0.0, 0.0)),
                (z, z + 0.018),
            )
        )
    for index in range(p.shelf_count if p.has_shelf else 0):
        level = p.shelf_level + (1 - p.shelf_level) * index / p.shelf_count
        x, rear, front_z = _between_supports(p, deck, level)
        y, extra = (
            max(level * underside - p.shelf_thickness / 2, 0.002),
            max(p.shelf_overhang, 0.04 - (front_z - rear) / 2),
        )
        parts.append(box(f"shelf/board_{index}", (-x, x), (y, y + p.shelf_thickness), (rear - extra, front_z + extra)))
    return parts + drawers(p, deck)


def _between_supports(p: Values, deck: Deck, level: float) -> tuple[float, float, float]:
    """The right, rear and front bounds of a board that reaches into the supports at a share of their height."""
    if p.base not in LEGGED:
        x, reach = end_place(p, deck)
        return x, -0.96 * reach, 0.96 * reach
    front, rear = (leg.at(level) for leg in leg_lines(p, deck))
    return max(front[0], rear[0]), rear[2], front[2]


def rules(p: Values) -> Iterator[str]:
    yield from stretcher_rules(p)
    if p.top_height - p.top_thickness - (p.apron_height if p.has_apron else 0) < 0.03:
        yield "the top leaves no room for a base"
    if p.drawers != "none" and p.has_apron and p.apron_inset < p.drawer_front_inset:
        yield "the apron blocks the drawers"


def guesses(points: Floats) -> list[Guess]:
    x, y, z = points.T
    height = float(y.max())
    top = measuring.extent(y, 6)[1]
    board = points[y > top - 0.02 * height]
    width, depth = np.ptp(board[:, 0]), np.ptp(board[:, 2])
    middle = (np.abs(x) < 0.4 * width) & (np.abs(z) < 0.3 * depth)
    levels = measuring.levels(y[middle], top, 0.008 * height)
    underside = next((level for level in levels if level > 0.6 * top), top - 0.015 * height)
    in_corners = (np.abs(board[:, 0]) > 0.4 * width) & (np.abs(board[:, 2]) > 0.4 * depth)
    roundness = 0.0 if in_corners.mean() > 0.01 else 1.0
    shrink = 1 - 0.293 * roundness
    plain: dict[str, Value] = {
        "top_width": width,
        "top_depth": depth,
        "top_height": top,
        "top_thickness": top - underside,
        "top_roundness": roundness,
        "has_apron": False,
    }
    legged = plain | measuring.leg_guess(points, width * shrink, depth * shrink, underside)
    low = np.abs(x[(y > 0.1 * underside) & (y < 0.6 * underside)])
    inner, outer = measuring.extent(low[low > 0.7 * measuring.extent(low)[1]], 15)
    at_ends: dict[str, Value] = {"end_inset": width * shrink / 2 - outer, "end_thickness": outer - inner}
    column = plain | measuring.pedestal_guess(points, underside)
    found = [
        legged,
        legged | {"has_apron": True},
        plain | at_ends | {"base": "panels"},
        plain | at_ends | {"base": "trestle"},
        column,
        column | {"pedestal_foot": "disc"},
    ]
    if levels and levels[-1] < underside - 0.1 * height:
        found.append(legged | {"has_shelf": True, "shelf_level": levels[-1] / underside})
    return [Guess(values) for values in found]


_PLAIN: Style = {
    "base": "legs",
    "leg_count": 4,
    "turned_legs": False,
    "stretchers": "none",
    "stretcher_tiers": 1,
    "has_apron": False,
    "has_back_panel": False,
    "has_shelf": False,
    "shelf_count": 1,
    "drawers": "none",
    "has_casters": False,
    "has_edge_step": [False, False, False, True],
    "has_drawer_pulls": True,
    "stretcher_thickness": (0.02, 0.035),
    "cross_plane": "side",
}
_LOW: Style = {
    **_PLAIN,
    "top_height": (0.34, 0.5),
    "top_width": (0.8, 1.3),
    "top_depth": (0.5, 0.72),
    "leg_thickness": (0.03, 0.06),
}
_ROUND: Style = {**_PLAIN, "top_width": 0.88, "top_depth": 0.88, "top_roundness": 1.0}
_DESK: Style = {**_PLAIN, "top_depth": (0.56, 0.76), "top_roundness": 0.0, "has_back_panel": [False, True]}

STYLES: dict[str, tuple[float, Style]] = {
    "dining": (
        4,
        {
            **_PLAIN,
            "has_apron": True,
            "turned_legs": [False, False, True],
            "stretchers": ["none", "none", "h", "sides", "x"],
            "leg_splay": 0.0,
            "front_leg_splay": 0.0,
            "rear_leg_splay": 0.0,
            "rear_leg_curve": 0.0,
            "drawers": ["none", "none", "row"],
        },
    ),
    "coffee": (
        3,
        {
            **_LOW,
            "has_shelf": [True, True, False],
            "has_apron": [False, True],
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
        },
    ),
    "oval": (
        1.5,
        {
            **_LOW,
            "top_roundness": 1.0,
            "leg_count": [3, 4],
            "leg_roundness": 1.0,
            "leg_taper": (0.3, 0.5),
            "leg_splay": 0.06,
            "front_leg_splay": 0.06,
            "rear_leg_splay": 0.06,
            "rear_leg_curve": 0.0,
        },
    ),
    "side": (
        2,
        {
            **_PLAIN,
            "top_width": (0.44, 0.6),
            "top_depth": (0.4, 0.52),
            "top_height": (0.5, 0.9),
            "leg_thickness": (0.03, 0.05),
            "leg_bow": (0.0, 0.02),
            "has_shelf": [False, True],
            "shelf_count": [1, 1, 2],
            "drawers": ["none", "row"],
            "drawer_count": 1,
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
        },
    ),
    "round": (
        1,
        {
            **_ROUND,
            "has_apron": [False, True],
            "leg_count": [3, 4, 4],
            "stretchers": ["none", "ring"],
            "leg_roundness": 1.0,
            "leg_thickness": (0.025, 0.06),
            "leg_curve": (0.0, 0.1),
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
            "leg_splay": 0.0,
        },
    ),
    "cafe": (
        2.5,
        {
            **_ROUND,
            "base": "pedestal",
            "top_roundness": [0.0, 0.2, 1.0, 1.0],
            "top_height": (0.7, 1.1),
            "star_count": [3, 4, 4],
            "foot_radius": (0.26, 0.42),
            "spoke_rise": (0.0, 0.2),
            "has_casters": [False, False, False, True],
        },
    ),
    "trestle": (
        2,
        {
            **_PLAIN,
            "base": "trestle",
            "end_inset": (0.1, 0.3),
            "has_beam": [True, True, False],
            "trestle_post_count": [1, 1, 2],
        },
    ),
    "frame": (
        2,
        {
            **_PLAIN,
            "base": ["sled", "crossed"],
            "leg_thickness": (0.028, 0.06),
            "leg_inset": (0.05, 0.2),
            "frame_bend": (0.01, 0.07),
            "leg_splay": 0.0,
            "top_height": [0.42, 0.74],
            "stretchers": ["none", "ends"],
        },
    ),
    "desk": (
        2.5,
        {
            **_DESK,
            "base": "panels",
            "end_inset": 0.02,
            "end_thickness": (0.02, 0.04),
            "has_beam": False,
            "drawers": ["none", "left", "right", "both"],
            "drawer_drop": (0.3, 0.6),
            "drawer_count": [2, 3, 4],
            "drawer_side_inset": 0.04,
            "end_panel_depth": 0.95,
        },
    ),
    "writing": (
        1.5,
        {
            **_DESK,
            "has_back_panel": False,
            "drawers": ["row", "both", "right"],
            "drawer_count": [1, 2],
            "leg_thickness": (0.035, 0.05),
            "rear_leg_curve": 0.0,
        },
    ),
}

TABLE = Program(
    category="table",
    parameters=PARAMETERS,
    solids=solids,
    size_parameters=("top_width", "top_depth", "top_height"),
    plausible_sizes=(0.45, 1.7),
    styles=STYLES,
    guesses=guesses,
    rules=rules,
    apart=(
        ("shelf/", "shelf/"),
        ("shelf/", "drawer/"),
        ("shelf/", "top/"),
        ("drawer/left", "drawer/right"),
        ("leg/caster", "leg/caster"),
    ),
    synonyms={"tabletop": "top", "apron": "skirt", "casters": "wheels", "pulls": "handles"},
)
