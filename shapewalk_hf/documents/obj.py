"""Wavefront OBJ. Every line that an edit does not concern is written back as it was read."""

from __future__ import annotations

import codecs
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.obj_materials import carried_library
from shapewalk_hf.documents.obj_rewriting import KINDS, Rewriting
from shapewalk_hf.documents.revision import Revision
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.polygons import triangulated
from shapewalk_hf.limits import MOST_POINTS, check_count, check_geometry
from shapewalk_hf.storage import writing

if TYPE_CHECKING:
    from trimesh import Scene

WIDTHS = (3, 2, 3)
ELEMENTS = (b"f", b"l", b"p")
CONTEXTS = (b"o", b"g", b"usemtl", b"s")
MOST_LINES, LONGEST_LINE = 4 * MOST_POINTS, 10_000_000


class ObjDocument(Document):
    """Element e, on line `element_lines[e]`, has `corners[starts[e]:starts[e + 1]]`: v, vt and vn numbers or -1."""

    suffixes = (".obj",)

    def __init__(self, path: Path) -> None:
        self.path, content = path, path.read_bytes().removeprefix(codecs.BOM_UTF8)
        check_geometry(content.count(b"\nv "), content.count(b"\nf "))
        check_count(max(map(content.count, b"\r\n")), MOST_LINES, "lines")
        self.newline = b"\r\n" if b"\r\n" in content[:10_000] else b"\n"
        self.lines = re.sub(rb"(?m)^([fv][^#\n]*)\\\r?\n(?:([^\n]*)\\\r?\n)*", _unfolded, content).splitlines()
        check_count(max(map(len, self.lines), default=0), LONGEST_LINE, "bytes in one line")
        rows: dict[bytes, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines):
            if start := line.split(None, 1):
                rows[start[0]].append(number)
        self.libraries = rows[b"mtllib"]
        self.context_lines = np.sort([number for kind in CONTEXTS for number in rows[kind]])
        self.value_lines = [np.array(rows[kind], np.int64) for kind in KINDS]
        self.values = [self._numbers(rows[kind], width) for kind, width in zip(KINDS, WIDTHS, strict=True)]
        self.element_lines = np.sort([number for kind in ELEMENTS for number in rows[kind]]).astype(np.int64)
        self.corners, self.starts = self._corners()

        self.vertices = self.values[0]
        if not np.isfinite(self.vertices).all():
            raise ValueError("some coordinates are NaN or infinite")
        self.triangles, self.elements = triangulated(
            self.vertices, self.corners[:, 0], self.starts, np.isin(self.element_lines, rows[b"f"])
        )
        self.faces = self.corners[self.triangles, 0] if len(self.triangles) else None

    def _words(self, line: int) -> list[bytes]:
        return self.lines[line].partition(b"#")[0].split()[1:]

    def _numbers(self, lines: list[int], width: int) -> Floats:
        values: list[float] = []
        for line in lines:
            try:
                words = self._words(line)
                values += map(float, (words[0], (*words, b"0")[1]) if width == 2 else (words[0], words[1], words[2]))
            except ValueError, IndexError:
                raise ValueError(f"line {line + 1} needs {width} numbers with decimal points") from None
        return np.array(values).reshape(-1, width)

    def _corners(self) -> tuple[Ints, Ints]:
        numbers, sizes = list[int](), []
        for line in self.element_lines.tolist():
            sizes.append(len(words := self._words(line)))
            if len(words) > 4:
                check_geometry(triangles=len(numbers) // 3 + len(words) - 2 * len(sizes))
            try:
                for word in words:
                    vertex, texture, normal, *_ = (word + b"//").split(b"/")
                    numbers += int(vertex), int(texture or 0), int(normal or 0)
            except ValueError:
                raise ValueError(f"line {line + 1} needs whole numbers") from None
        corners, lines = np.array(numbers, np.int64).reshape(-1, 3), np.repeat(self.element_lines, sizes)
        so_far = np.column_stack([np.searchsorted(defined, lines) for defined in self.value_lines])
        corners = np.where(corners < 0, corners + so_far, corners - 1)
        corners[(corners < 0) | (corners >= [len(values) for values in self.values])] = -1
        if (missing := corners[:, 0] < 0).any():
            raise ValueError(f"line {lines[missing][0] + 1} refers to a vertex that is not there")
        return corners, np.cumsum([0, *sizes])

    def write(self, path: Path, revision: Revision) -> None:
        with writing(path) as scratch:
            scratch.write_bytes(self._content(revision, path.parent))

    def _content(self, revision: Revision, folder: Path, renumbered: bool = False) -> bytes:
        lines: list[bytes | None] = list(self.lines)
        Rewriting(self, revision, lines).run(renumbered)
        for line in self.libraries:
            lines[line] = carried_library(self, self.lines[line], folder)
        return self.newline.join(line for line in lines if line is not None) + self.newline

    def scene(self, revision: Revision) -> Scene:
        """trimesh reads only plain lines rightly: no negative index, tab, comment, lone u or texture option."""
        from trimesh import load_scene

        with TemporaryDirectory() as scratch:
            lines = self._content(revision, Path(scratch), renumbered=True).splitlines()
            (path := Path(scratch, "mesh.obj")).write_bytes(b"\n".join(map(_plain, lines)) + b"\n")
            for library in path.parent.glob("*.[mM][tT][lL]"):
                library.write_bytes(re.sub(rb"(?im)^(\s*map_kd) -.* ", rb"\1 ", library.read_bytes()))
            with self.converting():
                return load_scene(path, process=False, split_objects=True)


def _plain(line: bytes) -> bytes:
    words = line.split()
    if words and words[0] in KINDS:
        words = line.partition(b"#")[0].split()
        words = [*words, b"0"][:3] if words[0] == b"vt" else words
    return b" ".join(words)


def _unfolded(match: re.Match[bytes]) -> bytes:
    return re.sub(rb"\\\r?\n", b" ", match[0])
