"""`ShapeScaffolder`: a description's graph grown into parts by the network."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import torch
from PIL.Image import Image
from torch import Tensor

from shapewalk_hf.data.pictures import captioned, side_by_side
from shapewalk_hf.description.colours import NAMES, RGB, painted_scene
from shapewalk_hf.description.parsing import text_graph
from shapewalk_hf.documents.formats import document_of, save_document
from shapewalk_hf.errors import check_whole
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface, checked_mesh
from shapewalk_hf.geometry.isosurface import isosurface
from shapewalk_hf.geometry.render import Camera, png, render
from shapewalk_hf.hub import PushOptions
from shapewalk_hf.models import Scaffolder
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.scaffolder.text import encoded, items_of, unread_words, with_a_colour
from shapewalk_hf.storage import PathLike

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh

CELLS, CUBE, QUERIES_AT_ONCE = 112, np.array([[-1.12] * 3, [1.12] * 3]), 4096
PART_TINTS = RGB[[5, 2, 4, 1, 6, 3, 7, 10]] / 255


@dataclass(frozen=True, eq=False)
class Scaffold:
    """A generated shape, in metres, +y up, facing +z. It is a source for `fit` and the editors.

    Attributes:
        leaves: (parts, width) latents. Part i of a level owns the i-th run of them.
        extents: Its width, height and depth.
        unused: The words of the description that the network has no meaning for.
    """

    model: Scaffolder
    leaves: Tensor
    extents: Floats
    unused: tuple[str, ...] = ()

    @cached_property
    def surface(self) -> Surface:
        return self._placed(self._in_cube)

    @property
    def face_colours(self) -> Floats:
        """(faces, 3), from 0 to 255."""
        return RGB[self._paints]

    @cached_property
    def mesh(self) -> Trimesh:
        mesh = self.surface.trimesh()
        mesh.visual.face_colors = self.face_colours.astype(np.uint8)
        return mesh

    @property
    def scene(self) -> Scene:
        """The same surface with a material for each colour."""
        vertices, faces = self.surface.vertices, np.asarray(self.surface.faces)
        return painted_scene(
            (NAMES[paint], checked_mesh(vertices, faces[self._paints == paint], "the shape"), paint)
            for paint in np.unique(self._paints)
        )

    def face_parts(self, level: int) -> np.ndarray:
        """For each face, the part that it belongs to, of the 2 ** level at a level."""
        check_whole("level", level, 0, levels := self.model.config.levels)
        return self._of_faces(lambda field: field.part_logits[0].argmax(dim=0)) >> (levels - level)

    def parts(self, level: int) -> dict[int, Trimesh]:
        """A closed mesh for each part of a level that is not empty. A part holds its own mirror image."""
        check_whole("level", level, 0, levels := self.model.config.levels)
        runs = torch.arange(len(self.leaves)).view(2**level, 2 ** (levels - level))
        surfaces = {index: self._meshed(run) for index, run in enumerate(runs)}
        return {index: self._placed(found).trimesh() for index, found in surfaces.items() if len(found.vertices)}

    def mixed(self, other: Scaffold, positions: Iterable[int], level: int = 2) -> Scaffold:
        """With the parts at these positions of a level taken from another shape, stretched to this one's box."""
        check_whole("level", level, 1, self.model.config.levels)
        if other.model is not self.model:
            raise ValueError("Cannot mix shapes from two models: make both with the same one.")
        leaves = self.leaves.clone().unflatten(0, (2**level, -1))
        for position in positions:
            check_whole("position", position, 0, 2**level - 1)
            leaves[position] = other.leaves.unflatten(0, (2**level, -1))[position]
        return Scaffold(self.model, leaves.flatten(0, 1), self.extents)

    def save(self, path: PathLike) -> None:
        """A mesh, coloured if its format can be."""
        document = document_of(self.scene)
        save_document(path, document, document.unchanged)

    def picture(self, size: int = 320, azimuth: float = 35) -> Image:
        camera = Camera.framing(self.surface.vertices, azimuth=azimuth)
        return render(*self.surface, size=size, colour=self.face_colours / 255, camera=camera)

    def hierarchy_picture(self, size: int = 240) -> Image:
        """The coloured shape, then its parts at each level."""
        tiles = [captioned(self.picture(size), "Shape")]
        for level in range(1, self.model.config.levels + 1):
            tints = PART_TINTS[self.face_parts(level) % len(PART_TINTS)]
            tiles.append(captioned(render(*self.surface, size=size, colour=tints), f"Level {level}"))
        return side_by_side(tiles)

    def _repr_png_(self) -> bytes:
        return png(self.picture())

    @cached_property
    def _paints(self) -> np.ndarray:
        return self._of_faces(lambda field: field.colour_logits[0].argmax(dim=1))

    @cached_property
    def _in_cube(self) -> Surface:
        if not len((surface := self._meshed()).vertices):
            raise ValueError("Cannot mesh this shape: all of its parts are empty. Try another seed, or other parts.")
        return surface

    def _meshed(self, run: Tensor | None = None) -> Surface:
        """All of it, or where a run of leaves is the nearest."""

        def logits(field: Any) -> Tensor:
            lead = 0 if run is None else field.part_logits[0, run].amax(dim=0) - field.part_logits[0].amax(dim=0)
            return field.logits[0] + lead

        return isosurface(lambda places: self._at(places, logits), CUBE, CELLS)

    def _placed(self, surface: Surface) -> Surface:
        vertices = surface.vertices - [0, self._in_cube.vertices[:, 1].min(), 0]
        return Surface(vertices * self.extents / 2, surface.faces)

    def _of_faces(self, pick: Callable[[Any], Tensor]) -> np.ndarray:
        return self._at(self._in_cube.vertices[self._in_cube.faces].mean(axis=1), pick)

    @torch.no_grad()
    def _at(self, places: Floats, pick: Callable[[Any], Tensor]) -> np.ndarray:
        points = torch.from_numpy(places).to(self.leaves.device, torch.float32)[None]
        picked = [pick(self.model.fields(self.leaves[None], some)) for some in points.split(QUERIES_AT_ONCE, dim=1)]
        return torch.cat(picked).cpu().numpy()


