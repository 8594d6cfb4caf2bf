"""The families of chair that random shapes are drawn from."""

from shapewalk_hf.programs.program import Style

_PLAIN: Style = {
    "base": "legs", "leg_count": 4, "turned_legs": False, "stretchers": "none", "stretcher_tiers": 1, "has_apron": False,
    "has_foot_ring": False, "has_back": True, "arms": "none", "arms_detached": False, "arm_post_count": 1, "has_arm_cushions": False,
}
_WOODEN: Style = {
    **_PLAIN, "stretchers": ["none", "none", "box", "sides", "h", "x"], "has_apron": [False, True], "seat_roundness": (0.0, 0.25),
    "back_frame": "posts", "has_top_rail": True, "back_fill": ["slats", "slats", "rails", "rails", "panel", "cross", "open"],
    "rail_count": [2, 2, 3, 3, 4, 5], "arms": ["none", "none", "none", "post", "post", "loop"], "arm_post_count": [1, 1, 1, 2, 4],
    "has_arm_cushions": [False, False, False, True],
}
_SHELL: Style = {
    **_PLAIN, "back_fill": "panel", "back_frame": "none", "has_top_rail": False, "back_gap": -0.02, "seat_thickness": (0.015, 0.04),
    "seat_roundness": (0.2, 0.6), "panel_top_roundness": (0.2, 0.9), "back_wrap": (8.0, 35.0), "back_height": (0.3, 0.46),
    "back_width": 0.95, "has_pad": False, "has_cushion": [False, False, True], "seat_curvature": (0.0, 0.04),
}
_TUBES: Style = {
    "leg_thickness": (0.016, 0.026), "leg_roundness": 1.0, "leg_taper": 0.0, "post_width": 0.02, "post_depth": 0.02, "post_roundness": 1.0,
    "post_rise": 0.0, "post_taper": 0.0, "stretcher_roundness": 1.0, "stretcher_aspect": 1.0, "stretcher_thickness": 0.014,
    "back_frame": "posts", "back_fill": "panel", "has_top_rail": False, "back_gap": (0.1, 0.22), "back_height": (0.34, 0.46),
    "arm_width": (0.02, 0.035), "arm_thickness": 0.02, "arm_roundness": 1.0,
}
_SPLAYED: Style = {
    "leg_inset": (0.04, 0.06), "front_leg_inset": 0.05, "rear_leg_inset": 0.05, "leg_splay": (0.04, 0.08), "front_leg_splay": (0.04, 0.07),
    "rear_leg_splay": (0.06, 0.1), "rear_leg_curve": 0.0, "leg_roundness": 1.0,
}
_STOOL: Style = {
    **_PLAIN, "has_back": False, "seat_width": (0.33, 0.38), "seat_depth": (0.33, 0.38), "seat_height": (0.42, 0.8),
    "seat_roundness": [0.0, 0.25, 1.0, 1.0], "seat_taper": 0.0, "seat_bow": 0.0, "seat_tilt": 0.0, "cushion_rear_inset": 0.015, "cushion_front_inset": 0.015,
}

