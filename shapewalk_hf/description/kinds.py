"""The plain shape that each name of a whole chair or table starts from."""

from collections.abc import Mapping

from shapewalk_hf.programs.parameters import Value

Settings = Mapping[str, Value]

_LEGS: Settings = {"leg_inset": 0.03, "front_leg_inset": 0.03, "rear_leg_inset": 0.03}
_SHELL: Settings = {"back_fill": "panel", "back_frame": "none", "has_top_rail": False, "back_gap": -0.04}
_STOOL: Settings = {**_LEGS, "has_back": False, "seat_width": 0.36, "seat_depth": 0.36, "seat_roundness": 1.0}
_ARMCHAIR: Settings = {
    **_SHELL,
    **{"seat_width": 0.6, "seat_depth": 0.64, "seat_height": 0.34, "seat_thickness": 0.14, "leg_thickness": 0.05},
    **{
        "has_cushion": True,
        "cushion_thickness": 0.09,
        "back_inset": 0.06,
        "panel_thickness": 0.12,
        "back_height": 0.52,
    },
    **{"panel_softness": 0.6, "arms": "solid", "arm_width": 0.11, "arm_spread": 0.045, "arm_drop": 0.12},
    **{"arm_height": 0.26, "arm_length": 1.0, "arm_setback": 0.04, "back_gap": -0.1},
}
_SMALL: Settings = {
    "leg_thickness": 0.045,
    "apron_height": 0.05,
    "leg_inset": 0.04,
    "front_leg_inset": 0.04,
    "rear_leg_inset": 0.04,
}
_PEDESTAL: Settings = {"base": "pedestal", "pedestal_foot": "disc", "has_apron": False, "top_roundness": 1.0}

CHAIRS: dict[str, Settings] = {
    "chair": {},
    "armchair": _ARMCHAIR,
    "lounge chair": {**_ARMCHAIR, "back_lean": 18.0, "seat_depth": 0.72, "seat_height": 0.3},
    "office chair": {
        **_SHELL,
        **{"base": "pedestal", "has_casters": True, "foot_radius": 0.31, "seat_width": 0.48, "seat_depth": 0.46},
        **{
            "seat_thickness": 0.07,
            "seat_softness": 1.0,
            "seat_roundness": 0.4,
            "back_frame": "spine",
            "back_gap": 0.08,
        },
        **{
            "back_inset": -0.02,
            "back_height": 0.54,
            "back_width": 0.92,
            "panel_thickness": 0.05,
            "panel_softness": 1.0,
        },
        **{"panel_top_roundness": 0.5, "panel_bottom_roundness": 0.4, "arms_detached": True, "arm_spread": 0.03},
        **{"arm_length": 0.8, "arm_overhang": 0.1},
    },
    "folding chair": {
        **{"base": "crossed", "leg_thickness": 0.022, "leg_roundness": 1.0, "back_fill": "panel", "back_gap": 0.2},
        **{
            "has_top_rail": False,
            "post_width": 0.02,
            "post_depth": 0.02,
            "post_roundness": 1.0,
            "seat_thickness": 0.02,
        },
    },
    "windsor chair": {
        **{"leg_inset": 0.05, "front_leg_inset": 0.05, "rear_leg_inset": 0.05, "leg_splay": 0.06, "leg_roundness": 1.0},
        **{"front_leg_splay": 0.05, "rear_leg_splay": 0.08, "turned_legs": True, "stretchers": "h", "slat_count": 6},
        **{"slat_width": 0.016, "slat_roundness": 1.0, "post_roundness": 1.0, "back_wrap": 25.0, "back_arch": 0.15},
        **{"back_flare": 0.2, "back_width": 0.9, "seat_roundness": 0.4},
    },
    "tub chair": {
        **_SHELL,
        **{
            "seat_width": 0.56,
            "seat_depth": 0.52,
            "seat_thickness": 0.09,
            "seat_rear_roundness": 1.0,
            "back_wrap": 85.0,
        },
        **{"back_arch": 0.3, "panel_thickness": 0.05, "panel_top_roundness": 0.3, "back_height": 0.36},
    },
    "stool": _STOOL,
    "bar stool": {
        **_STOOL,
        "seat_height": 0.75,
        "stretchers": "box",
        "leg_splay": 0.04,
        "front_leg_splay": 0.04,
        "rear_leg_splay": 0.04,
    },
}
TABLES: dict[str, Settings] = {
    "table": {},
    "coffee table": {**_SMALL, "top_width": 1.0, "top_depth": 0.6, "top_height": 0.42},
    "side table": {**_SMALL, "top_width": 0.52, "top_depth": 0.52, "top_height": 0.58},
    "console table": {**_SMALL, "top_width": 1.2, "top_depth": 0.36, "top_height": 0.8},
    "bar table": {**_PEDESTAL, "top_width": 0.7, "top_depth": 0.7, "top_height": 1.06},
    "cafe table": {**_PEDESTAL, "top_width": 0.7, "top_depth": 0.7},
    "conference table": {"top_width": 2.4, "top_depth": 1.1, "leg_thickness": 0.08},
    "desk": {"top_width": 1.3, "top_depth": 0.64, "leg_thickness": 0.05, "has_apron": False},
}
KINDS = {"chair": CHAIRS, "table": TABLES}
