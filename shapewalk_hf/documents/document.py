"""What every kind of document has in common."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import quote

import numpy as np

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.documents.revision import Revision
from shapewalk_hf.errors import one_line
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.files import Surface, checked_cloud, checked_mesh
from shapewalk_hf.limits import LARGEST_FILE, check_count, check_geometry

if TYPE_CHECKING:
    from trimesh import Scene


class Document(ABC):
    """A mesh or cloud with whatever else its file holds.

    Attributes:
        vertices: (V, 3), where the file's nodes place them.
        faces: (F, 3), with polygons cut into triangles; `None` for a point cloud.
        path: The file, if it came from one.
        metres: The length of its unit, if it declares one.
        up: The upward axis, if it declares one.
        suffixes: The formats that `write` writes.
    """

    vertices: Floats
    faces: Ints | None
    path: Path | None = None
    metres: float | None = None
    up: str | None = None
    suffixes: tuple[str, ...] = ()

    @cached_property
    def surface(self) -> Surface:
        name = str(self.path or "the source")
        try:
            check_geometry(len(self.vertices), 0 if self.faces is None else len(self.faces))
        except ValueError as error:
            raise ValueError(f"Cannot use {name}: {error}") from None
        if self.faces is None:
            return Surface(checked_cloud(self.vertices, name))
        return checked_mesh(self.vertices, self.faces, name)

    @property
    def fingerprint(self) -> str:
        """Of all that a fit depends on."""
        return fingerprint(
            self.vertices.tobytes(), self.faces is not None and self.faces.tobytes(), self.metres, self.up
        )

    @property
    def unchanged(self) -> Revision:
        return Revision(self.vertices, np.ones(len(self.vertices if self.faces is None else self.faces), bool))

    def revised_surface(self, revision: Revision) -> Surface:
        if self.faces is None:
            count = len(self.vertices)
            return Surface(np.concatenate([revision.vertices[:count][revision.kept], revision.vertices[count:]]))
        faces = np.concatenate([self.faces[revision.kept], revision.patch.faces])
        return checked_mesh(revision.vertices, faces, "the edited mesh")

    @abstractmethod
    def write(self, path: Path, revision: Revision) -> None:
        """To a path that ends in one of `suffixes`."""

    def scene(self, revision: Revision) -> Scene:
        """With its materials."""
        from trimesh import load_scene

        with TemporaryDirectory() as scratch:
            self.write(path := Path(scratch, f"mesh{self.suffixes[0]}"), revision)
            with self.converting():
                return load_scene(path, process=False)

    @contextmanager
    def converting(self) -> Iterator[None]:
        """Materials and images are only carried along until trimesh reads them, so damage to them shows late."""
        try:
            yield
        except Exception as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            raise ValueError(
                f"Cannot convert {self.path or 'the source'}: its materials or attributes may be damaged "
                f"({one_line(error)}). Save it in its own format."
            ) from error

    def companion(self, reference: str, folder: Path | None = None) -> Path | None:
        """The file that this one refers to, if it is there and lies within this one's folder."""
        assert self.path is not None
        found = Path(os.path.realpath((folder or self.path.parent) / reference.replace("\\", "/").replace("\0", "")))
        if not (found.is_relative_to(self.path.parent.resolve()) and os.path.isfile(found)):  # noqa: PTH113
            return None
        check_count(found.stat().st_size, LARGEST_FILE, f"bytes in {found.name}")
        return found

    def seen_from(self, folder: Path, reference: str, as_uri: bool = False) -> str:
        """A relative reference to a file that is not carried along, as a file in another folder must put it."""
        assert self.path is not None
        if reference.startswith("..") and folder.resolve() != self.path.parent.resolve():
            reference = Path(os.path.relpath(self.path.parent / reference.replace("\\", "/"), folder)).as_posix()
        return quote(reference) if as_uri else reference
