"""`create`: a description's graph turned straight into program parameters."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL.Image import Image

from shapewalk_hf.description.colours import Colours, coloured_picture, coloured_scene, face_colours
from shapewalk_hf.description.granting import granted
from shapewalk_hf.description.graph import TextGraph
from shapewalk_hf.description.parsing import text_graph
from shapewalk_hf.documents.formats import document_of, save_document
from shapewalk_hf.fitting.fit import Fit
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import png
from shapewalk_hf.storage import PathLike

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh


@dataclass(frozen=True, eq=False)
class Creation(Fit):
    """A coloured program shape. It is its own exact fit, so an editor goes on from it and keeps its colours.

    Attributes:
        colours: Names in the palette, by the start of a part's name.
        graph: How the description was read.
        unused: The words of it that changed nothing.
    """

    colours: Colours
    graph: TextGraph
    unused: tuple[str, ...]

    @property
    def scene(self) -> Scene:
        """A named, coloured mesh for each part."""
        return coloured_scene(self.shape.assembly, self.colours)

    @property
    def mesh(self) -> Trimesh:
        """`scene` in one piece."""
        return self.scene.to_mesh()

    @property
    def surface(self) -> Surface:
        return self.shape.assembly.surface

    @property
    def face_colours(self) -> Floats:
        """(faces, 3), from 0 to 255."""
        return face_colours(self.shape.assembly, self.colours)

    def save(self, path: PathLike) -> None:
        """A mesh, coloured if its format can be, or the parameters (`.json`)."""
        if Path(path).suffix.lower() == ".json":
            self.shape.save(path)
        else:
            save_document(path, self.document, self.document.unchanged)

    def picture(self, size: int = 320) -> Image:
        return coloured_picture(self.shape.assembly, self.colours, size)

    def _repr_png_(self) -> bytes:
        return png(self.picture())


def create(description: str) -> Creation:
    """The chair or table that a description asks for, as in "a low round table with three legs"."""
    shape, colours, unused = granted(graph := text_graph(description))
    document = document_of(coloured_scene(shape.assembly, colours))
    document.metres, document.up = 1.0, "+y"
    return Creation(shape, np.eye(4), 1.0, True, document, colours, graph, unused)
