"""The parameters of a table."""

from shapewalk_hf.programs.parameters import Amount, Choice, Count, Length, Switch, Words, group
from shapewalk_hf.programs.parts.deck import apron_parameters
from shapewalk_hf.programs.parts.drawers import DRAWER_PARAMETERS
from shapewalk_hf.programs.parts.ends import END_PARAMETERS
from shapewalk_hf.programs.parts.legs import leg_parameters
from shapewalk_hf.programs.parts.pedestal import pedestal_parameters
from shapewalk_hf.programs.parts.stretchers import stretcher_parameters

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
    *DRAWER_PARAMETERS,
]
