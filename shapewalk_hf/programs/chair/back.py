"""The backrest: a frame and its filling, all laid on one curved surface."""

import math
from collections.abc import Iterator, Sequence

from shapewalk_hf.geometry.solids import Point, Slab, Solid, Sweep
from shapewalk_hf.programs.chair.back_parameters import PARAMETERS as PARAMETERS
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.program import Values

ACROSS = (-1.0, -0.5, 0.0, 0.5, 1.0)
THIRDS = (0.0, 1 / 3, 2 / 3, 1.0)


class Surface:
    """u runs from the left edge (-1) to the right (1); h is the height above the rear of the seat."""

    def __init__(self, p: Values, deck: Deck) -> None:
        self.z = p.back_inset - deck.depth / 2
        self.y = deck.middle(0.0, self.z) + deck.thickness / 2
        self.height, self.arch = p.back_height, p.back_arch * p.back_height
        self.half_width = p.back_width * deck.half_width(-deck.depth / 2)
        self.flare, self.curve, self.scoop = p.back_flare, p.back_curve, p.back_scoop
        self.lean, self.wrap = math.tan(math.radians(p.back_lean)), math.radians(p.back_wrap) + 1e-4
        self.reach = 1 / math.sin(self.wrap)

    def top(self, u: float) -> float:
        return self.height - self.arch * u * u

    def at(self, u: float, h: float, inset: float = 0.0, forward: float = 0.0) -> Point:
        """`inset` draws the edges in; `forward` moves towards the sitter."""
        t = h / self.height if h > 0 else 0.0
        radius = (self.half_width * (1 + self.flare * t) - inset) * self.reach - forward
        rest = 1 - t
        z = self.z + forward - h * self.lean + (4 * self.curve * t + self.scoop * rest * rest) * rest
        angle = u * self.wrap
        return radius * math.sin(angle), self.y + h, z + radius * (1 - math.cos(angle))


def rules(p: Values) -> Iterator[str]:
    if not p.has_back:
        return
    if p.back_fill in ("slats", "open") and not p.has_top_rail:
        yield f"a back with back_fill {p.back_fill!r} needs a top rail"
    if p.back_fill == "cross" and p.back_frame != "posts":
        yield "a cross needs posts"
    bottom = (
        p.bottom_rail_level + p.bottom_rail_height
        if p.has_bottom_rail
        else p.back_gap
        if p.back_fill in ("panel", "rails", "cross")
        else 0
    )
    rail = p.top_rail_height if p.has_top_rail and p.back_fill != "panel" else 0
    if p.back_height * (1 - p.back_arch) - rail - bottom < 0.02:
        yield "the back is too short for what it holds"


def solids(p: Values, deck: Deck, surface: Surface) -> list[Solid]:
    if not p.has_back:
        return []
    edge = p.post_width / 2 if p.back_frame == "posts" else 0.0
    parts = _frame(p, deck, surface, edge)
    if p.has_top_rail:
        inset = edge / 2 - p.top_rail_overhang
        grid = [[surface.at(u, surface.top(u) - drop, inset) for u in ACROSS] for drop in (p.top_rail_height, 0.0)]
        rounding = p.top_rail_roundness
        parts.append(Slab("back/top_rail", grid, p.top_rail_thickness, rounding / 2, rounding, rounding))
    if p.back_fill == "panel":
        parts += _panel(p, surface, edge)
    elif p.back_fill == "slats":
        parts += _slats(p, deck, surface, edge)
    elif p.back_fill == "rails":
        parts += _rails(p, surface, edge)
    elif p.back_fill == "cross":
        low, high = p.back_gap, surface.top(1.0) - (p.top_rail_height if p.has_top_rail else p.cross_width)
        points = [surface.at(2 * t - 1, low + t * (high - low), edge) for t in THIRDS]
        parts.append(
            Sweep("back/cross", [(*point, p.cross_width, 0.6 * p.post_depth) for point in points], steps=6, paired=True)
        )
    return parts


def _rooted(deck: Deck, points: list[Point]) -> list[Point]:
    """A path up the back whose foot is moved into the seat."""
    x, _, z = points[0]
    root = deck.hold(x, z)
    second = points[1]
    return [root, (second[0] + (root[0] - x) * 0.2, second[1], second[2] + (root[2] - z) * 0.2), *points[2:]]


