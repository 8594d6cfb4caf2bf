"""The meanings of everyday words for chairs, tables and vases. Any other category has only its dataset wordings."""

import re
from collections.abc import Iterable

from shapewalk_hf.programs.chair import CHAIR
from shapewalk_hf.programs.parameters import Length, Value
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.table import TABLE
from shapewalk_hf.programs.vase import VASE
from shapewalk_hf.understanding.meanings import Dial, Feature, Meanings, switch

Rows = dict[str, dict[str, Dial | str]]


def _scale(program: Program, part: str = "", measure: str = "all.size") -> Dial:
    lengths = [p.name for p in program.parameters if isinstance(p, Length) and part in ("", p.part)]
    return Dial(" ".join(lengths), measure, in_proportion=True)


def _base(height: str, *ends: str) -> Rows:
    """What chairs and tables stand on."""
    thickness = " ".join(["leg_thickness column_thickness", *ends])
    return {
        "legs": {
            "height length level": Dial(height, "leg.y"),
            "thickness width size": thickness,
            "depth": "leg_aspect",
            "roundness softness": "leg_roundness column_roundness",
            "curve arch": "leg_curve leg_bow rear_leg_curve",
            "taper": "leg_taper",
            "splay lean": "leg_splay front_leg_splay rear_leg_splay",
            "spacing": "-leg_inset -front_leg_inset -rear_leg_inset" + " -end_inset" * bool(ends),
        },
        "front_legs": {"splay lean": "front_leg_splay"},
        "back_legs": {"splay lean": "rear_leg_splay", "curve": "rear_leg_curve"},
        "turning": {"depth size": "turning_depth"},
        "base foot": {
            "width size": Dial("foot_radius leg_splay", "leg.x", only_first=True),
            "roundness": "disc_roundness leg_roundness",
        },
        "pedestal": {"splay taper": "column_foot_flare"},
        "disc": {
            "width size": Dial("foot_radius", "leg.x"),
            "thickness height": "disc_thickness",
            "roundness": "disc_roundness",
            "arch curve": "disc_dome",
        },
        "spokes": {
            "length size": "foot_radius",
            "width": "spoke_width",
            "thickness": "spoke_height spoke_width",
            "height": "spoke_rise",
        },
        "casters": {"size width height": "caster_size"},
        "stretchers": {
            "level height": Dial("stretcher_level" + " beam_level" * bool(ends), "stretcher.top"),
            "thickness width size": "stretcher_thickness" + " beam_thickness" * bool(ends),
            "roundness": "stretcher_roundness",
        },
        "apron": {"height depth width size length": "apron_height", "thickness": "apron_height apron_thickness"},
    }


_BASE_FEATURES = {
    "legs": Feature({"base": "legs"}, count="leg_count"),
    "turning": switch("turned_legs", "turning_count"),
    "pedestal": Feature({"base": "pedestal"}, {"base": "legs"}),
    "disc": Feature({"pedestal_foot": "disc", "base": "pedestal"}),
    "spokes": Feature({"pedestal_foot": "star", "base": "pedestal"}, count="star_count"),
    "casters": switch("has_casters", pedestal_foot="star"),
    "sled": Feature({"base": "sled"}, {"base": "legs"}),
    "crossed_legs": Feature({"base": "crossed"}, {"base": "legs"}),
    "stretchers": Feature({"stretchers": "box"}, {"stretchers": "none"}, "stretcher_tiers", any_kind=True),
    "h_stretcher": Feature({"stretchers": "h"}, {"stretchers": "none"}),
    "x_stretcher": Feature({"stretchers": "x"}, {"stretchers": "none"}),
    "apron": switch("has_apron"),
}
_BASE_ALIASES = {
    **dict.fromkeys(("base", "foot", "pedestal", "sled", "crossed_legs"), "legs"),
    **dict.fromkeys(("h_stretcher", "x_stretcher"), "stretchers"),
}


