"""The vase program."""

import math
from collections.abc import Iterator

from shapewalk_hf.geometry.solids import Solid, Sweep
from shapewalk_hf.programs.parts.vessel import Profile, Section, flank, lining, radius_at
from shapewalk_hf.programs.program import Program, Values
from shapewalk_hf.programs.vase.guessing import guesses
from shapewalk_hf.programs.vase.parameters import PARAMETERS
from shapewalk_hf.programs.vase.styles import STYLES

JOINT = 0.0015  # How far one part reaches into the next.


def solids(p: Values) -> list[Solid]:
    section = Section(p.body_roundness, p.body_aspect, p.facet_count if p.section == "faceted" else 0, p.facet_turn)
    bottom = p.foot_height if p.has_foot else 0.0
    outside = _body_profile(p, bottom)
    parts: list[Solid] = [section.turned("body/shell", outside + _cavity(p, outside))]
    if p.has_foot:
        plinth, radius = p.plinth_share * bottom, p.foot_width / 2
        stem = flank(
            (bottom + JOINT, p.stem_share * p.base_width / 2 - 0.001), (plinth, radius), p.foot_fullness, 0.0, 5
        )
        parts.append(section.turned("foot/stem", [(0.0, radius), *stem[::-1]]))
    upper = section
    if p.has_neck:
        upper = Section(
            p.body_roundness + (1 - p.body_roundness) * p.neck_rounding,
            section.aspect + (1 - section.aspect) * p.neck_rounding,
            section.facets,
            section.turn,
        )
        outside += _neck(p, upper, outside[-1], parts)
    if p.has_lid:
        parts += _lid(p, upper, outside[-1][0], outside[-1][1] + (p.lip_overhang if p.has_lip else 0.0))
    return parts + [_handle(p, index, (section, upper), outside) for index in range(p.handle_count)]


def _body_profile(p: Values, bottom: float) -> Profile:
    slopes = p.body_height * (1 - p.belly_band)
    low, top = bottom + p.belly_level * slopes, bottom + p.body_height
    high, radius = top - (1 - p.belly_level) * slopes + 0.0005, p.belly_width / 2
    lower = flank((bottom, p.base_width / 2), (low, radius), p.lower_fullness, p.lower_swell, 8)
    return lower + flank((top + 0.001, p.shoulder_width / 2), (high, radius), p.upper_fullness, p.upper_swell, 8)[::-1]


def _cavity(p: Values, outside: Profile) -> Profile:
    if not p.is_hollow:
        return []
    top = outside[-1][0]
    floor = min(outside[0][0] + max(p.floor_level * p.body_height, p.wall_thickness), top - 0.004)
    inner = lining(outside, p.wall_thickness)
    # Rings under the floor gather just above it, so that their number stays the same.
    at_floor, spacing = radius_at(inner[::-1], floor), 0.0001
    return [
        (y, radius) if y > floor + spacing * (len(inner) - ring) else (floor + spacing * (len(inner) - ring), at_floor)
        for ring, (y, radius) in enumerate(inner)
    ]


def _neck(p: Values, section: Section, root: tuple[float, float], parts: list[Solid]) -> Profile:
    """Adds the neck's parts, and returns its outer profile."""
    (y, start), middle, end = root, p.neck_width / 2, p.mouth_width / 2
    shares = [step / 8 for step in range(9)]
    outside = [
        (
            y + 0.0003 + t * p.neck_length,
            middle + (start - middle) * max(1 - 2 * t, 0) ** 2 + (end - middle) * max(2 * t - 1, 0) ** 2,
        )
        for t in shares
    ]
    wall = min(p.wall_thickness, 0.8 * start)
    outline = [(y - JOINT, start - 0.3 * wall), *outside]
    if p.is_hollow:
        outline += [*lining(outside, wall), (y - JOINT, start - 0.7 * wall)]
    parts.append(section.turned("neck/tube", outline, closed=p.is_hollow))
    if p.has_lip:
        top = outside[-1][0] + 0.0005
        low, reach = top - p.lip_height, end + p.lip_overhang
        inner = [(top, end - 0.4 * wall), (low, max(radius_at(outside, low) - 0.4 * wall, 0.002))]
        parts.append(
            section.turned("neck/lip", [(low, max(reach, inner[1][1] + 0.002)), (top, reach), *inner], closed=True)
        )
    return outside


