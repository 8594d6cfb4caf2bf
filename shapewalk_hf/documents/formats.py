"""Opening a file or an object as a document, and saving a document in any format."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.gltf import GltfDocument
from shapewalk_hf.documents.obj import ObjDocument
from shapewalk_hf.documents.revision import Revision
from shapewalk_hf.documents.scenes import CloudDocument, SceneDocument, write_flat
from shapewalk_hf.errors import one_line
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, write_geometry
from shapewalk_hf.geometry.neighbours import as_cloud
from shapewalk_hf.storage import PathLike

READ_SUFFIXES = (*MESH_SUFFIXES, ".gltf", ".dae", ".xyz", ".npy")
WRITTEN_SUFFIXES = (*MESH_SUFFIXES, ".gltf", *POINT_SUFFIXES)
SAVED_POINTS = 16_384  # When a mesh is saved as points.


def read_document(path: PathLike) -> Document:
    path = Path(path)
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(f"Cannot read {path}: there is no such file.")
    if suffix not in READ_SUFFIXES:
        raise ValueError(f"Cannot read {path}: convert it to one of {', '.join(READ_SUFFIXES)}.")
    try:
        document = _parsed(path, suffix)
    except Exception as error:  # Parsers fail in every way on a damaged file.
        raise ValueError(f"Cannot read {path} as a {suffix} file: {one_line(error).rstrip('.')}.") from error
    document.surface  # noqa: B018 (checks it)
    return document


def _parsed(path: Path, suffix: str) -> Document:
    if suffix in (".npy", ".xyz"):
        return CloudDocument(
            np.load(path, allow_pickle=False).astype(np.float64) if suffix == ".npy" else _rows(path), path
        )
    if suffix in (".obj", ".glb", ".gltf"):
        document = ObjDocument(path) if suffix == ".obj" else GltfDocument(path)
        return document if document.faces is not None else CloudDocument(document.vertices, path)
    from trimesh import load_scene

    # STL repeats each vertex for every triangle.
    loaded = document_of(load_scene(path, file_type=suffix[1:], process=suffix == ".stl"), path)
    if suffix == ".dae":
        content = path.read_bytes()
        unit, up = (
            re.search(rb"<unit[^>]*meter=[\"']([\d.eE+-]+)", content),
            re.search(rb"<up_axis>\s*([XYZ])", content),
        )
        loaded.metres, loaded.up = float(unit[1]) if unit else 1.0, f"+{up[1].decode().lower()}" if up else "+y"
    return loaded


def _rows(path: Path) -> np.ndarray:
    """The first three columns, between spaces, commas or semicolons. Lines of words or of one count are headers."""
    points = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        spaced = ";" in line or len(line.replace(", ", ",").split()) >= 3  # Then a comma can only be a decimal one.
        cells = (line.replace(",", ".") if spaced else line).translate({ord(mark): " " for mark in ',;"'}).split()
        try:
            points.append((float(cells[0]), float(cells[1]), float(cells[2])))
        except (ValueError, IndexError):
            if points and cells and not cells[0].startswith(("#", "//")):
                raise ValueError(f"line {number} needs three numbers") from None
    return np.array(points).reshape(-1, 3)


def document_of(geometry: Any, path: Path | None = None) -> Document:
    """Of a `Trimesh`, `Scene`, `PointCloud` or (N, 3) array. Later changes to that do not reach it."""
    parts = geometry.dump() if hasattr(geometry, "graph") else [geometry]
    if any(len(getattr(part, "faces", ())) for part in parts):
        from trimesh import Scene

        return SceneDocument(geometry.copy() if hasattr(geometry, "graph") else Scene(geometry.copy()), path)
    try:
        clouds = [np.asarray(getattr(part, "vertices", part), dtype=np.float64) for part in parts]
    except (TypeError, ValueError):
        kinds = "a Shape, a path, a Trimesh, a Scene or (N, 3) points"
        raise ValueError(f"Cannot use a {type(geometry).__name__} as a shape: give {kinds}.") from None
    points = np.concatenate([np.empty((0, 3)), *(as_cloud(cloud, "the points") for cloud in clouds if cloud.size)])
    colours = getattr(parts[0], "colors", ()) if parts else ()
    return CloudDocument(points, path, np.array(colours) if len(points) and len(colours) == len(points) else None)


def read_surface(path: PathLike) -> Surface:
    return read_document(path).surface


def save_document(path: PathLike, document: Document, revision: Revision) -> None:
    """In the document's own format nothing but geometry changes; another keeps what trimesh can carry into it."""
    path, suffix = Path(path), check_suffix(path, WRITTEN_SUFFIXES if document.faces is not None else POINT_SUFFIXES)
    if suffix in document.suffixes:
        document.write(path, revision)
    elif suffix in SceneDocument.suffixes:
        write_flat(path, document.scene(revision))
    elif suffix in POINT_SUFFIXES:
        write_geometry(path, document.revised_surface(revision).points(SAVED_POINTS, np.random.default_rng(0)))
    else:
        with TemporaryDirectory() as scratch:
            document.scene(revision).export(between := Path(scratch, "mesh.obj" if suffix == ".obj" else "mesh.glb"))
            converted = read_document(between)
            converted.write(path, converted.unchanged)
