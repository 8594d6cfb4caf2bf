"""Bare meshes and point clouds, checked and written. Imports trimesh only when needed: it is slow to load."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shapewalk_hf.geometry.arrays import Floats, Ints, transformed
from shapewalk_hf.geometry.neighbours import as_cloud
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.storage import PathLike, writing

if TYPE_CHECKING:
    from trimesh import Trimesh

MESH_SUFFIXES = (".glb", ".obj", ".ply", ".stl", ".off")
POINT_SUFFIXES = (".ply", ".xyz", ".npy")
PLY_TYPES = {
    "i1": "char",
    "u1": "uchar",
    "i2": "short",
    "u2": "ushort",
    "i4": "int",
    "u4": "uint",
    "f4": "float",
    "f8": "double",
}
FEWEST_POINTS = 64


class Surface(NamedTuple):
    """A checked mesh or, without faces, point cloud."""

    vertices: Floats
    faces: Ints | None = None

    def transformed(self, matrix: Floats) -> Surface:
        """Under a 4x4 matrix. If that mirrors, the faces are turned back outwards."""
        faces = self.faces[:, ::-1].copy() if self.faces is not None and np.linalg.det(matrix) < 0 else self.faces
        return Surface(transformed(self.vertices, matrix), faces)

    def trimesh(self) -> Trimesh:
        assert self.faces is not None
        return trimesh_of(self.vertices, self.faces)

    def points(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, 3) points in random order. A smaller cloud is repeated."""
        return self.oriented_points(count, rng)[0]

    def oriented_points(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats | None]:
        """`points`, and their normals if this is a mesh."""
        if self.faces is None:
            return self.vertices[np.resize(rng.permutation(len(self.vertices)), count)], None
        places = sample_surface(self.vertices, self.faces, count, rng)
        return places.on(self.vertices, self.faces), places.normals(self.vertices, self.faces)


def checked_cloud(points: Floats, name: str) -> Floats:
    if not points.size:
        raise ValueError(f"Cannot use {name}: it holds no triangles or points.")
    points = as_cloud(points, name)
    if all(len(np.unique(some, axis=0)) < FEWEST_POINTS for some in (points[: 100 * FEWEST_POINTS], points)):
        raise ValueError(f"Cannot use {name}: it has no triangles and fewer than {FEWEST_POINTS} distinct points.")
    return points


def checked_mesh(vertices: Floats, faces: Ints, name: str) -> Surface:
    faces = np.asarray(faces, dtype=np.int64)
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"Cannot use {name}: a face refers to a vertex that is not there. Export it again.")
    used = np.zeros(len(vertices), bool)
    used[faces] = True  # Stray vertices would stretch the bounding box.
    vertices, faces = as_cloud(vertices[used], name), (used.cumsum() - 1)[faces]
    a, b, c = vertices[faces].transpose(1, 0, 2)
    if not np.cross(b - a, c - a).any():
        raise ValueError(f"Cannot use {name}: its triangles have no area.")
    return Surface(vertices, faces)


def trimesh_of(vertices: Floats, faces: Ints) -> Trimesh:
    from trimesh import Trimesh

    return Trimesh(np.array(vertices), np.array(faces), process=False)


def check_suffix(path: PathLike, allowed: tuple[str, ...]) -> str:
    """The lower-case suffix of a path that is about to be written."""
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise ValueError(f"Cannot write {path}: end the name in one of {', '.join(dict.fromkeys(allowed))}.")
    return suffix


def write_geometry(path: PathLike, vertices: Floats, faces: Ints | None = None) -> None:
    """Write a mesh or, without faces, a point cloud, in the format that the suffix names."""
    if faces is None:
        write_points(path, vertices, {})
        return
    suffix = check_suffix(path, MESH_SUFFIXES)
    with writing(path) as scratch, scratch.open("wb") as file:
        trimesh_of(vertices, faces).export(file, file_type=suffix[1:])


def write_points(path: PathLike, points: Floats, columns: Mapping[str, NDArray[Any]]) -> None:
    """`columns` are further values for each point, by their PLY names."""
    suffix = check_suffix(path, POINT_SUFFIXES)
    with writing(path) as scratch, scratch.open("wb") as file:
        if suffix == ".npy":
            np.save(file, np.column_stack([points, *columns.values()]))
        elif suffix == ".xyz":
            np.savetxt(file, np.column_stack([points, *columns.values()]), fmt="%.10g")
        else:
            named = {**dict(zip("xyz", points.T, strict=True)), **columns}
            rows = np.rec.fromarrays(
                list(named.values()), [(name, named[name].dtype.newbyteorder("<")) for name in named]
            )
            properties = "".join(
                f"property {PLY_TYPES[values.dtype.str[1:]]} {name}\n" for name, values in named.items()
            )
            file.write(
                f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n{properties}end_header\n".encode()
            )
            file.write(rows.tobytes())
