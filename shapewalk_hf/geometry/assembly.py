"""Named closed parts as one set of triangles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from shapewalk_hf.geometry import contact, lofting, slabs
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.solids import Solid


@dataclass(frozen=True, eq=False)
class Assembly:
    """Part i owns `vertices[vertex_starts[i]:vertex_starts[i + 1]]`, and faces likewise."""

    names: tuple[str, ...]
    vertices: Floats
    faces: Ints
    vertex_starts: Ints
    face_starts: Ints

    @classmethod
    def of(cls, solids: Sequence[Solid]) -> Assembly:
        names: list[str] = []
        for solid in solids:
            names += (f"{solid.name}_right", f"{solid.name}_left") if solid.paired else (solid.name,)
        vertices, layout = lofting.loft(lofting.pack(solids), len(names))
        return cls(tuple(names), vertices, *_topology(layout.tobytes()))

    def vertices_after(self, before: Sequence[Solid], after: Sequence[Solid]) -> Floats:
        """The vertices of `after`, if this is made of `before` and only dimensions differ. The rest is copied."""
        vertices = self.vertices.copy()
        if changed := [index for index, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]:
            start, span = self.vertex_starts[_part_count(before[: changed[0]])], after[changed[0] : changed[-1] + 1]
            lofted = lofting.loft(lofting.pack(span), _part_count(span))[0]
            vertices[start : start + len(lofted)] = lofted
        return vertices

    def part(self, index: int) -> tuple[Floats, Ints]:
        """The vertices and faces of one part, numbered from zero."""
        faces = self.faces[self.face_starts[index] : self.face_starts[index + 1]]
        return self.part_vertices(index), faces - self.vertex_starts[index]

    def part_vertices(self, index: int) -> Floats:
        return self.vertices[self.vertex_starts[index] : self.vertex_starts[index + 1]]

    def moved(self, vertices: Floats, mirrored: bool = False) -> Assembly:
        """With other vertices. If they are a mirror image, the faces are turned back outwards."""
        return replace(self, vertices=vertices, faces=self.faces[:, ::-1].copy() if mirrored else self.faces)

    @property
    def surface(self) -> Surface:
        return Surface(self.vertices, self.faces)

    @property
    def area(self) -> float:
        a, b, c = self.vertices[self.faces.T]
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)

    def part_of_faces(self, faces: Ints) -> Ints:
        return np.searchsorted(self.face_starts, faces, side="right") - 1

    @cached_property
    def boxes(self) -> Floats:
        """(parts, 2, 3) lowest and highest corners."""
        return contact.part_boxes(self.vertices, self.vertex_starts)

    def buried(self, points: Floats, owners: Ints) -> Bools:
        """Which (N, 3) points lie inside a part other than their owner (-1 for none)."""
        points = np.ascontiguousarray(points, dtype=np.float64)
        return contact.inside(points, owners, self.vertices, self.faces, self.face_starts, self.boxes)

    def pieces(self) -> Ints:
        """A number for each part, shared by parts that are joined through crossing surfaces."""
        return contact.pieces(self.vertices, self.faces, self.face_starts, self.boxes)

    def first_clash(self, pairs: Ints) -> int:
        """The index of the first of (N, 2) pairs of parts whose surfaces cross, or -1."""
        return contact.first_clash(pairs, self.vertices, self.faces, self.face_starts, self.boxes)


def _part_count(solids: Sequence[Solid]) -> int:
    return len(solids) + sum([solid.paired for solid in solids])


@lru_cache(maxsize=256)
def _topology(layout: bytes) -> tuple[Ints, Ints, Ints]:
    return lofting.triangulate(np.frombuffer(layout, dtype=np.int64).reshape(-1, 5), slabs.FACES)
