"""The families of vase that random shapes are drawn from."""

from shapewalk_hf.programs.program import Style

_PLAIN: Style = {
    "section": [*["smooth"] * 5, "faceted"],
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