def _lid(p: Values, section: Section, y: float, opening: float) -> list[Solid]:
    radius, rim = opening + p.lid_overhang + 0.0005, y + p.lid_thickness
    peak = rim + p.lid_dome + 0.001
    parts: list[Solid] = [
        section.turned("lid/cap", [(y - JOINT, radius), *flank((peak, 0.004), (rim, radius), 0.7, 0.0, 5)[::-1]])
    ]
    if p.has_knob:
        outline = [
            (peak - 0.004 + t * p.knob_height, share * p.knob_width / 2)
            for t, share in ((0, 0.5), (0.3, 0.4), (0.55, 0.95), (0.8, 1), (1, 0.7), (1.1, 0.3))
        ]
        parts.append(section.turned("lid/knob", outline))
    return parts


def _handle(p: Values, index: int, sections: tuple[Section, Section], outside: Profile) -> Sweep:
    angle = 2 * math.pi * (index + p.handle_turn) / p.handle_count
    bottom, height = outside[0][0], outside[-1][0] - outside[0][0]
    high = bottom + p.handle_top * height
    low = min(bottom + p.handle_bottom * height, high - 0.01)
    upper, lower = (radius_at(outside, y) * sections[y > bottom + p.body_height].reach(angle) for y in (high, low))
    path = [
        (upper - 0.004, high),
        (upper + p.handle_reach, high + p.handle_rise),
        (lower + p.handle_lower_reach, low + 0.2 * (high - low)),
        (lower - 0.004, low),
    ]
    out_x, out_z = math.cos(angle), -math.sin(angle)
    knots = [(radius * out_x, y, radius * out_z, p.handle_width, p.handle_thickness) for radius, y in path]
    return Sweep(f"handle/{index}", knots, p.handle_roundness, (-out_z, 0.0, out_x), steps=5, bend=p.handle_bend)


def rules(p: Values) -> Iterator[str]:
    if p.handle_count and p.handle_top - p.handle_bottom < 0.1:
        yield "the handles' ends are too close together"
    if p.has_lip and p.lip_height > p.neck_length + 0.002:
        yield "the lip is taller than the neck"
    if p.is_hollow and 2 * p.wall_thickness + 0.004 > min(
        p.shoulder_width, min(p.neck_width, p.mouth_width) if p.has_neck else math.inf
    ):
        yield "the wall closes the opening"


def misleading(before: Values, after: Values) -> Iterator[str]:
    yield from (name for name in ("handle_turn", "facet_turn") if abs(vars(after)[name] - vars(before)[name]) > 0.45)
    # A flank fills out only if it runs some way to an end that is narrower.
    slopes = after.body_height * (1 - after.belly_band)
    for name, widening, height in (
        ("lower_fullness", after.belly_width - after.base_width, slopes * after.belly_level),
        ("upper_fullness", after.belly_width - after.shoulder_width, slopes * (1 - after.belly_level)),
        ("foot_fullness", after.foot_width - after.stem_share * after.base_width, after.body_height),
    ):
        if widening < 0.015 or height < 0.12 * after.body_height:
            yield name


VASE = Program(
    category="vase",
    parameters=PARAMETERS,
    solids=solids,
    size_parameters=("body_height", "belly_width"),
    plausible_sizes=(0.5, 2.5),
    outline_tolerance=0.055,  # A chair's fit may miss a rung, but what sticks out of a vase is a spout.
    styles=STYLES,
    guesses=guesses,
    rules=rules,
    principal=("neck_length", "mouth_width", "foot_height", "foot_width", "handle_reach"),
    misleading=misleading,
    singles=lambda p: ["the handles"] if p.handle_count == 1 else [],
    apart=(("handle/", "handle/"),),
    synonyms={"lid": "cover", "lip": "rim", "mouth": "opening"},
)
