"""A source, tied to its fit, with some of the fit's parameters changed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.formats import document_of, save_document
from shapewalk_hf.editing.result import EditResult, path_of
from shapewalk_hf.fitting.fit import Fit
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.geometry.arrays import Floats, Ints, transformed
from shapewalk_hf.geometry.files import Surface, trimesh_of
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike, check_not_source
from shapewalk_hf.transfer.rig import ExactRig, Rig
from shapewalk_hf.transfer.rigging import rig_of

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh

POINTS = 4096


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramResult(EditResult):
    """The user's mesh or cloud with the edits carried over; `shape` is the clean program shape."""

    shape: Shape
    rig: Rig

    @property
    def fit(self) -> Fit:
        """Of the source, before any edit."""
        return self.rig.fit

    @cached_property
    def surface(self) -> Surface:
        return self.rig.document.revised_surface(self.rig.posed(self.shape).revision)

    @cached_property
    def points(self) -> Floats:
        """A cloud's own points, or 4,096 on a mesh."""
        surface = self.surface
        return surface.vertices if surface.faces is None else surface.points(POINTS, np.random.default_rng(0))

    @cached_property
    def scene(self) -> Scene:
        """With its objects and materials, as far as trimesh keeps them. For a cloud, the program's mesh."""
        from trimesh import Scene

        if self.rig.document.faces is None:
            return Scene(self.program_mesh)
        return self.rig.document.scene(self.rig.posed(self.shape).revision)

    @cached_property
    def mesh(self) -> Trimesh:
        """`scene` in one piece."""
        return self.scene.to_mesh()

    @property
    def program_mesh(self) -> Trimesh:
        """The clean program shape, in the source's frame and units."""
        return trimesh_of(transformed(self.shape.assembly.vertices, self.transform), self.shape.assembly.faces)

    @property
    def face_labels(self) -> Ints:
        """For each face of `surface`, or point of a cloud, the index of its part in `shape.program.labels`."""
        return self.rig.face_labels(self.shape)

    @property
    def document(self) -> Document:
        """As a source for `fit`."""
        return document_of(self.points if self.surface.faces is None else self.scene)

    def cleaned(self) -> ProgramResult:
        """The same edit on the program's own mesh, in the source's frame and units."""
        document = document_of(self.program_mesh)
        return replace(self, rig=ExactRig(replace(self.fit, shape=self.shape, document=document)))

    def save(self, path: PathLike, overwrite_source: bool = False) -> None:
        """`.json` writes the parameters. A cloud that is saved in a mesh format gives the program's mesh."""
        document, suffix = self.rig.document, Path(path).suffix.lower()
        check_not_source(path, self.path, overwrite_source)
        if suffix == ".json":
            self.shape.save(path)
        elif document.faces is None and suffix not in document.suffixes:
            self.cleaned().save(path, overwrite_source)
        else:
            save_document(path, document, self.rig.posed(self.shape).revision)


def starting_point(source: Source, named: str | None = None, **options: str | None) -> ProgramResult:
    """The source as a result with no edits, or an earlier result to go on from."""
    if isinstance(source, ProgramResult) and not any(options.values()):
        return source
    rig = rig_of(source, named, **options)
    return ProgramResult(steps=(), transform=rig.fit.transform, shape=rig.fit.shape, rig=rig, path=path_of(source))
