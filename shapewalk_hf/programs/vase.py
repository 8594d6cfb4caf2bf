"""The vase program."""

import math
from collections.abc import Iterator

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.solids import Solid, Sweep
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Value, Words, group
from shapewalk_hf.programs.parts.measuring import periodicity
from shapewalk_hf.programs.parts.vessel import Profile, Section, flank, lining, radius_at
from shapewalk_hf.programs.program import Guess, Program, Style, Values

BANDS = 24  # Heights at which a cloud's width is measured.
JOINT = 0.0015  # How far one part reaches into the next.


def _size(
    name: str, default: float, span: tuple[float, float, float], thing: str, usual: tuple[float, float] | None = None
) -> Length:
    """The width, height or thickness of a thing, as the name's last word says."""
    measure = name.rpartition("_")[2]
    more, less = {
        "width": ("wider|broader", "narrower|slimmer"),
        "height": ("taller", "shorter"),
        "thickness": ("thicker", "thinner"),
    }[measure]
    return Length(name, default, span, Words(f"{measure} of {thing}", thing, more, less), usual)


PARAMETERS = [
    *group(
        "body size",
        "body",
        _size("body_height", 0.24, (0.05, 0.7, 0.01), "the body", (0.18, 0.34)),
        _size("belly_width", 0.18, (0.04, 0.6, 0.01), "the belly", (0.14, 0.26)),
        _size("base_width", 0.1, (0.02, 0.5, 0.01), "the base", (0.07, 0.13)),
        _size("shoulder_width", 0.08, (0.015, 0.6, 0.005), "the top of the body", (0.05, 0.12)),
    ),
    *group(
        "profile",
        "body",
        Amount(
            "belly_level",
            0.5,
            (0.05, 0.95, 0.05),
            Words("level of the belly", "the belly", "higher", "lower", "raise the belly", "lower the belly"),
            (0.3, 0.7),
        ),
        Amount(
            "belly_band",
            0.0,
            (0.0, 0.9, 0.1),
            Words("length of the straight side", "the straight side", "longer", "shorter"),
        ),
        Amount(
            "lower_fullness",
            0.5,
            (-1.0, 1.0, 0.25),
            Words(
                "fullness of the lower body",
                "the lower body",
                "fuller",
                "leaner",
                "fill out the lower body",
                "hollow the curve of the lower body",
            ),
            (0.2, 0.9),
        ),
        Amount(
            "upper_fullness",
            0.5,
            (-1.0, 1.0, 0.25),
            Words(
                "fullness of the shoulder",
                "the shoulder",
                "fuller",
                "leaner",
                "fill out the shoulder",
                "hollow the curve of the shoulder",
            ),
            (0.2, 1.0),
        ),
        Length(
            "lower_swell",
            0.0,
            (-0.05, 0.05, 0.005),
            Words("swell above the base", up="swell the body above the base", down="pinch the body above the base"),
            (-0.015, 0.0),
        ),
        Length(
            "upper_swell",
            0.0,
            (-0.05, 0.05, 0.005),
            Words(
                "swell near the top of the body", up="swell the body near its top", down="pinch the body near its top"
            ),
            (-0.015, 0.0),
        ),
    ),
    *group(
        "section",
        "body",
        Amount(
            "body_aspect",
            1.0,
            (0.4, 1.5, 0.1),
            Words("depth of the vase", "the vase", "deeper from front to back", "flatter from front to back"),
        ),
        Choice("section", "smooth", {"smooth": "smooth sides", "faceted": "faceted sides"}),
        Amount(
            "body_roundness",
            1.0,
            (0.0, 1.0, 0.125),
            Words(
                "body roundness",
                "the body",
                "rounder",
                "squarer",
                "round off the body",
                "square off the body",
                "body squareness",
            ),
            when={"section": "smooth"},
        ),
        Count("facet_count", 8, (4, 12), "facet", "facets", when={"section": "faceted"}),
        Amount(
            "facet_turn",
            0.0,
            (0.0, 0.75, 0.25),
            Words(
                "anticlockwise turn of the facets", up="turn the facets anticlockwise", down="turn the facets clockwise"
            ),
            when={"section": "faceted"},
        ),
    ),
    *group(
        "wall",
        "body",
        Switch("is_hollow", True, "hollow out the vase|make the vase hollow", "fill in the vase|make the vase solid"),
        Length(
            "wall_thickness",
            0.006,
            (0.002, 0.05, 0.002),
            Words("wall thickness", "the wall", "thicker", "thinner", "thicken the wall", "thin the wall"),
            (0.004, 0.01),
            when={"is_hollow": True},
        ),
        Amount(
            "floor_level",
            0.05,
            (0.0, 0.95, 0.05),
            Words("level of the inner floor", up="raise the inner floor", down="lower the inner floor"),
            when={"is_hollow": True},
        ),
    ),
    *group("neck", "neck", Switch.of("has_neck", True, "a neck")),
    *group(
        "neck",
        "neck",
        Length(
            "neck_length",
            0.08,
            (0.01, 0.4, 0.01),
            Words("neck length", "the neck", "longer|taller", "shorter", "lengthen the neck", "shorten the neck"),
            (0.03, 0.16),
        ),
        _size("neck_width", 0.065, (0.01, 0.5, 0.005), "the middle of the neck", (0.04, 0.08)),
        _size("mouth_width", 0.09, (0.015, 0.6, 0.005), "the mouth", (0.06, 0.13)),
        Amount(
            "neck_rounding",
            0.0,
            (0.0, 1.0, 0.5),
            Words("neck roundness", "the neck", "rounder", "squarer"),
            when={"section": "smooth"},
        ),
        Switch.of("has_lip", False, "a lip"),
        when={"has_neck": True},
    ),
    *group(
        "lip",
        "neck",
        _size("lip_height", 0.012, (0.004, 0.1, 0.004), "the lip", (0.008, 0.02)),
        Length(
            "lip_overhang",
            0.006,
            (0.002, 0.04, 0.002),
            Words("overhang of the lip", "the lip", "wider", "narrower"),
            (0.004, 0.01),
        ),
        when={"has_lip": True},
    ),
    *group("foot", "foot", Switch.of("has_foot", False, "a foot")),
    *group(
        "foot",
        "foot",
        _size("foot_height", 0.03, (0.005, 0.25, 0.005), "the foot", (0.015, 0.07)),
        _size("foot_width", 0.12, (0.04, 0.4, 0.01), "the foot", (0.09, 0.14)),
        Amount(
            "stem_share", 0.8, (0.2, 1.0, 0.1), Words("width of the stem", "the stem", "wider", "narrower"), (0.5, 1.0)
        ),
        Amount("plinth_share", 0.3, (0.1, 0.9, 0.2), Words("height of the plinth", "the plinth", "taller", "shorter")),
        Amount(
            "foot_fullness",
            -0.5,
            (-1.0, 1.0, 0.5),
            Words("fullness of the foot", "the foot", "fuller", "leaner"),
            (-1.0, 0.5),
        ),
        when={"has_foot": True},
    ),
    *group("lid", "lid", Switch.of("has_lid", False, "a lid")),
    *group(
        "lid",
        "lid",
        _size("lid_thickness", 0.01, (0.005, 0.1, 0.005), "the lid"),
        Length(
            "lid_dome",
            0.02,
            (0.0, 0.12, 0.005),
            Words("dome of the lid", "the lid", "more domed", "flatter", inverse="flatness of the lid"),
            (0.005, 0.04),
        ),
        Length("lid_overhang", 0.004, (0.0, 0.04, 0.002), Words("overhang of the lid", "the lid", "wider", "narrower")),
        Switch.of("has_knob", False, "a knob"),
        when={"has_lid": True},
    ),
    *group(
        "knob",
        "lid",
        _size("knob_width", 0.025, (0.01, 0.1, 0.005), "the knob", (0.015, 0.03)),
        _size("knob_height", 0.025, (0.01, 0.1, 0.005), "the knob", (0.015, 0.04)),
        when={"has_knob": True},
    ),
    *group("handles", "handle", Count("handle_count", 0, (0, 6), "handle", "handles")),
    *group(
        "handle placing",
        "handle",
        Amount(
            "handle_turn",
            0.0,
            (0.0, 0.9375, 0.0625),
            Words(
                "anticlockwise turn of the handles",
                up="turn the handles anticlockwise",
                down="turn the handles clockwise",
            ),
        ),
        Amount(
            "handle_top",
            0.9,
            (0.3, 0.975, 0.025),
            Words(
                "level of the top of the handles",
                up="attach the top of the handles higher",
                down="attach the top of the handles lower",
            ),
            (0.75, 0.95),
        ),
        Amount(
            "handle_bottom",
            0.55,
            (0.1, 0.85, 0.025),
            Words(
                "level of the bottom of the handles",
                up="attach the bottom of the handles higher",
                down="attach the bottom of the handles lower",
            ),
            (0.4, 0.6),
        ),
        Length(
            "handle_reach",
            0.06,
            (0.015, 0.2, 0.005),
            Words(
                "reach of the top of the handles",
                "the handles",
                "more prominent at the top",
                "less prominent at the top",
            ),
            (0.04, 0.08),
        ),
        Length(
            "handle_lower_reach",
            0.03,
            (0.005, 0.15, 0.005),
            Words(
                "reach of the bottom of the handles",
                "the handles",
                "more prominent at the bottom",
                "less prominent at the bottom",
            ),
            (0.015, 0.04),
        ),
        Length(
            "handle_rise",
            0.01,
            (-0.03, 0.08, 0.01),
            Words(
                "arch of the handles", up="lift the shoulder of the handles", down="drop the shoulder of the handles"
            ),
            (0.0, 0.03),
        ),
        when={"handle_count": (1, 2, 3, 4, 5, 6)},
    ),
    *group(
        "handle section",
        "handle",
        _size("handle_width", 0.016, (0.004, 0.06, 0.004), "the handles", (0.01, 0.024)),
        _size("handle_thickness", 0.012, (0.004, 0.04, 0.004), "the handles", (0.008, 0.016)),
        Amount(
            "handle_roundness",
            1.0,
            (0.0, 1.0, 0.5),
            Words("roundness of the handle section", "the handle section", "rounder", "squarer"),
        ),
        Length(
            "handle_bend",
            0.06,
            (0.01, 0.08, 0.01),
            Words("curvature of the handles", "the handles", "more curved", "more angular"),
        ),
        when={"handle_count": (1, 2, 3, 4, 5, 6)},
    ),
]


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


