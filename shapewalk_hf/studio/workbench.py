"""One visitor's shape and its history. It knows nothing of the page."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
from trimesh import Scene

from shapewalk_hf.creating.program import create
from shapewalk_hf.documents.formats import READ_SUFFIXES
from shapewalk_hf.editing.editor import ShapeEditor
from shapewalk_hf.editing.program import ProgramShapeEditor
from shapewalk_hf.editing.program_result import ProgramResult
from shapewalk_hf.editing.result import EditResult
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.geometry.arrays import diagonal
from shapewalk_hf.geometry.files import trimesh_of
from shapewalk_hf.geometry.render import beads
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.shape import Shape

PROGRAM_EDITOR = "shapewalk-program"
MOST_STEPS, MOST_BEADS = 200, 20_000


@cache
def editor_named(name: str) -> ShapeEditor:
    """Editors keep nothing of what they edit, so visitors can share them."""
    return ShapeEditor.from_pretrained(name)


@dataclass
class Workbench:
    """`results[0]` is the shape as it was opened. Its files go when it does."""

    name: str = "shape"
    opening: str = ""
    results: list[EditResult] = field(default_factory=list)
    scratch: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)

    @classmethod
    def of(cls, source: Source, name: str) -> Workbench:
        return cls(name)._opened(source)

    @classmethod
    def of_description(cls, description: str) -> Workbench:
        creation = create(description)
        bench = cls.of(creation, creation.shape.category)
        bench.opening = f"Made: {creation.graph.summary()}." + f" Not used: {', '.join(creation.unused)}." * bool(
            creation.unused
        )
        return bench

    @classmethod
    def of_upload(cls, paths: Sequence[Path], units: str | None = None) -> Workbench:
        """One mesh, cloud or shape file, with any materials, textures and buffers that it refers to."""
        shapes = [path for path in paths if path.suffix.lower() in (*READ_SUFFIXES, ".json")]
        if len(shapes) != 1:
            raise ValueError(f"Upload one shape, in any of {', '.join(READ_SUFFIXES)} or .json, with its textures.")
        bench = cls(shapes[0].stem)
        folder = bench._new_folder()
        for path in paths:
            shutil.copyfile(path, folder / path.name)
        try:
            return bench._opened(folder / shapes[0].name, units)
        except (ValueError, OSError) as error:
            raise ValueError(str(error).replace(f"{folder / '_'}"[:-1], "")) from error

    @property
    def shape(self) -> Shape | None:
        """The parameters now, unless a latent editor was the last to edit."""
        return self.results[-1].shape

    @property
    def log(self) -> str:
        steps = [step for result in self.results[1:] for step in result.steps]
        told = (f"{number}. {step.instruction}  →  {step.understood}" for number, step in enumerate(steps, 1))
        return "\n".join([self.opening, *told])

    def edit(self, instruction: str, editor: str) -> None:
        self._add(editor_named(editor).edit(self.results[-1], instruction))

    def set(self, name: str, value: Value) -> None:
        self._add(cast(ProgramShapeEditor, editor_named(PROGRAM_EDITOR)).set(self.results[-1], **{name: value}))

    def undo(self) -> None:
        if len(self.results) == 1:
            raise ValueError("There is nothing to undo.")
        self.results.pop()

    def view(self, index: int) -> str:
        """A GLB file of a result, upright, and to the scale of the first unless it has grown."""
        result, first = self.results[index], self.results[0]
        surface = result.surface
        if surface.faces is None:
            radius = 0.005 * float(np.ptp(surface.vertices, axis=0).max())
            scene = Scene(trimesh_of(*beads(surface.vertices[:MOST_BEADS], radius)))
        else:
            scene = result.scene.copy() if isinstance(result, ProgramResult) else Scene(result.mesh.copy())
        upright = np.linalg.inv(first.upright)
        size = max(diagonal(each.surface.transformed(upright).vertices) for each in (first, result))
        return glb_file(scene.apply_transform(upright), size, self._new_folder())

    def download(self, suffix: str) -> str:
        """The latest result in the source's frame and units. With materials beside it, they are zipped together."""
        if suffix == ".json" and self.shape is None:
            raise ValueError(
                f"A latent editor's result has no parameters. Choose a mesh, or edit with {PROGRAM_EDITOR}."
            )
        path = self._new_folder() / f"{self.name}_edited{suffix}"
        self.results[-1].save(path)
        if len(list(path.parent.iterdir())) > 1:
            return shutil.make_archive(str(self._new_folder() / path.stem), "zip", path.parent)
        return str(path)

    def _opened(self, source: Source, units: str | None = None) -> Workbench:
        start = cast(ProgramResult, editor_named(PROGRAM_EDITOR).edit(source, [], units=units))
        self.results = [start]
        self.opening = f"{self.name}: a {start.shape.category}, fitted with a score of {start.fit.score:.2f}."
        return self

    def _add(self, result: EditResult) -> None:
        if len(self.results) > MOST_STEPS:
            raise ValueError(f"A history holds {MOST_STEPS} steps. Download the shape, and open that to go on.")
        result.surface  # noqa: B018 (one that cannot be shown is refused now)
        self.results.append(result)

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch.name))


def glb_file(scene: Scene, size: float, folder: Path) -> str:
    """For the viewer, which expects a diagonal of 1, and would draw a mesh with no material in white."""
    from trimesh.visual import TextureVisuals
    from trimesh.visual.material import PBRMaterial

    for mesh in scene.geometry.values():
        if hasattr(mesh, "faces") and not mesh.visual.defined:
            material = PBRMaterial(
                baseColorFactor=(60, 115, 215, 255), metallicFactor=0, roughnessFactor=0.7, doubleSided=True
            )
            mesh.visual = TextureVisuals(material=material)
    scene.apply_transform(np.diag([1 / size] * 3 + [1])).export(path := folder / "view.glb")
    return str(path)
