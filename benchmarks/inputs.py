"""What is timed. No test, check or training run uses these seeds."""

from pathlib import Path

import trimesh
from manifold3d import Manifold, Mesh

from shapewalk_hf import Shape

FIRST_SEED = 770_000


def shapes(category: str, count: int) -> list[Shape]:
    return [Shape.random(category, seed=FIRST_SEED + number) for number in range(count)]


def armchair(triangles: int) -> trimesh.Trimesh:
    """Closed and evenly divided, to about so many triangles."""
    mesh, length = Shape.default("chair").replace(arms="post").mesh(union=True), 0.05
    solid = Manifold(Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4"))).as_original().simplify(1e-3)
    for _ in range(8):
        length *= ((fine := solid.refine_to_length(length)).num_tri() / triangles) ** 0.5
    return trimesh.Trimesh(fine.to_mesh().vert_properties, fine.to_mesh().tri_verts, process=False)


def chair_file(given: Path | None, folder: Path) -> Path:
    if not given:
        armchair(30_000).export(given := folder / "chair.glb")
    return given