def guesses(points: Floats) -> list[Guess]:
    """From the width at each height, as a round, a faceted and a square vase."""
    low = points[points[:, 1] <= np.percentile(points[:, 1], 25)]
    x, _, z = (low.min(axis=0) + low.max(axis=0)) / 2
    across, heights, deep = (points - [x, 0, z]).T
    bands, radii = np.minimum((heights / heights.max() * BANDS).astype(int), BANDS - 1), np.hypot(across, deep)
    found = _outlines(_widths(radii, bands), heights.max())

    swell = np.clip(radii / (_widths(radii, bands)[bands] / 2) - 1, -0.2, 0.2)
    count, peak, strength = periodicity(np.arctan2(-deep, across), swell - swell.mean(), range(5, 13))
    if strength > 0.004:
        turn = round((peak - 0.5) * 4) % 4 / 4
        found = [values | {"section": "faceted", "facet_count": count, "facet_turn": turn} for values in found] + found[
            :2
        ]
    aspect = np.ptp(low[:, 2]) / np.ptp(low[:, 0])
    square = _outlines(_widths(np.maximum(np.abs(across), np.abs(deep) / aspect), bands), heights.max())
    found += [values | {"body_roundness": 0.0, "body_aspect": aspect} for values in (*square[:2], square[-2])]
    return [Guess(values, z, x) for values in found]