def _fill(kind: str, count: str = "") -> Feature:
    def filled(fill: str) -> dict[str, Value]:
        return {"back_fill": fill, "has_back": True, **({} if fill == "panel" else {"has_top_rail": True})}

    return Feature(filled(kind), None if kind == "open" else filled("slats" if kind == "panel" else "open"), count)


_SEAT_SIZE = Dial("seat_width seat_depth", in_proportion=True)
_PADDING = Dial("cushion_thickness", adds="cushion")
_CHAIR = Meanings(
    {
        **_base("seat_height"),
        "whole": {
            "height": Dial("seat_height back_height", "all.y", in_proportion=True),
            "level": "seat_height",
            "width": Dial("seat_width", "all.x"),
            "depth length": Dial("seat_depth", "all.z"),
            "size": _scale(CHAIR),
            "thickness": "leg_thickness column_thickness seat_thickness post_width post_depth panel_thickness",
            "roundness": "seat_roundness panel_top_roundness",
            "softness": _PADDING,
            "lean": "back_lean",
        },
        "seat": {
            "height level": "seat_height",
            "width": "seat_width",
            "depth length shortness": "seat_depth",
            "thickness": "seat_thickness",
            "size": _SEAT_SIZE,
            "roundness": "seat_roundness seat_rear_roundness",
            "softness": _PADDING,
            "curve hollowness": "seat_curvature",
            "lean": "seat_tilt",
            "taper": "seat_taper",
        },
        "corners": {"roundness softness curve": "seat_roundness seat_rear_roundness"},
        "edges": {"roundness softness curve": "seat_softness cushion_softness", "thickness": "seat_thickness"},
        "cushion": {
            "thickness height size softness depth": _PADDING,
            "width": Dial("-cushion_side_inset", "seat/cushion.x"),
            "arch roundness curve": "cushion_crown",
        },
        "back": {
            "height level length": "back_height",
            "width": Dial("back_width", "back.x"),
            "size": "back_height back_width",
            "thickness depth": "panel_thickness post_depth top_rail_thickness slat_thickness rail_thickness",
            "roundness": Dial("panel_top_roundness back_arch", only_first=True),
            "softness": Dial("pad_thickness", adds="back_cushion"),
            "curve": "back_wrap",
            "arch": "back_arch",
            "lean": "back_lean",
            "taper": "-back_flare",
            "splay": "back_flare",
        },
        "back_cushion": {
            "thickness softness depth": Dial("pad_thickness", adds="back_cushion"),
            "size width": "-pad_margin",
        },
        "posts": {
            "thickness size": "post_width post_depth",
            "width": "post_width",
            "height length": "post_rise",
            "roundness": "post_roundness",
            "taper": "post_taper",
            "spacing": Dial("back_width", "back.x"),
        },
        "top_rail": {
            "height size": "top_rail_height",
            "level": "back_height",
            "width length": Dial("top_rail_overhang", "back/top_rail.x"),
            "thickness": "top_rail_thickness top_rail_height",
            "roundness softness": "top_rail_roundness",
            "arch curve": "back_arch",
        },
        "top": {"level height": "back_height", "roundness": Dial("panel_top_roundness back_arch", only_first=True)},
        "slats": {
            "width": "slat_width",
            "thickness size": "slat_width slat_thickness",
            "height length": "back_height",
            "roundness": "slat_roundness",
            "spacing": "slat_spread",
            "splay": "slat_fan",
        },
        "rails": {
            "width height": "rail_height",
            "thickness size": "rail_height rail_thickness",
            "roundness": "rail_roundness",
            "arch curve": "rail_arch",
        },
        "arms": {
            "height level": "arm_height",
            "length shortness depth": Dial("arm_length", "arm.z"),
            "width": "arm_width",
            "thickness size": "arm_thickness arm_width arm_post_thickness",
            "roundness": "arm_roundness arm_bend",
            "curve": Dial("arm_bend", adds="loop_arms"),
            "softness": Dial("arm_cushion_thickness", adds="arm_cushions"),
            "spacing": Dial("arm_spread", "arm.x"),
            "splay": Dial("arm_flare arm_spread", only_first=True),
        },
        "arm_posts": {"thickness width size": "arm_post_thickness", "height length": "arm_height"},
        "arm_cushions": {
            "thickness height size softness": "arm_cushion_thickness",
            "width": "arm_cushion_overhang",
            "length shortness": "arm_cushion_length",
        },
        "footrest": {
            "level height": Dial("foot_ring_level stretcher_level", "stretcher.top"),
            "width size": "foot_ring_radius",
            "thickness": "foot_ring_thickness stretcher_thickness",
        },
    },
    {
        **_BASE_FEATURES,
        "cantilever": Feature({"base": "cantilever"}, {"base": "legs"}),
        "footrest": switch("has_foot_ring"),
        "cushion": switch("has_cushion"),
        "back": Feature({"has_back": True}, {"has_back": False, "arms": "none"}),
        "back_cushion": switch("has_pad", back_fill="panel"),
        "posts": Feature({"back_frame": "posts"}, {"back_frame": "none"}),
        "top_rail": switch("has_top_rail"),
        "slats": _fill("slats", "slat_count"),
        "rails": _fill("rails", "rail_count"),
        "solid_back": _fill("panel"),
        "end_panels": _fill("panel"),
        "open_back": _fill("open"),
        "cross_back": _fill("cross"),
        "arms": Feature({"arms": "post"}, {"arms": "none"}, any_kind=True),
        "loop_arms": Feature({"arms": "loop"}, {"arms": "none"}),
        "solid_arms": Feature({"arms": "solid"}, {"arms": "none"}),
        "arm_posts": Feature({"arms": "post"}, count="arm_post_count"),
        "arm_cushions": switch("has_arm_cushions"),
    },
    {
        **_BASE_ALIASES,
        **dict.fromkeys(("solid_back", "open_back", "cross_back"), "back"),
        **dict.fromkeys(("loop_arms", "solid_arms"), "arms"),
        "cantilever": "legs",
        "top": "top_rail",
    },
)

