"""The families of table that random shapes are drawn from."""

from shapewalk_hf.programs.program import Style

_PLAIN: Style = {
    "base": "legs",
    "leg_count": 4,
    "turned_legs": False,
    "stretchers": "none",
    "stretcher_tiers": 1,
    "has_apron": False,
    "has_back_panel": False,
    "has_shelf": False,
    "shelf_count": 1,
    "drawers": "none",
    "has_casters": False,
    "has_edge_step": [False, False, False, True],
    "has_drawer_pulls": True,
    "stretcher_thickness": (0.02, 0.035),
    "cross_plane": "side",
}
_LOW: Style = {
    **_PLAIN,
    "top_height": (0.34, 0.5),
    "top_width": (0.8, 1.3),
    "top_depth": (0.5, 0.72),
    "leg_thickness": (0.03, 0.06),
}
_ROUND: Style = {**_PLAIN, "top_width": 0.88, "top_depth": 0.88, "top_roundness": 1.0}
_DESK: Style = {**_PLAIN, "top_depth": (0.56, 0.76), "top_roundness": 0.0, "has_back_panel": [False, True]}

STYLES: dict[str, tuple[float, Style]] = {
    "dining": (
        4,
        {
            **_PLAIN,
            "has_apron": True,
            "turned_legs": [False, False, True],
            "stretchers": ["none", "none", "none", "h", "sides", "x", "box"],
            "leg_splay": 0.0,
            "front_leg_splay": 0.0,
            "rear_leg_splay": 0.0,
            "rear_leg_curve": 0.0,
            "drawers": ["none", "none", "row"],
        },
    ),
    "coffee": (
        3,
        {
            **_LOW,
            "has_shelf": [True, True, False],
            "has_apron": [False, True],
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
        },
    ),
    "oval": (
        1.5,
        {
            **_LOW,
            "top_roundness": 1.0,
            "leg_count": [3, 4],
            "leg_roundness": 1.0,
            "leg_taper": (0.3, 0.5),
            "leg_splay": 0.06,
            "front_leg_splay": 0.06,
            "rear_leg_splay": 0.06,
            "rear_leg_curve": 0.0,
        },
    ),
    "side": (
        2,
        {
            **_PLAIN,
            "top_width": (0.44, 0.6),
            "top_depth": (0.4, 0.52),
            "top_height": (0.5, 0.9),
            "leg_thickness": (0.03, 0.05),
            "leg_bow": (0.0, 0.02),
            "has_shelf": [False, True],
            "shelf_count": [1, 1, 2],
            "drawers": ["none", "row"],
            "drawer_count": 1,
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
        },
    ),
    "round": (
        1,
        {
            **_ROUND,
            "has_apron": [False, True],
            "leg_count": [3, 4, 4],
            "stretchers": ["none", "ring"],
            "leg_roundness": 1.0,
            "leg_thickness": (0.025, 0.06),
            "leg_curve": (0.0, 0.1),
            "rear_leg_curve": 0.0,
            "rear_leg_splay": 0.0,
            "front_leg_splay": 0.0,
            "leg_splay": 0.0,
        },
    ),
    "cafe": (
        2.5,
        {
            **_ROUND,
            "base": "pedestal",
            "top_roundness": [0.0, 0.2, 1.0, 1.0],
            "top_height": (0.7, 1.1),
            "star_count": [3, 4, 4],
            "foot_radius": (0.26, 0.42),
            "spoke_rise": (0.0, 0.2),
            "has_casters": [False, False, False, True],
        },
    ),
    "trestle": (
        2,
        {
            **_PLAIN,
            "base": "trestle",
            "end_inset": (0.1, 0.3),
            "has_beam": [True, True, False],
            "trestle_post_count": [1, 1, 2],
        },
    ),
    "frame": (
        2,
        {
            **_PLAIN,
            "base": ["sled", "crossed"],
            "leg_thickness": (0.028, 0.06),
            "leg_inset": (0.05, 0.2),
            "frame_bend": (0.01, 0.07),
            "leg_splay": 0.0,
            "top_height": [0.42, 0.74],
            "stretchers": ["none", "ends"],
        },
    ),
    "desk": (
        2.5,
        {
            **_DESK,
            "base": "panels",
            "end_inset": 0.02,
            "end_thickness": (0.02, 0.04),
            "has_beam": False,
            "drawers": ["none", "left", "right", "both"],
            "drawer_drop": (0.3, 0.6),
            "drawer_count": [2, 3, 4],
            "drawer_side_inset": 0.04,
            "end_panel_depth": 0.95,
        },
    ),
    "writing": (
        1.5,
        {
            **_DESK,
            "has_back_panel": False,
            "drawers": ["row", "both", "right"],
            "drawer_count": [1, 2],
            "leg_thickness": (0.035, 0.05),
            "rear_leg_curve": 0.0,
        },
    ),
}
