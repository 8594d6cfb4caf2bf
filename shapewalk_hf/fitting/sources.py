"""Whatever a caller may pass as a shape, and the options that say how to read it."""

import os
from typing import Any

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.formats import document_of, read_document
from shapewalk_hf.errors import unknown
from shapewalk_hf.geometry.files import Surface, trimesh_of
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
    """The shape in a `.json` file, or the document in any other; a source that is no path as it is."""
    if not is_path(source):
        return source
    return Shape.load(source) if os.fspath(source).lower().endswith(".json") else read_document(source)


def document_from(source: Source) -> Document:
    source = opened(source)
    if isinstance(source, Shape):
        document = document_of(source.mesh())
        document.metres = 1.0
        return document
    if isinstance(source, Document):
        return source
    source = getattr(source, "document", None) or getattr(source, "surface", source)
    if isinstance(source, Surface):
        source = source.vertices if source.faces is None else trimesh_of(source.vertices, source.faces)
    return source if isinstance(source, Document) else document_of(source)


def surface_from(source: Source) -> Surface:
    """The geometry of a source, in its own frame and units."""
    source = opened(source)
    if isinstance(source, Shape):
        return source.assembly.surface
    surface = getattr(source, "surface", source)
    return surface if isinstance(surface, Surface) else document_of(source).surface
