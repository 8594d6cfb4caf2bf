"""The paper's editor: encode once, move the latent for each instruction, decode."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.editing.editor import ShapeEditor, steps_of
from shapewalk_hf.editing.result import EditResult
from shapewalk_hf.fitting.fit import Fit, fit, poses_of
from shapewalk_hf.fitting.recognition import LEAST_SCORE
from shapewalk_hf.fitting.sources import Source, metres_in, opened, surface_from
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES, Surface, check_suffix, trimesh_of, write_geometry
from shapewalk_hf.geometry.meshing import wrap_points
from shapewalk_hf.geometry.neighbours import f_score
from shapewalk_hf.language.clauses import passages
from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.models import LatentEditorModel
from shapewalk_hf.models.text import TextEncoder
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike, check_not_source

if TYPE_CHECKING:
    from trimesh import Trimesh

REACH, DOUBTFUL = 0.08, 0.7  # The F-score of the reconstruction, within this many radii.
SAMPLINGS = 4  # A latent is the mean over this many samplings of the surface, which steadies it.


@dataclass(frozen=True, eq=False, kw_only=True)
class LatentResult(EditResult):
    """`path` is the file that was edited, if any."""

    latent: Tensor
    editor: "LatentShapeEditor"
    path: Path | None = None

    @cached_property
    def points(self) -> Floats:
        return transformed(self.editor.decode(self.latent), self.transform)

    @property
    def surface(self) -> Surface:
        return Surface(self.points)

    @cached_property
    def mesh(self) -> "Trimesh":
        """A closed surface wrapped round the points."""
        return trimesh_of(*wrap_points(self.points))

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

    @cached_property
    def text_encoder(self) -> TextEncoder:
        return TextEncoder(self.model.config.text_encoder, self.model.device)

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
        steps = steps_of(instructions, phrasebook(get_program(self.model.config.category)).reword, strict)
        source = opened(source)
        latent, transform = self._start(source, up, front)
        latent = self._apply(latent, [step.understood for step in steps if step.understood])
        path = getattr(getattr(source, "document", source), "path", None)
        return LatentResult(steps=steps, transform=transform, latent=latent, editor=self, path=path)

    def encode(self, source: Source, up: str | None = None, front: str | None = None) -> Tensor:
        """The (D,) latent of a source."""
        return self._start(source, up, front)[0]

    @torch.no_grad()
    def decode(self, latent: Tensor) -> Floats:
        """The (N, 3) points of a (D,) latent, in the editor's own frame."""
        return self.model.autoencoder.decode(latent[None].to(self.model.device))[0].double().cpu().numpy()

    @torch.no_grad()
    def _start(self, source: Source, up: str | None, front: str | None) -> tuple[Tensor, Floats]:
        """A source's latent, and the matrix from the editor's frame back to the source's."""
        source = opened(source)
        if isinstance(source, LatentResult) and source.editor is self:
            return source.latent, source.transform
        surface, config, rng = surface_from(source), self.model.autoencoder.config, np.random.default_rng(0)
        to_upright = self._to_upright(source, surface, up, front)
        frame = config.frame(transformed(surface.vertices, to_upright)) @ to_upright
        clouds = np.stack([transformed(surface.points(config.input_points, rng), frame) for _ in range(SAMPLINGS)])
        latents = self.model.autoencoder.encode(torch.from_numpy(clouds).to(self.model.device, self.model.dtype))
        latent = latents.mean(dim=0)
        if not isinstance(source, Shape | LatentResult) and f_score(self.decode(latent), clouds[0], REACH) < DOUBTFUL:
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
        matrix = np.eye(4)
        if not isinstance(source, Shape):
            best, *rivals = poses_of(surface, category, up, front)
            rotation = fit(surface, category, up, front).transform[:3, :3] if rivals else best.rotation
            matrix[:3, :3] = rotation.T / np.linalg.norm(rotation[0])
        return matrix

    @torch.no_grad()
    def _apply(self, latent: Tensor, instructions: list[str]) -> Tensor:
        parts = [passages(text, self.model.config.by_clause) for text in instructions]
        if parts:
            features = self.model.whitening(self.text_encoder([text for part in parts for text in part]).to(latent))
            for text in features.split([len(part) for part in parts]):
                latent = self.model(latent[None], text.sum(dim=0, keepdim=True)).latent[0]
        return latent