_TABLE = Meanings(
    {
        **_base("top_height", "end_thickness"),
        "whole": {
            "height level": Dial("top_height", "all.y"),
            "width length": Dial("top_width", "all.x"),
            "depth": Dial("top_depth", "all.z"),
            "size": _scale(TABLE),
            "thickness": "top_thickness leg_thickness column_thickness end_thickness",
            "roundness": "top_roundness top_front_roundness",
        },
        "top": {
            "height level": "top_height",
            "width length shortness": "top_width",
            "depth": "top_depth",
            "thickness": "top_thickness",
            "size": Dial("top_width top_depth", in_proportion=True),
            "roundness curve": "top_roundness top_front_roundness",
            "softness": "edge_softness",
        },
        "corners": {"roundness softness curve": "top_roundness top_front_roundness"},
        "edges": {"roundness softness curve": "edge_softness", "thickness": "top_thickness"},
        "trestles": {"width": "trestle_post_width"},
        "end_panels": {"width depth": "end_panel_depth"},
        "back": {"height length size": "back_panel_reach"},
        "shelf": {
            "level height": Dial("shelf_level", "shelf.top"),
            "thickness": "shelf_thickness",
            "depth width size": Dial("shelf_overhang", "shelf.z"),
        },
        "drawers": {
            "height size": "drawer_drop",
            "width length": Dial("drawer_width -drawer_side_inset", only_first=True),
            "depth": Dial("-drawer_rear_inset", "drawer.z"),
        },
        "handles knob": {"width length size": "drawer_pull_width"},
    },
    {
        **_BASE_FEATURES,
        "solid_back": switch("has_back_panel"),
        "trestles": Feature({"base": "trestle"}, {"base": "legs"}),
        "end_panels": Feature({"base": "panels"}, {"base": "legs"}),
        "back": switch("has_back_panel"),
        "shelf": switch("has_shelf", "shelf_count"),
        "drawers": Feature({"drawers": "row"}, {"drawers": "none"}, "drawer_count", any_kind=True),
        "handles": switch("has_drawer_pulls"),
        "knob": switch("has_drawer_pulls"),
    },
    {**_BASE_ALIASES, "trestles": "legs", "end_panels": "legs"},
)

