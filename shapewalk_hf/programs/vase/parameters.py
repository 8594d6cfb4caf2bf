"""The parameters of a vase."""

from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Words, group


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
