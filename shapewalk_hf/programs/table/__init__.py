"""The table program."""

import math
from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Slab, Solid
from shapewalk_hf.programs.parts.deck import Deck, apron
from shapewalk_hf.programs.parts.drawers import box, drawers
from shapewalk_hf.programs.parts.ends import end_place, ends
from shapewalk_hf.programs.parts.legs import doubt_of_base, leg_lines, misleading_of_base, on_legs, single_legs
from shapewalk_hf.programs.parts.pedestal import pedestal
from shapewalk_hf.programs.parts.stretchers import stretcher_rules, stretchers
from shapewalk_hf.programs.program import Program, Values
from shapewalk_hf.programs.table.guessing import guesses
from shapewalk_hf.programs.table.parameters import LEGGED, PARAMETERS
from shapewalk_hf.programs.table.styles import STYLES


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


def rarity(p: Values, squatness: float, width: float | None) -> float:
    """A table that is taller than it is wide is more likely a stool."""
    return min(max(0.15 * math.log(1.02 / squatness), 0.0), 0.06) + 0.05 * (width is not None and 0.25 < width < 0.48)


TABLE = Program(
    category="table",
    parameters=PARAMETERS,
    solids=solids,
    size_parameters=("top_width", "top_depth", "top_height"),
    plausible_sizes=(0.45, 1.7),
    styles=STYLES,
    guesses=guesses,
    rules=rules,
    principal=(
        "apron_height",
        "foot_radius",
        "column_thickness",
        "end_inset",
        "stretcher_level",
        "shelf_level",
        "drawer_drop",
    ),
    rarity=rarity,
    misleading=misleading_of_base,
    singles=single_legs,
    doubt=doubt_of_base,
    apart=(
        ("shelf/", "shelf/"),
        ("shelf/", "drawer/"),
        ("shelf/", "top/"),
        ("drawer/left", "drawer/right"),
        ("leg/caster", "leg/caster"),
    ),
    synonyms={"tabletop": "top", "apron": "skirt", "casters": "wheels", "pulls": "handles"},
)
