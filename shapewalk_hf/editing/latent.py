"""The paper's way: encode once, move the latent for each instruction, decode."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.editing.editor import ShapeEditor, steps_of
from shapewalk_hf.editing.result import EditResult
from shapewalk_hf.fitting.fit import Fit, fit, to_upright
from shapewalk_hf.fitting.recognition import LEAST_SCORE
from shapewalk_hf.fitting.sources import Source, metres_in, opened, surface_from
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, trimesh_of, write_geometry
from shapewalk_hf.geometry.meshing import wrap_points
from shapewalk_hf.geometry.neighbours import f_score
from shapewalk_hf.language.phrasebook import checked_instruction, phrasebook
from shapewalk_hf.models import LatentEditorModel
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.framing import radius
from shapewalk_hf.models.text import shared_encoder
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike, check_not_source

if TYPE_CHECKING:
    from trimesh import Trimesh

REACH, DOUBTFUL = 0.08, 0.7  # The F-score of the reconstruction, within this many radii.
POINTS = 4096


@dataclass(frozen=True, eq=False, kw_only=True)
class LatentResult(EditResult):
    """`path` is the file that was edited, if any."""

    latent: Tensor
    editor: "LatentShapeEditor"
    path: Path | None = None

    @cached_property
    def points(self) -> Floats:
        return transformed(self.editor.decode(self.latent), self.transform)

    @cached_property
    def surface(self) -> Surface:
        (decoded,) = self.editor.autoencoder.surfaces_of(self.latent[None])
        return Surface(transformed(decoded.vertices, self.transform), decoded.faces)

    @cached_property
    def mesh(self) -> "Trimesh":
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
    model: LatentEditorModel

    def __init__(self, model: LatentEditorModel) -> None:
        self.model = model.eval()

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
        if category not in (None, self.model.config.category):
            raise ValueError(
                f"Cannot edit a {category}: this editor was trained on the category {self.model.config.category!r}."
            )
        metres_in(units)  # Checked, though a latent has no size.
        config = self.model.config
        follow = phrasebook(get_program(config.category)).reword if config.dataset_wording else checked_instruction
        steps, source = steps_of(instructions, follow, strict), opened(source)
        latent, transform = self._start(source, up, front)
        if understood := [step.understood for step in steps if step.understood]:
            with torch.no_grad():
                for condition in self._conditions(understood):
                    latent = self.model.move(latent[None], condition[None])[0]
        path = getattr(getattr(source, "document", source), "path", None)
        return LatentResult(steps=steps, transform=transform, latent=latent, editor=self, path=path)

    def encode(self, source: Source, up: str | None = None, front: str | None = None) -> Tensor:
        """The (D,) latent of a source."""
        return self._start(source, up, front)[0]

    def decode(self, latent: Tensor) -> Floats:
        """The (N, 3) points of a (D,) latent, in the editor's own frame."""
        return self.autoencoder.clouds_of(latent[None])[0]

    @torch.no_grad()
    def move(self, latents: Tensor, instructions: Sequence[str]) -> Tensor:
        """(B, D) latents, each after its own instruction. The network reads the words as they are."""
        return self.model.move(latents.to(self.model.device, self.model.dtype), self._conditions(instructions))

    def _conditions(self, instructions: Sequence[str]) -> Tensor:
        config = self.model.config
        text, passages = shared_encoder(config.text_encoder, self.model.device).read(instructions, config.reading)
        return self.model.condition(text.to(self.model.dtype), passages)

    def _start(self, source: Source, up: str | None, front: str | None) -> tuple[Tensor, Floats]:
        """A source's latent, and the matrix from the editor's frame back to the source's."""
        source = opened(source)
        if isinstance(source, LatentResult) and source.editor is self:
            return source.latent, source.transform
        surface = surface_from(source)
        turn = self._to_upright(source, surface, up, front)
        frame = self.autoencoder.config.frame(transformed(surface.vertices, turn)) @ turn
        cloud = transformed(surface.points(POINTS, np.random.default_rng(0)), frame)
        latent, reach = self.autoencoder.latents_of(cloud[None])[0].to(self.model.dtype), REACH * radius(cloud)
        if not isinstance(source, Shape | LatentResult) and f_score(self.decode(latent), cloud, reach) < DOUBTFUL:
            category = self.model.config.category
            if (score := fit(source, category, up, front).score) < LEAST_SCORE:  # It may just be an unusual one.
                raise ValueError(
                    f"Cannot edit the source: it does not look like a {category}. The closest has a score of "
                    f"{score:.2f}, and {LEAST_SCORE} is needed. If it is one, give its up and front."
                )
        return latent, np.linalg.inv(frame)

    def _to_upright(self, source: Source, surface: Surface, up: str | None, front: str | None) -> Floats:
        category = self.model.config.category
        known = source if isinstance(source, Shape) else getattr(source, "shape", None)
        if isinstance(known, Shape) and known.category != category:
            raise ValueError(f"Cannot edit a {known.category}: this editor was trained on the category {category!r}.")
        if isinstance(source, Fit | EditResult):
            return np.linalg.inv(source.transform)
        return np.eye(4) if isinstance(source, Shape) else to_upright(surface, category, up, front)
