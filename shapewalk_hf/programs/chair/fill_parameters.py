"""The parameters of what fills the backrest: slats, rails, a cross or a panel."""

from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Words, group

FILLS = {
    "slats": "a slatted backrest|vertical slats in the backrest",
    "rails": "a ladder backrest|horizontal rails in the backrest",
    "panel": "a solid backrest|a solid back panel",
    "cross": "a cross in the backrest|an X-shaped backrest",
    "open": "an open backrest",
}

FILL_PARAMETERS = [
    *group("back fill", "back", Choice("back_fill", "slats", FILLS)),
    *group(
        "back size",
        "back",
        Length(
            "back_gap",
            0.1,
            (-0.44, 0.5, 0.02),
            Words(
                "level of the lower edge of the backrest",
                up="raise the lower edge of the backrest",
                down="lower the bottom edge of the backrest",
            ),
            (0.06, 0.18),
        ),
        when={"back_fill": ("panel", "rails", "cross")},
    ),
    *group(
        "slats",
        "back",
        Count("slat_count", 4, (3, 8), "slat", "slats"),
        Length(
            "slat_width",
            0.028,
            (0.008, 0.12, 0.004),
            Words("slat width", "the slats", "wider|broader", "narrower", "widen the slats", "narrow the slats"),
            (0.014, 0.045),
        ),
        Length(
            "slat_thickness",
            0.014,
            (0.006, 0.062, 0.004),
            Words("slat thickness", "the slats", "thicker", "thinner"),
            (0.01, 0.018),
        ),
        Amount(
            "slat_roundness",
            0.0,
            (0.0, 1.0, 0.5),
            Words("slat roundness", "the slats", "rounder", "squarer"),
            (0.5, 1.0),
        ),
        Amount(
            "slat_spread",
            1.0,
            (0.4, 1.2, 0.1),
            Words("slat spacing", up="spread the slats apart", down="move the slats closer together"),
            (0.7, 1.0),
        ),
        Amount(
            "slat_fan",
            0.0,
            (0.0, 0.6, 0.15),
            Words("fan of the slats", "the slats", "more fanned", "more parallel", "fan out the slats"),
        ),
        Switch.of("has_bottom_rail", False, "a bottom rail under the slats"),
        when={"back_fill": "slats"},
    ),
    *group(
        "slats",
        "back",
        Length(
            "bottom_rail_level",
            0.06,
            (0.0, 0.36, 0.02),
            Words("level of the bottom rail", up="raise the bottom rail", down="lower the bottom rail"),
            (0.05, 0.12),
        ),
        Length(
            "bottom_rail_height",
            0.04,
            (0.01, 0.12, 0.01),
            Words("bottom rail height", "the bottom rail", "taller", "shorter"),
            (0.02, 0.05),
        ),
        when={"has_bottom_rail": True},
    ),
    *group(
        "rails",
        "back",
        Count("rail_count", 2, (2, 8), "cross rail", "cross rails"),
        Length(
            "rail_height",
            0.04,
            (0.01, 0.16, 0.01),
            Words("cross rail height", "the cross rails", "taller|broader", "slimmer"),
            (0.02, 0.06),
        ),
        Length(
            "rail_thickness",
            0.016,
            (0.008, 0.12, 0.004),
            Words("cross rail thickness", "the cross rails", "thicker", "thinner"),
        ),
        Amount(
            "rail_roundness",
            0.0,
            (0.0, 1.0, 0.5),
            Words("cross rail roundness", "the cross rails", "rounder", "squarer"),
            (0.0, 1.0),
        ),
        Length(
            "rail_arch",
            0.0,
            (0.0, 0.06, 0.015),
            Words(
                "arch of the cross rails",
                "the cross rails",
                "more arched",
                "straighter",
                inverse="straightness of the cross rails",
            ),
            (0.0, 0.02),
        ),
        when={"back_fill": "rails"},
    ),
    *group(
        "back fill",
        "back",
        Length(
            "cross_width",
            0.03,
            (0.01, 0.08, 0.01),
            Words("width of the bars of the cross", "the bars of the cross", "wider", "narrower"),
            (0.02, 0.04),
        ),
        when={"back_fill": "cross"},
    ),
    *group(
        "panel",
        "back",
        Length(
            "panel_thickness",
            0.025,
            (0.005, 0.305, 0.01),
            Words(
                "backrest thickness",
                "the backrest",
                "thicker",
                "thinner|slimmer",
                "thicken the backrest",
                "slim down the backrest",
            ),
            (0.012, 0.03),
        ),
        Amount(
            "panel_top_roundness",
            0.0,
            (0.0, 1.0, 0.125),
            Words(
                "roundness of the top corners of the backrest", "the top corners of the backrest", "rounder", "squarer"
            ),
        ),
        Amount(
            "panel_bottom_roundness",
            0.0,
            (0.0, 1.0, 0.25),
            Words(
                "roundness of the bottom corners of the backrest",
                "the bottom corners of the backrest",
                "rounder",
                "squarer",
            ),
        ),
        Amount(
            "panel_softness",
            0.25,
            (0.0, 1.0, 0.25),
            Words(
                "softness of the backrest edges",
                "the backrest edges",
                "softer",
                "sharper",
                inverse="sharpness of the backrest edges",
            ),
            (0.0, 1.0),
        ),
        Length(
            "panel_bulge",
            0.0,
            (-0.1, 0.1, 0.02),
            Words(
                "width of the middle of the backrest", "the backrest", "wider in the middle", "narrower in the middle"
            ),
        ),
        Switch(
            "has_pad",
            False,
            "add padding to the backrest|pad the backrest|add a back cushion",
            "remove the padding from the backrest|remove the back cushion",
        ),
        when={"back_fill": "panel"},
    ),
    *group(
        "pad",
        "back",
        Length(
            "pad_thickness",
            0.03,
            (0.01, 0.24, 0.01),
            Words("thickness of the back cushion", "the back cushion", "thicker", "thinner"),
            (0.02, 0.05),
        ),
        Length(
            "pad_margin",
            0.02,
            (-0.08, 0.18, 0.02),
            Words(
                "margin around the back cushion",
                "the back cushion",
                "smaller",
                "larger|bigger",
                inverse="size of the back cushion",
            ),
        ),
        Length(
            "pad_lift",
            0.02,
            (-0.04, 0.3, 0.02),
            Words(
                "level of the lower edge of the back cushion",
                up="raise the lower edge of the back cushion",
                down="lower the bottom edge of the back cushion",
            ),
        ),
        Length(
            "pad_crown",
            0.01,
            (0.0, 0.06, 0.01),
            Words("plumpness of the back cushion", "the back cushion", "plumper|puffier", "flatter"),
            (0.0, 0.03),
        ),
        when={"has_pad": True},
    ),
]
