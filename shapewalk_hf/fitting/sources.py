"""Whatever a caller may pass as a shape, and the options that say how to read it."""

import os
from typing import Any

from shapewalk_hf.errors import unknown
from shapewalk_hf.geometry.files import Surface, read_surface, surface_of
from shapewalk_hf.programs.shape import Shape

Source = Any
"""A `Shape`, a path, a `Trimesh`, a `Scene`, an (N, 3) array, or the result of `fit` or `edit`."""

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
SPELLINGS = {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"} | {
    f"{prefix}{ending}": f"{prefix[:1]}m"
    for prefix in ("", "centi", "milli")
    for ending in ("metre", "metres", "meter", "meters")
}


def metres_in(units: str | None) -> float | None:
    if units is None:
        return None
    name = str(units).strip().lower()
    if name not in METRES and name not in SPELLINGS:
        raise unknown("unit", units, METRES)
    return METRES[SPELLINGS.get(name, name)]


def is_path(source: Source) -> bool:
    return isinstance(source, str | os.PathLike)


def opened(source: Source) -> Source:
    """The shape in a `.json` file; any other source as it is."""
    return Shape.load(source) if is_path(source) and os.fspath(source).lower().endswith(".json") else source


def surface_from(source: Source) -> Surface:
    """The geometry of a source, in its own frame and units."""
    source = opened(source)
    if isinstance(source, Shape):
        return Surface(source.assembly.vertices, source.assembly.faces, "m")
    if is_path(source):
        return read_surface(source)
    surface = getattr(source, "surface", source)
    return surface if isinstance(surface, Surface) else surface_of(source)
