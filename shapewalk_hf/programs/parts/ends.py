"""Bases with one support at each end: trestles and panels."""

from shapewalk_hf.geometry.solids import Solid, Sweep
from shapewalk_hf.programs.parameters import Amount, Count, Length, Switch, Words, group
from shapewalk_hf.programs.parts.deck import Deck
from shapewalk_hf.programs.parts.legs import bar
from shapewalk_hf.programs.program import Values

END_PARAMETERS = [
    *group(
        "ends",
        "leg",
        Length(
            "end_inset",
            0.04,
            (0.0, 0.7, 0.02),
            Words(
                "inset of the end supports", up="move the end supports inwards", down="move the end supports outwards"
            ),
            (0.02, 0.2),
        ),
        Length(
            "end_thickness",
            0.04,
            (0.01, 0.3, 0.01),
            Words("thickness of the end supports", "the end supports", "thicker", "thinner"),
            (0.03, 0.07),
        ),
        Amount(
            "end_roundness",
            0.0,
            (0.0, 1.0, 0.5),
            Words("roundness of the end supports", "the end supports", "rounder", "squarer"),
        ),
        when={"base": ("trestle", "panels")},
    ),
    *group(
        "end panels",
        "leg",
        Amount(
            "end_panel_depth",
            0.95,
            (0.3, 1.0, 0.05),
            Words("depth of the end panels", "the end panels", "deeper", "shallower"),
            (0.7, 1.0),
        ),
        Amount(
            "end_panel_waist",
            0.0,
            (0.0, 0.7, 0.1),
            Words("waist of the end panels", "the end panels", "narrower in the middle", "wider in the middle"),
        ),
        when={"base": "panels"},
    ),
    *group(
        "trestles",
        "leg",
        Length(
            "trestle_post_width",
            0.1,
            (0.02, 0.5, 0.02),
            Words("width of the trestle posts", "the trestle posts", "wider", "narrower"),
            (0.05, 0.2),
        ),
        Count("trestle_post_count", 1, (1, 2), "post in each trestle", "posts in each trestle"),
        Length(
            "trestle_post_spacing",
            0.3,
            (0.1, 0.9, 0.04),
            Words(
                "spacing of the trestle posts",
                up="spread the trestle posts apart",
                down="move the trestle posts closer together",
            ),
            when={"trestle_post_count": 2},
        ),
        Amount(
            "trestle_foot_length",
            0.85,
            (0.4, 1.2, 0.05),
            Words("length of the trestle feet", "the trestle feet", "longer", "shorter"),
            (0.7, 0.95),
        ),
        Length(
            "trestle_foot_height",
            0.05,
            (0.01, 0.2, 0.01),
            Words("height of the trestle feet", "the trestle feet", "taller", "flatter"),
            (0.03, 0.08),
        ),
        Length(
            "trestle_foot_width",
            0.08,
            (0.02, 0.3, 0.01),
            Words("width of the trestle feet", "the trestle feet", "wider", "narrower"),
        ),
        Switch.of("has_bearers", True, "bearers under the top"),
        when={"base": "trestle"},
    ),
    *group(
        "beam",
        "stretcher",
        Switch.of("has_beam", False, "a beam between the ends"),
        when={"base": ("trestle", "panels")},
    ),
    *group(
        "beam",
        "stretcher",
        Amount(
            "beam_level",
            0.3,
            (0.05, 0.9, 0.05),
            Words("level of the beam", "the beam", "higher", "lower", "raise the beam", "lower the beam"),
            (0.2, 0.6),
        ),
        Length(
            "beam_height", 0.08, (0.02, 0.3, 0.02), Words("beam height", "the beam", "taller", "shorter"), (0.04, 0.1)
        ),
        Length("beam_thickness", 0.03, (0.01, 0.2, 0.01), Words("beam thickness", "the beam", "thicker", "thinner")),
        when={"has_beam": True},
    ),
]


def end_place(p: Values, deck: Deck) -> tuple[float, float]:
    """The x of the middle of the right end, and how far it reaches to the front and rear."""
    x = max(deck.corner(1)[0] - p.end_inset - p.end_thickness / 2, 0.02)
    return x, deck.corner(1)[1] * (p.end_panel_depth if p.base == "panels" else p.trestle_foot_length)


def ends(p: Values, deck: Deck) -> list[Solid]:
    x, reach = end_place(p, deck)
    top, underside = deck.socket(x, 0.0), deck.top - deck.thickness
    solids: list[Solid] = []
    if p.base == "panels":
        knots = [
            (x, t * top, 0.0, p.end_thickness, 2 * reach * (1 - p.end_panel_waist * (t == 0.5)))
            for t in (0.0, 0.5, 1.0)
        ]
        solids.append(Sweep("leg/panel", knots, p.end_roundness / 2, steps=6, upright=True, paired=True))
    else:
        height, width = p.trestle_foot_height, p.trestle_foot_width
        places = (0.0,) if p.trestle_post_count == 1 else (-p.trestle_post_spacing / 2, p.trestle_post_spacing / 2)
        for index, z in enumerate(places):
            knots = [(x, y, z, p.end_thickness, p.trestle_post_width) for y in (0.8 * height, top)]
            solids.append(Sweep(f"leg/post_{index}", knots, p.end_roundness, upright=True, paired=True))
        solids.append(bar("leg/foot", (x, height / 2, -reach), (x, height / 2, reach), height, width, 0.0, paired=True))
        if p.has_bearers:
            y, span = underside - 0.4 * height + 0.002, min(0.9 * reach, deck.corner(1)[1])
            solids.append(bar("leg/bearer", (x, y, -span), (x, y, span), 0.8 * height, 0.95 * width, 0.0, paired=True))
    if p.has_beam:
        y = max(p.beam_level * underside, p.beam_height / 2 + 0.002)
        z = -p.trestle_post_spacing / 2 if p.trestle_post_count == 2 else 0.0
        solids.append(bar("stretcher/beam", (-x, y, z), (x, y, z), p.beam_height, p.beam_thickness, 0.0))
    return solids
