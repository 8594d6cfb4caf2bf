"""What an editor gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from torch import Tensor

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, trimesh_of, write_geometry
from shapewalk_hf.geometry.meshing import wrap_points
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike

if TYPE_CHECKING:
    from trimesh import Trimesh


@dataclass(frozen=True)
class Step:
    """One instruction: how it was `understood`, or the `error` for which it was skipped."""

    instruction: str
    understood: str | None = None
    error: str | None = None

    @property
    def applied(self) -> bool:
        return self.error is None


@dataclass(frozen=True, eq=False)
class EditResult:
    """An edited shape, in the source's frame and units.

    Attributes:
        points: (N, 3).
        steps: One for each instruction, in order.
        transform: 4x4, from the editor's own frame to the source's.
        shape: The program shape, for an editor that has one.
        latent: The latent, for an editor that has one.
        editor: What made it. Given this result as a source, that editor goes on where it left off.
    """

    points: Floats
    steps: tuple[Step, ...]
    transform: Floats
    shape: Shape | None = None
    latent: Tensor | None = None
    editor: object = None

    @property
    def surface(self) -> Surface:
        return Surface(self.points)

    @cached_property
    def mesh(self) -> "Trimesh":
        """A closed surface wrapped round the points."""
        return trimesh_of(*wrap_points(self.points))

    def save(self, path: PathLike) -> None:
        """Write the points (`.ply`, `.xyz`, `.npy`) or the mesh (`.glb`, `.obj`, `.stl`, `.off`)."""
        if check_suffix(path, POINT_SUFFIXES + MESH_SUFFIXES) in POINT_SUFFIXES:
            write_geometry(path, self.points)
        else:
            write_geometry(path, self.mesh.vertices, self.mesh.faces)