def _widths(radii: Floats, bands: Ints) -> Floats:
    widths = np.array(
        [2 * np.percentile(radii[bands == band], 72) if (bands == band).any() else 0.02 for band in range(BANDS)]
    )
    widths[[0, -1]] = np.maximum(widths[[0, -1]], 0.8 * widths[[1, -2]])  # A flat end pulls its band inwards.
    return widths


def _outlines(widths: Floats, height: float) -> list[dict[str, Value]]:
    """With the neck starting at each likely place or missing, and each of those hollow and solid."""
    belly, last = int(widths[:-4].argmax()), BANDS - 1
    band = np.flatnonzero(widths > 0.96 * widths[belly])
    narrowest = belly + 1 + int(widths[belly + 1 : -1].argmin())
    settled = (
        belly + 1 + int(np.argmax(widths[belly + 1 :] < widths[narrowest] + 0.2 * (widths[belly] - widths[narrowest])))
    )
    found: list[dict[str, Value]] = []
    for split in dict.fromkeys((settled, narrowest, last)):
        body = split + 0.5 if split < last else BANDS
        straight = float(np.clip(np.ptp(band[band <= split]) / body - 0.15, 0, 0.9))
        values: dict[str, Value] = {
            "body_height": body / BANDS * height,
            "belly_width": widths[belly],
            "base_width": widths[0],
            "shoulder_width": widths[split],
            "belly_level": (band[0] + 1.5 if straight else belly + 0.5) / body / (1 - straight),
            "belly_band": straight,
            "has_neck": split < last,
            "neck_length": height - body / BANDS * height,
            "neck_width": widths[(split + last) // 2],
            "mouth_width": widths[-1],
        }
        found += [values, values | {"is_hollow": False}]
    return found


_PLAIN: Style = {
    "section": ["smooth"] * 5 + ["faceted"],
    "is_hollow": True,
    "has_neck": True,
    "has_foot": False,
    "has_lid": False,
    "handle_count": 0,
    "facet_count": [6, 8, 10],
}
_WIDE_MOUTH: Style = {
    **_PLAIN,
    "shoulder_width": (0.12, 0.14),
    "neck_width": 0.12,
    "mouth_width": (0.12, 0.15),
    "neck_length": (0.02, 0.04),
    "belly_width": (0.18, 0.3),
}

STYLES: dict[str, tuple[float, Style]] = {
    "flower": (3, {**_PLAIN, "has_foot": [False, False, True], "has_lip": [False, True]}),
    "amphora": (
        2,
        {
            **_PLAIN,
            "has_foot": True,
            "base_width": (0.05, 0.08),
            "belly_level": (0.6, 0.8),
            "handle_count": [2, 2, 2, 3, 4, 6],
            "neck_length": (0.07, 0.12),
            "handle_bottom": (0.58, 0.68),
            "handle_top": (0.88, 0.95),
        },
    ),
    "jug": (
        1.5,
        {
            **_PLAIN,
            "handle_count": 1,
            "belly_level": (0.25, 0.5),
            "handle_bottom": (0.35, 0.5),
            "handle_turn": [0.0, 0.5],
        },
    ),
    "bottle": (
        2,
        {
            **_PLAIN,
            "belly_width": (0.1, 0.12),
            "base_width": 0.1,
            "belly_band": (0.4, 0.8),
            "belly_level": 0.1,
            "shoulder_width": 0.04,
            "neck_width": 0.035,
            "mouth_width": 0.035,
            "neck_length": (0.06, 0.14),
            "lower_swell": 0.0,
            "upper_swell": 0.0,
            "has_lid": [False, True],
            "lid_dome": 0.0,
            "has_knob": False,
            "is_hollow": [True, True, False],
        },
    ),
    "urn": (
        2,
        {
            **_WIDE_MOUTH,
            "has_foot": [False, True],
            "has_lid": [True, True, False],
            "has_knob": True,
            "handle_count": [0, 0, 2],
            "handle_top": 0.8,
            "handle_bottom": 0.55,
            "handle_reach": 0.04,
        },
    ),
    "pot": (
        1.5,
        {
            **_PLAIN,
            "has_neck": False,
            "body_height": (0.12, 0.24),
            "belly_width": (0.2, 0.24),
            "shoulder_width": (0.2, 0.26),
            "base_width": (0.1, 0.17),
            "belly_level": (0.5, 0.8),
            "upper_swell": 0.0,
            "has_foot": [False, False, True],
        },
    ),
    "square": (
        1.5,
        {
            **_PLAIN,
            "section": "smooth",
            "body_roundness": (0.0, 0.4),
            "body_aspect": (0.6, 1.0),
            "belly_width": (0.11, 0.16),
            "belly_level": (0.7, 0.9),
            "neck_rounding": [0.0, 1.0],
            "has_neck": [True, True, False],
        },
    ),
}

VASE = Program(
    category="vase",
    parameters=PARAMETERS,
    solids=solids,
    size_parameters=("body_height", "belly_width"),
    plausible_sizes=(0.5, 2.5),
    styles=STYLES,
    guesses=guesses,
    rules=rules,
    apart=(("handle/", "handle/"),),
    synonyms={"lid": "cover", "lip": "rim", "mouth": "opening"},
)
