"""Mesh and point-cloud files. Imports trimesh only when one is read or written: it is slow to load."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from shapewalk_hf.errors import one_line
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.neighbours import as_cloud
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.storage import PathLike, writing

if TYPE_CHECKING:
    from trimesh import Trimesh

MESH_SUFFIXES = (".glb", ".obj", ".ply", ".stl", ".off")
POINT_SUFFIXES = (".ply", ".xyz", ".npy")
READ_SUFFIXES = (*MESH_SUFFIXES, ".gltf", ".dae", ".xyz", ".npy")
FEWEST_POINTS = 64


class Surface(NamedTuple):
    """A checked mesh or, without faces, point cloud. `units` is what its file declares, if anything."""

    vertices: Floats
    faces: Ints | None = None
    units: str | None = None

    def points(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, 3) points in random order. A smaller cloud is repeated."""
        return self.oriented_points(count, rng)[0]

    def oriented_points(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats | None]:
        """`points`, and their normals if this is a mesh."""
        if self.faces is None:
            return self.vertices[np.resize(rng.permutation(len(self.vertices)), count)], None
        places = sample_surface(self.vertices, self.faces, count, rng)
        return places.on(self.vertices, self.faces), places.normals(self.vertices, self.faces)


def surface_of(geometry: Any, name: str = "the source", units: str | None = None) -> Surface:
    """A `Trimesh`, `Scene`, `PointCloud` or (N, 3) array as a checked surface."""
    parts = geometry.dump() if hasattr(geometry, "graph") else [geometry]
    if meshes := [part for part in parts if len(getattr(part, "faces", ()))]:
        starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
        faces = np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)])
        return _checked_mesh(np.concatenate([mesh.vertices for mesh in meshes]), faces, name, units)
    try:
        clouds = [np.asarray(getattr(part, "vertices", part), dtype=np.float64) for part in parts]
    except (TypeError, ValueError):
        kinds = "a Shape, a path, a Trimesh, a Scene or (N, 3) points"
        raise ValueError(f"Cannot use a {type(geometry).__name__} as a shape: give {kinds}.") from None
    if not any(cloud.size for cloud in clouds):
        raise ValueError(f"Cannot use {name}: it holds no triangles or points.")
    points = np.concatenate([as_cloud(cloud, name) for cloud in clouds if cloud.size])
    if all(len(np.unique(some, axis=0)) < FEWEST_POINTS for some in (points[: 100 * FEWEST_POINTS], points)):
        raise ValueError(f"Cannot use {name}: it has no triangles and fewer than {FEWEST_POINTS} distinct points.")
    return Surface(points, None, units)


def _checked_mesh(vertices: Floats, faces: Ints, name: str, units: str | None) -> Surface:
    faces = np.asarray(faces, dtype=np.int64)
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"Cannot use {name}: a face refers to a vertex that is not there. Export it again.")
    used, faces = np.unique(faces, return_inverse=True)  # Stray vertices would stretch the bounding box.
    vertices, faces = as_cloud(np.asarray(vertices)[used], name), faces.reshape(-1, 3)
    a, b, c = vertices[faces].transpose(1, 0, 2)
    if not np.cross(b - a, c - a).any():
        raise ValueError(f"Cannot use {name}: its triangles have no area.")
    return Surface(vertices, faces, units)


def read_surface(path: PathLike) -> Surface:
    import trimesh

    path = Path(path)
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(f"Cannot read {path}: there is no such file.")
    if suffix not in READ_SUFFIXES:
        raise ValueError(f"Cannot read {path}: convert it to one of {', '.join(READ_SUFFIXES)}.")
    try:
        if suffix == ".npy":
            loaded = np.load(path, allow_pickle=False)
        else:
            loaded = trimesh.load_scene(path, file_type=suffix[1:], process=False, skip_materials=True)
    except Exception as error:  # Parsers fail in every way on a damaged file.
        raise ValueError(f"Cannot read {path}: it is not a whole {suffix} file ({one_line(error)}).") from error
    return surface_of(loaded, str(path), "m" if suffix in (".glb", ".gltf") else None)


def trimesh_of(vertices: Floats, faces: Ints) -> "Trimesh":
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
    from trimesh import PointCloud

    suffix = check_suffix(path, POINT_SUFFIXES if faces is None else MESH_SUFFIXES)
    with writing(path) as scratch, scratch.open("wb") as file:
        if faces is not None:
            trimesh_of(vertices, faces).export(file, file_type=suffix[1:])
        elif suffix == ".npy":
            np.save(file, vertices)
        elif suffix == ".xyz":
            np.savetxt(file, vertices, fmt="%.9g")
        else:
            PointCloud(vertices).export(file, file_type="ply")