_WIDTHS = "belly_width base_width shoulder_width neck_width mouth_width foot_width"
_VASE = Meanings(
    {
        "whole": {
            "height length level": Dial("body_height neck_length foot_height", "all.y", in_proportion=True),
            "width thickness": Dial(_WIDTHS, "all.x", in_proportion=True),
            "depth": Dial("body_aspect", "all.z"),
            "size": _scale(VASE),
            "roundness curve": "lower_fullness upper_fullness",
        },
        "body": {
            "height length": "body_height",
            "level": "belly_level",
            "width thickness splay": "belly_width",
            "depth": Dial("body_aspect", "body.z"),
            "size": Dial("belly_width body_height base_width", in_proportion=True),
            "roundness curve": "lower_fullness upper_fullness",
            "taper": "-base_width",
        },
        "base": {
            "width thickness size splay": Dial("foot_width base_width", only_first=True),
            "height": "foot_height",
            "roundness curve": "lower_fullness",
        },
        "shoulder": {
            "width size": "shoulder_width",
            "roundness curve softness": "upper_fullness",
            "level height": "belly_level",
        },
        "neck": {
            "height length level": "neck_length",
            "width thickness": Dial("neck_width shoulder_width mouth_width", "neck.x", in_proportion=True),
            "size": Dial("neck_length neck_width shoulder_width mouth_width", in_proportion=True),
            "splay": "mouth_width",
            "taper": "-mouth_width",
            "curve": "-neck_width",
        },
        "mouth top": {"width size splay thickness": Dial("mouth_width shoulder_width", only_first=True)},
        "lip": {"thickness height": Dial("lip_height", adds="lip")},
        "wall": {"thickness width": "wall_thickness"},
        "foot": {
            "height length level": "foot_height",
            "width splay": "foot_width",
            "size": "foot_width foot_height",
            "thickness": "stem_share",
        },
        "lid": {
            "thickness": "lid_thickness",
            "height": "lid_dome lid_thickness",
            "arch roundness curve": "lid_dome",
            "width size": "lid_overhang",
        },
        "knob": {"width thickness": "knob_width", "height length": "knob_height", "size": "knob_width knob_height"},
        "handles": {
            "thickness": "handle_thickness handle_width",
            "width": "handle_reach handle_lower_reach handle_width",
            "size": "handle_reach handle_lower_reach -handle_bottom",
            "splay spacing depth": "handle_reach handle_lower_reach",
            "height length": Dial("-handle_bottom", "handle.y"),
            "level": Dial("handle_top handle_bottom", "handle.top"),
            "roundness curve": "handle_bend",
            "arch": "handle_rise",
        },
    },
    {
        "neck": switch("has_neck"),
        "lip": switch("has_lip", has_neck=True),
        "foot": switch("has_foot"),
        "base": switch("has_foot"),
        "pedestal": switch("has_foot"),
        "lid": switch("has_lid"),
        "top": switch("has_lid"),
        "knob": switch("has_knob", has_lid=True),
        "facets": Feature({"section": "faceted"}, {"section": "smooth"}, "facet_count"),
        "handles": Feature({"handle_count": 2}, {"handle_count": 0}, "handle_count", any_kind=True),
    },
    {"lip": "mouth", "pedestal": "foot"},
)

_GLOSSARY = {CHAIR.category: _CHAIR, TABLE.category: _TABLE, VASE.category: _VASE}


def meanings_of(category: str) -> Meanings:
    return _GLOSSARY.get(category, Meanings())


def category_named(instructions: Iterable[object]) -> str | None:
    """Whether some instructions speak of a chair or of a table, if of just one."""
    text = " ".join(map(str, instructions)).lower()
    named = [
        category
        for category, words in (("chair", "seat|stool|chair"), ("table", "table|tabletop|desk"))
        if re.search(rf"\b({words})\b", text)
    ]
    return named[0] if len(named) == 1 else None
