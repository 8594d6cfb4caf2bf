"""What is true of a program shape, as `key=value` words: what captions state, and what created shapes are scored on."""

from collections.abc import Iterator

import numpy as np

from shapewalk_hf.description.colours import NAMES, Colours, part_colours
from shapewalk_hf.programs.program import Values
from shapewalk_hf.programs.shape import Shape

# At or below the first a thing is low, narrow or thin; at or above the second it is the opposite. Metres.
BOUNDS = {
    "chair": {
        "height": (0.39, 0.6),
        "width": (0.38, 0.56),
        "leg_thickness": (0.025, 0.052),
        "top_thickness": (0.022, 0.065),
        "back_height": (0.34, 0.56),
    },
    "table": {"height": (0.52, 0.9), "leg_thickness": (0.036, 0.085), "top_thickness": (0.022, 0.06)},
}
SMALL_TABLE = 0.62
OPPOSITES = {"height": ("low", "tall"), "width": ("narrow", "wide"), "thickness": ("thin", "thick")}


def facts_of(shape: Shape, colours: Colours) -> set[str]:
    """Only what is clear: a seat of middling height is neither low nor tall."""
    found = [("category", shape.category), *_sizes(shape), *_structure(shape), *_paint(shape, colours)]
    words = {True: "yes", False: "no"}
    return {f"{key}={words[value] if isinstance(value, bool) else value}" for key, value in found}


def _sizes(shape: Shape) -> Iterator[tuple[str, object]]:
    params, deck = shape.existing_params, "seat" if shape.category == "chair" else "top"
    width, depth, roundness = (float(params[f"{deck}_{name}"]) for name in ("width", "depth", "roundness"))
    sizes = {
        "height": params[f"{deck}_height"],
        "width": width,
        "top_thickness": params[f"{deck}_thickness"],
        "leg_thickness": params.get("leg_thickness"),
        "back_height": params.get("back_height"),
    }
    for key, (low, high) in BOUNDS[shape.category].items():
        if (size := sizes[key]) is not None and not low < float(size) < high:
            yield key, OPPOSITES[key.rpartition("_")[2]][float(size) >= high]
    if deck == "top" and max(width, depth) <= SMALL_TABLE:
        yield "size", "small"
    if roundness >= 0.9:
        yield "outline", "round"
    elif (
        max(roundness, *(float(params.get(name, 0)) for name in ("seat_rear_roundness", "top_front_roundness"))) <= 0.2
    ):
        yield "outline", "angular"
    if deck == "top" and not 1.08 < (ratio := max(width, depth) / min(width, depth)) < 1.35:
        yield "proportion", "long" if ratio > 1.2 else "even"


def _structure(shape: Shape) -> Iterator[tuple[str, object]]:
    """Parts are counted on the geometry."""
    p, names = shape.program.values(shape.to_vector()), shape.assembly.names

    def count(prefix: str) -> int:
        return sum(name.startswith(prefix) for name in names)

    yield from (
        ("base", p.base),
        ("wheels", count("leg/caster") > 0),
        ("stretchers", count("stretcher/") > 0 and p.base != "pedestal"),
    )
    if p.base == "legs":
        yield "legs", p.leg_count
        yield from (("leg_style", style) for style, holds in _leg_styles(p).items() if holds)
    if shape.category == "table":
        yield from (("shelf", count("shelf/") > 0), ("drawers", count("drawer/") > 0))
        if p.drawers != "none":
            yield "drawers", p.drawer_count * (1 + (p.drawers == "both"))
        return
    yield from (("back", count("back/") > 0), ("arms", count("arm/") > 0), ("cushion", count("seat/cushion") > 0))
    if p.has_back:
        yield "back_fill", p.back_fill
        if p.back_fill in ("slats", "rails"):
            yield p.back_fill, count(f"back/{p.back_fill[:-1]}_")


def _leg_styles(p: Values) -> dict[str, bool]:
    return {
        "turned": p.turned_legs,
        "round": p.leg_roundness >= 0.9,
        "square": p.leg_roundness <= 0.1 and not p.turned_legs,
        "tapered": p.leg_taper >= 0.3,
        "splayed": min(p.leg_splay, p.front_leg_splay) >= 0.04,
        "curved": max(p.leg_curve, p.leg_bow) >= 0.03,
    }


def _paint(shape: Shape, colours: Colours) -> Iterator[tuple[str, object]]:
    """`colour` is that of the whole, unless every main part is painted apart."""
    painted = np.array(NAMES)[part_colours(shape.assembly, colours)]
    main = [name.startswith(("seat/", "top/", "leg/", "back/")) for name in shape.assembly.names]
    if colours[""] in painted[main]:
        yield "colour", colours[""]
    for key, prefix in (("top", ("seat/", "top/")), ("leg", "leg/"), ("back", "back/")):
        names = [name for name in shape.assembly.names if name.startswith(prefix)]
        if names:
            cushions = [name for name in names if name == "seat/cushion"]
            yield f"{key}_colour", painted[shape.assembly.names.index((cushions or names)[0])]