class ShapeScaffolder:
    """Makes a coloured shape with a hierarchy of parts from a description."""

    def __init__(self, model: Scaffolder) -> None:
        self.model = model.eval()

    @classmethod
    def from_pretrained(
        cls, name: PathLike = "shapewalk-scaffolder", *, device: str | torch.device = "cpu", **options: Any
    ) -> ShapeScaffolder:
        """A bundled name, a folder or a Hub id, with the options of `ShapeEditor.from_pretrained`."""
        with quietly():
            return cls(Scaffolder.from_pretrained(name, **options).to(device))

    def save_pretrained(self, folder: PathLike) -> None:
        self.model.save_pretrained(folder)

    def push_to_hub(self, repo_id: str, **options: Unpack[PushOptions]) -> str:
        return self.model.push_to_hub(repo_id, **options)

    def create(self, description: str, seed: int | None = None) -> Scaffold:
        """The likeliest reading of a description or, with a `seed`, one drawn by its chance."""
        return self.create_batch([description], seed)[0]

    @torch.no_grad()
    def create_batch(self, descriptions: Sequence[str], seed: int | None = None) -> list[Scaffold]:
        model, config, reading = self.model, self.model.config, None
        unused = [unread_words(text_graph(description), config) for description in descriptions]
        numbers = np.stack(
            [encoded(with_a_colour(items, config), config) for items in items_of(descriptions, config.attention)]
        )
        items = torch.from_numpy(numbers).to(model.device)
        if seed is not None:
            check_whole("seed", seed, 0, 2**63 - 1)
            chances = model.read(*model.text(items))[1].softmax(dim=1).cpu()
            reading = chances.multinomial(1, generator=torch.Generator().manual_seed(seed))[:, 0]
        grown = model(items, reading)
        return [
            Scaffold(model, *row)
            for row in zip(grown.levels[-1], grown.extents.double().cpu().numpy(), unused, strict=True)
        ]
