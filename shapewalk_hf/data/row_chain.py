"""A row of the dataset as shapes and words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL.Image import Image

from shapewalk_hf.data.pictures import save_chain, strip
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import png
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike


@dataclass(frozen=True)
class Chain:
    """`instructions[i]` leads from `shapes[i]` to the next. It draws itself in a notebook."""

    shapes: tuple[Shape, ...]
    instructions: tuple[str, ...]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Chain:
        """Of a chain or of a single edit, in any format. It takes the rule-based instructions."""
        single, program = "source_params" in row, get_program(str(row["category"]))
        vectors = (row["source_params"], row["target_params"]) if single else row["params"]
        # The torch and numpy formats round to single precision, which can leave a parameter's range.
        shapes = tuple(Shape(program, np.asarray(vector).astype(np.float64).round(6)) for vector in vectors)
        return cls(shapes, tuple(str(texts[0]) for texts in ([row["instructions"]] if single else row["instructions"])))

    def picture(self, columns: int = 8, size: int = 240) -> Image:
        return strip(*self._frames(), columns=columns, size=size)

    def save(self, path: PathLike, columns: int = 8) -> None:
        """A strip (`.png`, `.jpg`) or an animation (`.gif`)."""
        save_chain(path, *self._frames(), columns=columns)

    def _frames(self) -> tuple[list[Surface], list[str]]:
        surfaces = [shape.assembly.surface for shape in self.shapes]
        return surfaces, ["Start", *self.instructions]

    def _repr_png_(self) -> bytes:
        return png(self.picture(columns=6, size=200))
