"""An immutable shape: a category and its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from shapewalk_hf.errors import check_whole
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import trimesh_of, write_geometry
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.limits import MOST_POINTS
from shapewalk_hf.programs import validity
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.sampling import random_vector
from shapewalk_hf.storage import PathLike, reading_json, write_json

if TYPE_CHECKING:
    from trimesh import Trimesh


class Shape:
    """In metres, +y up, facing +z, standing on y = 0. Make one with a class method."""

    def __init__(self, program: Program, vector: Floats) -> None:
        self._program, self._vector = program, program.checked(vector)

    @classmethod
    def default(cls, category: str) -> Shape:
        program = get_program(category)
        return cls(program, program.defaults)

    @classmethod
    def random(cls, category: str, seed: int | None = None) -> Shape:
        """A valid shape in one of the category's styles."""
        program = get_program(category)
        return cls(program, random_vector(program, np.random.default_rng(seed)))

    @classmethod
    def from_vector(cls, category: str, vector: ArrayLike) -> Shape:
        return cls(get_program(category), np.asarray(vector, dtype=np.float64))

    @classmethod
    def from_params(cls, category: str, params: Mapping[str, Value]) -> Shape:
        """The default shape with these parameters replaced."""
        return cls.default(category).replace(**params)

    @classmethod
    def load(cls, path: PathLike) -> Shape:
        """Open a `.json` file written by `Shape.save` or by a fit."""
        with reading_json(path, "shape", "fit") as document:
            return cls.from_params(document["category"], document["params"])

    @property
    def program(self) -> Program:
        return self._program

    @property
    def category(self) -> str:
        return self._program.category

    @property
    def params(self) -> dict[str, Value]:
        """A copy of every parameter by name. One that does not exist on this shape holds its default."""
        return dict(self._params)

    @property
    def existing_params(self) -> dict[str, Value]:
        """Only the parameters that exist on this shape."""
        flags = self._program.existing(self._vector)
        return {name: value for (name, value), exists in zip(self._params.items(), flags, strict=True) if exists}

    @cached_property
    def _params(self) -> Mapping[str, Value]:
        return MappingProxyType(self._program.named(self._vector))

    @cached_property
    def assembly(self) -> Assembly:
        """The triangles of every part, as plain arrays."""
        return self._program.build(self._vector)

    def to_vector(self) -> Floats:
        return self._vector.copy()

    def replace(self, **params: Value) -> Shape:
        """A shape with some parameters changed. Setting one that does not exist on it is an error."""
        program = self._program
        vector = program.with_values(self._vector, params)
        for index in map(program.index, params):
            if not program.existing(vector)[index] and vector[index] not in (
                program.defaults[index],
                self._vector[index],
            ):
                raise ValueError(
                    f"Cannot set {program.names[index]}: it only exists when {program.requirement(index)}."
                )
        return Shape(program, vector)

    def parts(self) -> dict[str, Trimesh]:
        """A closed mesh for each part, named `label/piece`."""
        return {name: trimesh_of(*self.assembly.part(index)) for index, name in enumerate(self.assembly.names)}

    def mesh(self, union: bool = False) -> Trimesh:
        """All parts in one mesh: overlapping, or with `union` fused into one watertight solid."""
        if union:
            from trimesh import boolean

            return boolean.union(list(self.parts().values()), engine="manifold", check_volume=False)
        return trimesh_of(self.assembly.vertices, self.assembly.faces)

    def points(self, n: int, seed: int | None = None, outer: bool = False) -> Floats:
        """(n, 3) float32 points over every part; with `outer`, none that another part buries."""
        check_whole("n", n, 1, MOST_POINTS)
        assembly, rng = self.assembly, np.random.default_rng(seed)
        count = n
        while True:
            count *= 1 + outer
            places = sample_surface(assembly.vertices, assembly.faces, count, rng)
            points = places.on(assembly.vertices, assembly.faces)
            if outer:
                points = points[~assembly.buried(points, assembly.part_of_faces(places.faces))]
            if len(points) >= n:
                return points[:n].astype(np.float32)

    def problems(self) -> list[str]:
        """What makes this shape invalid; empty if nothing does."""
        return list(validity.problems(self._program, self._vector, self.assembly))

    def save(self, path: PathLike) -> None:
        """Write the parameters (`.json`) or the mesh (`.glb`, `.obj`, `.ply`, `.stl`, `.off`)."""
        if Path(path).suffix.lower() == ".json":
            write_json(path, "shape", {"category": self.category, "params": self.existing_params})
        else:
            write_geometry(path, self.assembly.vertices, self.assembly.faces)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Shape) and self.category == other.category and np.array_equal(self._vector, other._vector)
        )

    def __hash__(self) -> int:
        return hash((self.category, self._vector.tobytes()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape.from_vector, (self.category, self._vector)

    def _repr_png_(self) -> bytes:
        from shapewalk_hf.geometry.render import png, render

        return png(render(self.assembly.vertices, self.assembly.faces))

    def __repr__(self) -> str:
        changed = self._vector != self._program.defaults
        shown = [f"{name}={value!r}" for (name, value), flag in zip(self._params.items(), changed, strict=True) if flag]
        return f"Shape({', '.join([repr(self.category), *shown])})"
