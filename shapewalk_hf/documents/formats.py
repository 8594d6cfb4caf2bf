"""Opening a file or an object as a document, and saving a document in any format."""

from __future__ import annotations

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from shapewalk_hf.documents.clouds import CloudDocument, read_table
from shapewalk_hf.documents.declared import check_declared
from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.gltf import GltfDocument
from shapewalk_hf.documents.obj import ObjDocument
from shapewalk_hf.documents.revision import Revision
from shapewalk_hf.documents.scenes import SceneDocument, ply_columns, write_flat
from shapewalk_hf.errors import one_line
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, write_geometry
from shapewalk_hf.geometry.neighbours import as_cloud
from shapewalk_hf.storage import PathLike

if TYPE_CHECKING:
    from trimesh import Scene

READ_SUFFIXES = (*MESH_SUFFIXES, ".gltf", ".dae", ".xyz", ".npy", ".npz")
WRITTEN_SUFFIXES = (*MESH_SUFFIXES, ".gltf", *POINT_SUFFIXES)
SAVED_POINTS = 16_384  # When a mesh is saved as points.


def read_document(path: PathLike) -> Document:
    path = Path(path)
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(
            f"Cannot read {path}: {'it is a folder' if path.is_dir() else 'there is no such file'}."
        )
    if suffix not in READ_SUFFIXES:
        raise ValueError(f"Cannot read {path}: convert it to one of {', '.join(READ_SUFFIXES)}.")
    try:
        check_declared(path, suffix)
        with np.errstate(all="ignore"):
            document = _parsed(path, suffix)
    except OSError:
        raise
    except MemoryError as error:
        raise ValueError(f"Cannot read {path}: it is damaged, or too large for this machine's memory.") from error
    except Exception as error:  # Parsers fail in every way on a damaged file.
        cause = (
            one_line(error).rstrip(".") if type(error) is ValueError else "it is damaged or cut short. Export it again"
        )
        raise ValueError(f"Cannot read {path} as a {suffix} file: {cause}.") from error
    document.surface  # noqa: B018 (checks it)
    return document


def _parsed(path: Path, suffix: str) -> Document:
    if suffix == ".npy":
        return CloudDocument.of_table(np.lib.format.open_memmap(path, "r"), path)
    if suffix == ".npz":
        with np.load(path) as arrays:
            names = [name for name in ("pointcloud", "points") if name in arrays] or arrays.files
            if len(names) != 1:
                raise ValueError("it needs one array, or one named 'pointcloud' or 'points'")
            return CloudDocument.of_table(arrays[names[0]], path)
    if suffix == ".xyz":
        return CloudDocument.of_table(read_table(path), path)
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


def document_of(geometry: Any, path: Path | None = None) -> Document:
    """Of a `Trimesh`, `Scene`, `PointCloud` or (N, 3) array. Later changes to that do not reach it."""
    parts = geometry.dump() if hasattr(geometry, "graph") else [geometry]
    if any(len(getattr(part, "faces", ())) for part in parts):
        from trimesh import Scene

        return SceneDocument(geometry.copy() if hasattr(geometry, "graph") else Scene(geometry.copy()), path)
    try:
        clouds = [np.asarray(getattr(part, "vertices", part), dtype=np.float64) for part in parts]
    except TypeError, ValueError:
        kinds = "a Shape, a path, a Trimesh, a Scene or (N, 3) points"
        raise ValueError(f"Cannot use a {type(geometry).__name__} as a shape: give {kinds}.") from None
    points = np.concatenate([np.empty((0, 3)), *(as_cloud(cloud, "the points") for cloud in clouds if cloud.size)])
    columns = ply_columns(parts[0]) if len(parts) == 1 else {}
    if len(parts) == 1 and not columns and len(colours := getattr(parts[0], "colors", ())) == len(points) > 0:
        columns = dict(zip(("red", "green", "blue", "alpha"), np.array(colours).T, strict=False))
    return CloudDocument(points, path, columns)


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
            between = Path(scratch, "mesh.obj" if suffix == ".obj" else "mesh.glb")
            scene = document.scene(revision)
            with document.converting():
                _with_plain_materials(scene, suffix).export(between)
            converted = read_document(between)
            converted.write(path, converted.unchanged)


def _with_plain_materials(scene: Scene, suffix: str) -> Scene:
    """trimesh would grey a texture that has no colour beside it, and lose a material's name and opacity."""
    from trimesh.visual.material import PBRMaterial, SimpleMaterial

    for mesh in scene.geometry.values():
        material = getattr(getattr(mesh, "visual", None), "material", None)
        if isinstance(material, PBRMaterial) and material.baseColorFactor is None:
            mesh.visual.material = material.copy()
            mesh.visual.material.baseColorFactor = (255, 255, 255, 255)
        elif isinstance(material, SimpleMaterial) and suffix != ".obj":
            opacity, converted = float(np.ravel(material.kwargs.get("d", 1))[0]), material.to_pbr()
            converted.name, converted.metallicFactor = material.name, 0.0
            converted.baseColorFactor = (*material.diffuse[:3].tolist(), round(255 * opacity))
            converted.alphaMode = "BLEND" if opacity < 1 else None
            mesh.visual.material = converted
    return scene
