"""What an editor gives back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shapewalk_hf.documents.document import Document
from shapewalk_hf.fitting.sources import Source, is_path
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import ORANGE, png, render
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike

if TYPE_CHECKING:
    from torch import Tensor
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


@dataclass(frozen=True, eq=False, kw_only=True)
class EditResult(ABC):
    """An edited shape, in the source's frame and units. Given it as a source, its editor goes on where it left off.

    Attributes:
        steps: One for each instruction, in order.
        transform: 4x4, from the editor's own frame to the source's.
        shape: The program shape, for an editor that has one.
        latent: The latent, for an editor that has one.
        path: The file that was edited, if any.
    """

    steps: tuple[Step, ...]
    transform: Floats
    shape: Shape | None = None
    latent: Tensor | None = None
    path: Path | None = None

    @property
    def upright(self) -> Floats:
        """4x4, to the source's frame from one in which the shape stands +y up and faces +z."""
        return self.transform

    @property
    @abstractmethod
    def surface(self) -> Surface:
        """The bare geometry."""

    @property
    @abstractmethod
    def points(self) -> Floats:
        """(N, 3)."""

    @property
    @abstractmethod
    def mesh(self) -> Trimesh: ...

    @abstractmethod
    def save(self, path: PathLike, overwrite_source: bool = False) -> None:
        """In the format that the suffix names. The file that was edited is replaced only with `overwrite_source`."""

    def _repr_png_(self) -> bytes:
        return png(render(*self.surface.transformed(np.linalg.inv(self.upright)), colour=ORANGE))


def path_of(source: Source) -> Path | None:
    """The file behind a source, which a result must not overwrite unasked."""
    if is_path(source):
        return Path(source).absolute()
    return (
        source.path
        if isinstance(source, EditResult | Document)
        else getattr(getattr(source, "document", None), "path", None)
    )
