"""Point clouds, with whatever else their files hold for each point."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.revision import Attributes, Revision
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import POINT_SUFFIXES, write_points
from shapewalk_hf.limits import MOST_POINTS, check_count, check_geometry


class CloudDocument(Document):
    suffixes = POINT_SUFFIXES

    def __init__(self, points: Floats, path: Path | None = None, columns: Attributes | None = None) -> None:
        self.vertices, self.faces, self.path, self.columns = points, None, path, columns or {}

    @classmethod
    def of_table(cls, table: Floats, path: Path) -> CloudDocument:
        if table.ndim != 2 or table.shape[1] < 3:
            raise ValueError(f"it needs a row of x, y and z for each point, not the shape {table.shape}")
        check_geometry(points=len(table))
        table = np.array(table, np.float64)
        return cls(table[:, :3], path, {f"column_{index + 1}": table[:, index] for index in range(3, table.shape[1])})

    def write(self, path: Path, revision: Revision) -> None:
        points, rows = self.revised_surface(revision).vertices, np.flatnonzero(revision.kept)
        if self.columns and 0 < len(rows) < len(points):  # A new point takes after the nearest old one.
            rows = np.append(rows, rows[KDTree(points[: len(rows)]).query(points[len(rows) :])[1]])
        write_points(path, points, {name: values[rows] for name, values in self.columns.items() if len(rows)})


def read_table(path: Path) -> Floats:
    """Numbers between spaces, commas or semicolons. Lines of words, or of one count, before them are headers."""
    rows: list[list[float]] = []
    check_count((text := path.read_text("utf-8-sig")).count("\n"), MOST_POINTS, "lines")
    for number, line in enumerate(text.splitlines(), 1):
        spaced = ";" in line or len(line.replace(", ", ",").split()) >= 3  # Then a comma can only be a decimal one.
        cells = (line.replace(",", ".") if spaced else line).translate({ord(mark): " " for mark in ',;"'}).split()
        try:
            row = [float(cell) for cell in cells]
        except ValueError:
            row = []
        if len(row) >= 3 and (not rows or len(row) == len(rows[0])):
            rows.append(row)
        elif rows and cells and not cells[0].startswith(("#", "//")):
            raise ValueError(f"line {number} needs {len(rows[0])} numbers, like those before it")
    return np.array(rows or np.empty((0, 3)))
