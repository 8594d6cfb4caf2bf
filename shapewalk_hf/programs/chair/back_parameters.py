"""The parameters of the backrest's shape and frame."""

from shapewalk_hf.programs.chair.fill_parameters import FILL_PARAMETERS
from shapewalk_hf.programs.parameters import Amount, Angle, Choice, Length, Switch, Words, group, under

FRAMES = {
    "posts": "side posts for the backrest",
    "spine": "a central spine for the backrest",
    "none": "the backrest frame",
}

_SHAPE = [
    *group(
        "back size",
        "back",
        Length(
            "back_height",
            0.44,
            (0.08, 1.0, 0.02),
            Words(
                "backrest height",
                "the backrest",
                "taller|higher",
                "shorter|lower",
                "raise the backrest|extend the backrest",
                "lower the backrest|shorten the backrest",
            ),
            (0.34, 0.56),
        ),
        Amount(
            "back_width",
            1.0,
            (0.3, 1.7, 0.05),
            Words(
                "backrest width",
                "the backrest",
                "wider|broader",
                "narrower",
                "widen the backrest",
                "narrow the backrest",
            ),
        ),
        Length(
            "back_inset",
            0.02,
            (-0.14, 0.36, 0.02),
            Words(
                "forward offset of the backrest", up="move the backrest forwards", down="move the backrest backwards"
            ),
        ),
        Angle(
            "back_lean",
            6.0,
            (-6.0, 51.0, 3.0),
            Words(
                "backrest recline|backward lean of the backrest",
                "the backrest",
                "more reclined",
                "less reclined",
                "recline the backrest|lean the backrest backwards",
                "tilt the backrest forwards",
            ),
            (3.0, 15.0),
        ),
    ),
    *group(
        "back shape",
        "back",
        Angle(
            "back_wrap",
            0.0,
            (0.0, 90.0, 7.5),
            Words(
                "backrest curvature|backrest wrap",
                "the backrest",
                "more curved|more enveloping",
                "flatter|less curved",
                "wrap the backrest around the sitter",
                "flatten the backrest",
                "backrest flatness",
            ),
            (0.0, 22.0),
        ),
        Amount(
            "back_flare",
            0.0,
            (-0.7, 0.7, 0.1),
            Words("flare of the backrest", "the backrest", "wider at the top", "narrower at the top"),
            (-0.1, 0.15),
        ),
        Amount(
            "back_arch",
            0.0,
            (0.0, 0.8, 0.05),
            Words(
                "arch of the backrest top",
                "the top of the backrest",
                "more arched",
                "flatter|less arched",
                "arch the top of the backrest",
                inverse="flatness of the backrest top",
            ),
            (0.0, 0.12),
        ),
        Length(
            "back_curve",
            0.0,
            (-0.09, 0.06, 0.015),
            Words(
                "lumbar support",
                up="push the middle of the backrest forwards",
                down="push the middle of the backrest backwards",
            ),
            (0.0, 0.025),
        ),
        Length(
            "back_scoop",
            0.0,
            (0.0, 0.21, 0.03),
            Words("scoop at the foot of the backrest", "the foot of the backrest", "more scooped", "less scooped"),
        ),
    ),
]

_FRAME = [
    *group("back frame", "back", Choice("back_frame", "posts", FRAMES)),
    *group(
        "back frame",
        "back",
        Length(
            "post_width",
            0.036,
            (0.008, 0.16, 0.004),
            Words("width of the back posts", "the back posts", "wider", "narrower"),
            (0.028, 0.044),
        ),
        Length(
            "post_depth",
            0.032,
            (0.008, 0.16, 0.004),
            Words("thickness of the back posts", "the back posts", "thicker", "thinner"),
            (0.028, 0.04),
        ),
        Amount(
            "post_roundness",
            0.0,
            (0.0, 1.0, 0.5),
            Words("roundness of the back posts", "the back posts", "rounder", "squarer"),
            (0.5, 1.0),
        ),
        Amount(
            "post_taper",
            0.0,
            (0.0, 0.6, 0.2),
            Words("taper of the back posts", "the back posts", "more tapered", "less tapered"),
            (0.0, 0.3),
        ),
        Length(
            "post_rise",
            0.0,
            (-0.3, 0.12, 0.02),
            Words("height of the back posts", "the back posts", "taller", "shorter"),
            (0.0, 0.04),
        ),
        when={"back_frame": "posts"},
    ),
    *group(
        "back frame",
        "back",
        Length(
            "spine_width", 0.06, (0.02, 0.26, 0.02), Words("spine width", "the spine", "wider", "narrower"), (0.04, 0.1)
        ),
        Length("spine_depth", 0.024, (0.008, 0.08, 0.008), Words("spine thickness", "the spine", "thicker", "thinner")),
        Amount("spine_reach", 0.6, (0.2, 1.0, 0.1), Words("spine height", "the spine", "taller", "shorter")),
        when={"back_frame": "spine"},
    ),
    *group("top rail", "back", Switch.of("has_top_rail", True, "a top rail")),
    *group(
        "top rail",
        "back",
        Length(
            "top_rail_height",
            0.06,
            (0.01, 0.3, 0.01),
            Words("top rail height", "the top rail", "taller", "shorter"),
            (0.04, 0.11),
        ),
        Length(
            "top_rail_thickness",
            0.026,
            (0.008, 0.164, 0.006),
            Words(
                "top rail thickness",
                "the top rail",
                "thicker",
                "thinner",
                "thicken the top rail",
                "slim down the top rail",
            ),
            (0.02, 0.034),
        ),
        Length(
            "top_rail_overhang",
            0.0,
            (0.0, 0.105, 0.015),
            Words("overhang of the top rail", "the top rail", "longer", "shorter at the ends"),
        ),
        Amount(
            "top_rail_roundness",
            0.0,
            (0.0, 1.0, 0.25),
            Words("top rail roundness", "the top rail", "rounder", "squarer"),
            (0.0, 0.6),
        ),
        when={"has_top_rail": True},
    ),
]

PARAMETERS = [
    *group("back", "back", Switch.of("has_back", True, "a backrest")),
    *under({"has_back": True}, _SHAPE + _FRAME + FILL_PARAMETERS),
]