STYLES: dict[str, tuple[float, Style]] = {
    "dining": (5, _WOODEN),
    "period": (1.5, {
        **_WOODEN, "has_apron": True, "has_cushion": True, "stretchers": "none", "leg_curve": (0.02, 0.05), "leg_bow": (0.015, 0.04),
        "leg_taper": (0.3, 0.5), "leg_thickness": (0.04, 0.052), "leg_roundness": 1.0, "back_arch": (0.05, 0.2), "seat_taper": (0.07, 0.2), "back_height": (0.48, 0.64),
    }),
    "windsor": (1.5, {
        **_WOODEN, **_SPLAYED, "turned_legs": [True, True, False], "has_apron": False, "stretchers": ["h", "box"], "stretcher_roundness": 1.0,
        "stretcher_aspect": 1.0, "back_fill": "slats", "slat_count": (5, 8), "slat_width": 0.016, "slat_roundness": 1.0, "slat_fan": (0.0, 0.3),
        "post_roundness": 1.0, "post_width": 0.028, "post_depth": 0.028, "has_bottom_rail": False, "back_flare": (0.1, 0.3), "back_width": 0.9,
        "back_wrap": (15.0, 35.0), "back_arch": (0.05, 0.25), "seat_roundness": (0.3, 0.6), "arms": ["none", "none", "post"],
    }),
    "shell": (2, {**_SHELL, **_SPLAYED, "leg_thickness": (0.016, 0.036), "base": ["legs", "legs", "sled"]}),
    "tub": (1.5, {
        **_SHELL, **_SPLAYED, "base": ["legs", "pedestal"], "seat_thickness": (0.05, 0.12), "seat_width": (0.5, 0.6), "seat_depth": (0.48, 0.56),
        "seat_rear_roundness": 1.0, "seat_taper": 0.0, "seat_curvature": 0.0, "back_wrap": (70.0, 90.0), "back_arch": (0.1, 0.5), "back_flare": (0.0, 0.2),
        "panel_thickness": (0.025, 0.06), "panel_top_roundness": (0.2, 0.5), "back_gap": -0.04, "has_casters": False, "star_count": [4, 5],
    }),
    "tubular": (2.5, {**_PLAIN, **_TUBES, "base": ["legs", "sled", "cantilever", "cantilever"], "arms": ["none", "none", "loop"]}),
    "folding": (1.5, {
        **_PLAIN, **_TUBES, "base": "crossed", "cross_plane": "side", "stretchers": ["none", "ends"], "stretcher_level": (0.1, 0.2),
        "back_fill": ["panel", "rails"], "rail_count": [2, 3], "seat_taper": 0.0, "seat_thickness": (0.015, 0.03), "leg_splay": 0.0,
    }),
    "office": (2.5, {
        **_PLAIN, "base": "pedestal", "pedestal_foot": "star", "star_count": [4, 5, 5, 5, 6], "has_casters": [True, True, False], "foot_radius": (0.28, 0.34),
        "seat_thickness": (0.05, 0.09), "seat_softness": 1.0, "seat_roundness": (0.3, 0.8), "has_cushion": False, "back_frame": "spine", "back_fill": "panel",
        "has_top_rail": False, "back_inset": -0.02, "back_gap": (0.04, 0.14), "back_height": (0.42, 0.7), "back_width": (0.85, 1.0), "panel_thickness": (0.03, 0.06),
        "panel_softness": 1.0, "panel_top_roundness": (0.3, 0.9), "panel_bottom_roundness": (0.3, 0.8), "arms": ["none", "post", "loop"], "arms_detached": True,
        "arm_length": (0.7, 0.85), "arm_spread": (0.01, 0.05), "arm_overhang": (0.08, 0.12), "has_arm_cushions": [False, True],
    }),
    "armchair": (2.5, {
        **_PLAIN, "seat_width": (0.52, 0.7), "seat_depth": (0.6, 0.76), "seat_height": (0.28, 0.35), "seat_thickness": (0.12, 0.24), "seat_roundness": 0.0,
        "seat_taper": 0.0, "seat_tilt": 0.0, "seat_curvature": 0.0, "seat_softness": 0.25, "has_cushion": True, "cushion_thickness": (0.08, 0.14),
        "leg_thickness": (0.04, 0.07), "leg_inset": 0.01, "front_leg_inset": 0.06, "rear_leg_inset": 0.06, "leg_splay": 0.0, "front_leg_splay": 0.0, "rear_leg_splay": 0.0,
        "rear_leg_curve": 0.0, "back_frame": "none", "back_fill": "panel", "has_top_rail": False, "back_gap": -0.1, "back_inset": 0.06, "back_height": (0.44, 0.72),
        "back_wrap": 0.0, "back_flare": 0.0, "back_curve": 0.0, "panel_thickness": (0.1, 0.16), "panel_softness": (0.3, 1.0), "pad_thickness": (0.06, 0.12), "pad_lift": 0.1,
        "arms": "solid", "arm_width": (0.09, 0.17), "arm_spread": 0.045, "arm_drop": (0.12, 0.2), "arm_height": (0.24, 0.32), "arm_length": 1.0, "arm_setback": 0.04,
        "arm_bend": (0.0, 0.06), "has_arm_cushions": [False, False, True], "arm_cushion_length": 1.0, "arm_cushion_thickness": (0.05, 0.1),
    }),
    "stool": (2.5, {
        **_STOOL, "leg_count": [3, 4, 4, 4], "turned_legs": [False, False, True], "stretchers": ["none", "box", "box", "ring", "h"], "stretcher_tiers": [1, 1, 2],
        "has_apron": [False, False, True], "leg_inset": 0.03, "front_leg_inset": 0.03, "rear_leg_inset": 0.03, "leg_splay": 0.04, "front_leg_splay": 0.04,
        "rear_leg_splay": 0.04, "rear_leg_curve": 0.0,
    }),
    "bar stool": (1, {**_STOOL, "base": "pedestal", "seat_height": (0.6, 0.82), "has_foot_ring": [True, True, False], "foot_radius": (0.2, 0.27), "has_casters": False, "star_count": [4, 5]}),
    "camp stool": (0.5, {
        **_STOOL, **_TUBES, "base": "crossed", "seat_height": (0.38, 0.5), "seat_roundness": 0.0, "seat_thickness": 0.015, "has_cushion": False,
        "leg_splay": 0.0, "front_leg_splay": 0.0, "rear_leg_splay": 0.0,
    }),
}
