"""The paper's way: encode once, move the latent for each instruction, decode."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.editing.editor import ShapeEditor, steps_of
from shapewalk_hf.editing.encoding import check_category, encoded
from shapewalk_hf.editing.result import EditResult, path_of
from shapewalk_hf.fitting.sources import Source, metres_in, opened
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, trimesh_of, write_geometry
from shapewalk_hf.geometry.meshing import wrap_points
from shapewalk_hf.language.phrasebook import checked_instruction, phrasebook
from shapewalk_hf.models import LatentEditorModel
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.text import shared_encoder
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike, check_not_source

if TYPE_CHECKING:
    from trimesh import Trimesh


@dataclass(frozen=True, eq=False, kw_only=True)
class LatentResult(EditResult):
    latent: Tensor
    editor: LatentShapeEditor

    @property
    def upright(self) -> Floats:
        return self.transform @ np.diag([*self.editor.autoencoder.config.axis_scales, 1])

    @cached_property
    def points(self) -> Floats:
        return transformed(self.editor.decode(self.latent), self.transform)

    @cached_property
    def surface(self) -> Surface:
        return self.editor.autoencoder.surfaces_of(self.latent[None])[0].transformed(self.transform)

    @cached_property
    def mesh(self) -> Trimesh:
        """The decoded parts or, from an autoencoder that gives only points, a closed surface wrapped round them."""
        if self.surface.faces is None:
            return trimesh_of(*wrap_points(self.points))
        return trimesh_of(self.surface.vertices, self.surface.faces)

    def save(self, path: PathLike, overwrite_source: bool = False) -> None:
        """Write the points (`.ply`, `.xyz`, `.npy`) or the mesh (`.glb`, `.obj`, `.stl`, `.off`)."""
        check_not_source(path, self.path, overwrite_source)
        if check_suffix(path, POINT_SUFFIXES + MESH_SUFFIXES) in POINT_SUFFIXES:
            write_geometry(path, self.points)
        else:
            write_geometry(path, self.mesh.vertices, self.mesh.faces)


class LatentShapeEditor(ShapeEditor):
    """An editor that moves the latent of its model's autoencoder."""

    category: str
    dataset_wording = True

    @property
    def autoencoder(self) -> Autoencoder:
        return self.model.autoencoder

    def edit(
        self,
        source: Source,
        instructions: str | Iterable[str],
        strict: bool = True,
        *,
        category: str | None = None,
        up: str | None = None,
        front: str | None = None,
        units: str | None = None,
    ) -> LatentResult:
        if category is not None:
            check_category(category, self.category)
        metres_in(units)  # Checked, though a latent has no size.
        follow = phrasebook(get_program(self.category)).reword if self.dataset_wording else checked_instruction
        steps = steps_of(instructions, follow, strict)
        latent, transform = self._start(opened(source), up, front, vouched=category is not None)
        if understood := [step.understood for step in steps if step.understood]:
            latent = self._after(latent, understood)
        return LatentResult(steps=steps, transform=transform, latent=latent, editor=self, path=path_of(source))

    def encode(self, source: Source, up: str | None = None, front: str | None = None) -> Tensor:
        """The latent of a source: a vector, or a set of them."""
        return self._start(opened(source), up, front)[0]

    def decode(self, latent: Tensor) -> Floats:
        """The (N, 3) points of a latent, in the editor's own frame."""
        return self.autoencoder.clouds_of(latent[None])[0]

    @abstractmethod
    def _after(self, latent: Tensor, instructions: Sequence[str]) -> Tensor:
        """After each in turn."""

    def _start(self, source: Source, up: str | None, front: str | None, vouched: bool = False) -> tuple[Tensor, Floats]:
        if isinstance(source, LatentResult) and source.editor is self:
            return source.latent, source.transform
        return encoded(source, self.autoencoder, self.category, up, front, vouched)


class VectorShapeEditor(LatentShapeEditor):
    """`shapewalk-mlp` and the paper's PC-AE editors, whose latent is one vector."""

    model: LatentEditorModel

    def __init__(self, model: LatentEditorModel) -> None:
        self.model, self.category, self.dataset_wording = (
            model.eval(),
            model.config.category,
            model.config.dataset_wording,
        )

    @torch.no_grad()
    def move(self, latents: Tensor, instructions: Sequence[str]) -> Tensor:
        """(B, D) latents, each after its own instruction. The network reads the words as they are."""
        return self.model.move(latents.to(self.model.device, self.model.dtype), self._conditions(instructions))

    @torch.no_grad()
    def _after(self, latent: Tensor, instructions: Sequence[str]) -> Tensor:
        for condition in self._conditions(instructions):
            latent = self.model.move(latent[None].to(self.model.dtype), condition[None])[0]
        return latent

    def _conditions(self, instructions: Sequence[str]) -> Tensor:
        config = self.model.config
        text, passages = shared_encoder(config.text_encoder, self.model.device).read(instructions, config.reading)
        return self.model.condition(text.to(self.model.dtype), passages)
