"""Changes the lines of an OBJ file that a revision concerns."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from shapewalk_hf.documents.revision import Revision
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.normals import turned_normals
from shapewalk_hf.geometry.topology import distinct_rows

if TYPE_CHECKING:
    from shapewalk_hf.documents.obj import ObjDocument

KINDS = (b"v", b"vt", b"vn")  # In the order in which a corner names them.


class Rewriting:
    """Puts a revision into a copy of a document's lines.

    Values and faces that are new follow an existing line, so each stays in its object, group and material.
    """

    def __init__(self, document: ObjDocument, revision: Revision, lines: list[bytes | None]) -> None:
        self.document, self.revision, self.lines = document, revision, lines
        self.corners = document.corners.copy()
        self.values = [revision.vertices[: len(document.vertices)], *document.values[1:]]
        self.homes = list(document.value_lines)  # The line of each value or, for a new one, the line that it follows.

    def run(self, renumbered: bool) -> None:
        """If `renumbered`, every element is written anew, counting from the start of the file."""
        document, kept = self.document, self.revision.kept
        self._turn_normals()
        broken = np.isin(np.arange(len(document.element_lines)), document.elements[~kept])
        added, added_homes = self._added_triangles(kept & broken[document.elements])
        whole = np.repeat(~broken, np.diff(document.starts))
        numbers = [
            self._write_values(kind, np.append(self.corners[whole, kind], added[..., kind])) for kind in range(3)
        ]

        def numbered(corners: Ints) -> Ints:
            return np.stack([numbers[kind][corners[..., kind]] for kind in range(3)], axis=-1)

        corners, starts = numbered(self.corners), document.starts.tolist()
        differs = (corners != document.corners + 1).any()
        # A line may count backwards from its place, so one changed number makes them all suspect.
        for element, line in enumerate(
            document.element_lines.tolist() if renumbered or differs or broken.any() else ()
        ):
            old, current = document.lines[line], self.lines[line] or b""
            new = [] if broken[element] else [_element(old.split()[0], corners[starts[element] : starts[element + 1]])]
            self.lines[line] = document.newline.join(new + current.split(document.newline)[1:]) or None
        self._follow(added_homes, [_element(b"f", triangle) for triangle in numbered(added)])

    def _append(self, kind: int, values: Floats, homes: Ints) -> Ints:
        self.values[kind], self.homes[kind] = np.vstack([self.values[kind], values]), np.append(self.homes[kind], homes)
        return np.arange(len(self.values[kind]) - len(values), len(self.values[kind]))

    def _turn_normals(self) -> None:
        """A normal whose corners part ways becomes several."""
        document = self.document
        triangles = document.triangles[(document.corners[document.triangles, 2] >= 0).all(axis=1)]
        if not len(triangles):
            return
        faces, slots = document.corners[triangles, 0], document.corners[triangles, 2]
        turned = turned_normals(document.vertices, self.values[0], faces, document.values[2][slots])
        changed = (turned != document.values[2][slots]).any(axis=2)
        firsts, groups = distinct_rows(np.column_stack([slots[changed], turned[changed].round(4)]))
        new = self._append(2, turned[changed][firsts], document.value_lines[2][slots[changed][firsts]])
        self.corners[triangles[changed], 2] = new[groups]

    def _added_triangles(self, survivors: Bools) -> tuple[Ints, Ints]:
        """(T, 3, 3) corners of the patch and of what is left of broken polygons, and the lines that they follow."""
        document, patch, vertices = self.document, self.revision.patch, self.revision.vertices
        contexts = np.searchsorted(document.context_lines, document.element_lines)
        last_lines = document.element_lines[np.searchsorted(contexts, contexts, side="right") - 1][document.elements]
        homes, donors = last_lines[patch.donors], self.corners[document.triangles[patch.donors]]
        at_corners, corners = np.repeat(homes[:, None], 3, axis=1), np.full((len(homes), 3, 3), -1)

        def define(kind: int, chosen: Bools, values: Floats, identity: Floats | Ints) -> None:
            firsts, groups = distinct_rows(np.column_stack([at_corners[chosen], identity[chosen]]))
            corners[chosen, kind] = self._append(kind, values[chosen][firsts], at_corners[chosen][firsts])[groups]

        corners[..., 0] = patch.faces
        defined = np.append(document.value_lines[0], np.full(len(vertices) - len(document.vertices), np.inf))
        define(0, defined[patch.faces] > at_corners, vertices[patch.faces], patch.faces)
        for kind in (1, 2):
            chosen = np.repeat((donors[..., kind] >= 0).all(axis=1, keepdims=True), 3, axis=1)
            if chosen.any():
                given = self.values[kind][donors[..., kind]]
                values = patch.inherited(given) if kind == 1 else patch.normals(vertices, given)
                define(kind, chosen, values, values.round(6))
        left = self.corners[document.triangles[survivors]]
        return np.concatenate([left, corners]), np.append(last_lines[survivors], homes)

    def _write_values(self, kind: int, used: Ints) -> Ints:
        """The number in the new file of each value, and last a 0 for the corners that have none."""
        document, values, homes = self.document, self.values[kind], self.homes[kind]
        count, everything = len(document.values[kind]), np.arange(len(values))
        stays = np.isin(everything, used) | ((everything < count) & ~np.isin(everything, document.corners[:, kind]))
        for line in homes[:count][~stays[:count]].tolist():
            self.lines[line] = None
        for index in np.flatnonzero(stays[:count] & (values[:count] != document.values[kind]).any(axis=1)).tolist():
            colour = document.lines[homes[index]].split()[4:]
            self.lines[homes[index]] = b" ".join([_value(KINDS[kind], values[index]), *colour])
        new = count + np.flatnonzero(stays[count:])
        self._follow(homes[new], [_value(KINDS[kind], value) for value in values[new]])
        order, numbers = np.argsort(homes, kind="stable"), np.zeros(len(values) + 1, np.int64)
        numbers[order] = stays[order].cumsum()
        return numbers

    def _follow(self, homes: Ints, texts: list[bytes]) -> None:
        following = defaultdict(list)
        for home, text in zip(homes.tolist(), texts, strict=True):
            following[home].append(text)
        for home, found in following.items():
            self.lines[home] = self.document.newline.join(filter(None, [self.lines[home], *found]))


def _value(kind: bytes, numbers: Floats) -> bytes:
    return b" ".join([kind, *(b"%.10g" % number for number in numbers.tolist())])


def _element(kind: bytes, corners: Ints) -> bytes:
    def corner(vertex: int, texture: int, normal: int) -> bytes:
        return (b"%d/%b/%b" % (vertex, b"%d" % texture if texture else b"", b"%d" % normal if normal else b"")).rstrip(
            b"/"
        )

    return b" ".join([kind, *(corner(*numbers) for numbers in corners.tolist())])