def _frame(p: Values, deck: Deck, surface: Surface, edge: float) -> list[Solid]:
    if p.back_frame == "posts":
        rise = (
            max(p.post_rise, -0.5 * p.top_rail_height) - 0.002 if p.has_top_rail else p.post_rise
        )  # Posts carry the rail.
        top = max(surface.top(1.0) + rise, 0.03)
        path = _rooted(deck, [surface.at(1.0, t * top, edge) for t in THIRDS])
        knots = []
        for t, point in zip(THIRDS, path, strict=True):
            left = 1 - p.post_taper * t
            knots.append((*point, p.post_width * left, p.post_depth * left))
        return [Sweep("back/post", knots, p.post_roundness, steps=6, paired=True)]
    if p.back_frame == "spine":
        behind = -(p.panel_thickness if p.back_fill == "panel" else 0.0) / 2 - 0.3 * p.spine_depth
        path = _rooted(deck, [surface.at(0.0, t * p.spine_reach * surface.height, forward=behind) for t in THIRDS])
        return [Sweep("back/spine", [(*point, p.spine_width, p.spine_depth) for point in path], 0.4, steps=6)]
    return []


def _panel(p: Values, surface: Surface, edge: float) -> list[Solid]:
    def grid(margin: float, bottom: float, forward: float) -> list[list[Point]]:
        tops = [max(surface.top(u) - margin, bottom + 0.02) for u in ACROSS]
        rows = []
        for t in THIRDS:
            inset = min(edge + margin - 4 * t * (1 - t) * p.panel_bulge, 0.7 * surface.half_width)
            rows.append(
                [
                    surface.at(u, bottom + t * (top - bottom), inset, forward)
                    for u, top in zip(ACROSS, tops, strict=True)
                ]
            )
        return rows

    corners = (p.panel_bottom_roundness, p.panel_top_roundness)
    parts: list[Solid] = [
        Slab("back/panel", grid(0.003 * p.has_top_rail, p.back_gap, 0.0), p.panel_thickness, *corners, p.panel_softness)
    ]
    if p.has_pad:
        forward = (p.panel_thickness + p.pad_thickness) / 2 - 0.004
        pad = grid(p.pad_margin, max(p.back_gap, 0.0) + p.pad_lift, forward)
        parts.append(
            Slab("back/pad", pad, p.pad_thickness, max(corners[0], 0.15), max(corners[1], 0.15), 0.8, p.pad_crown)
        )
    return parts


def _slats(p: Values, deck: Deck, surface: Surface, edge: float) -> list[Solid]:
    count = p.slat_count
    bottom = p.bottom_rail_level + p.bottom_rail_height / 2 if p.has_bottom_rail else 0.0
    parts: list[Solid] = []
    if p.has_bottom_rail:
        parts.append(
            _rail("back/bottom_rail", surface, [bottom] * 5, edge, p.bottom_rail_height, p.slat_thickness + 0.006, 0.0)
        )
    outermost = p.slat_spread * ((count - 1) / (count + 1) if edge else 0.9)
    for index in range(count):
        u = outermost * (2 * index / (count - 1) - 1)
        top = surface.top(u) - 0.85 * p.top_rail_height
        path = [surface.at(u * (1 - p.slat_fan * (1 - t)), bottom + t * (top - bottom), edge) for t in THIRDS]
        if not p.has_bottom_rail:
            path = _rooted(deck, path)
        across = (math.cos(u * surface.wrap), 0.0, math.sin(u * surface.wrap))
        knots = [(*point, p.slat_width, p.slat_thickness) for point in path]
        parts.append(Sweep(f"back/slat_{index}", knots, p.slat_roundness, across, steps=4))
    return parts


def _rails(p: Values, surface: Surface, edge: float) -> list[Solid]:
    half = p.rail_height / 2
    low = p.back_gap + half
    # A top rail takes the place of one more rail.
    high = surface.top(1.0) - (p.top_rail_height - half if p.has_top_rail else half + 0.004)
    spacing = (high - low) / (p.rail_count - 1 + p.has_top_rail)
    return [
        _rail(
            f"back/rail_{index}",
            surface,
            [low + index * spacing + p.rail_arch * (1 - u * u) for u in ACROSS],
            edge,
            p.rail_height,
            p.rail_thickness,
            p.rail_roundness,
        )
        for index in range(p.rail_count)
    ]


def _rail(
    name: str,
    surface: Surface,
    heights: Sequence[float],
    edge: float,
    height: float,
    thickness: float,
    roundness: float,
) -> Sweep:
    knots = [(*surface.at(u, h, edge), height, thickness) for u, h in zip(ACROSS, heights, strict=True)]
    return Sweep(name, knots, roundness, (0.0, 1.0, -surface.lean), steps=8)
