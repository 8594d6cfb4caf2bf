"""Outside data: a table with a source, an instruction and perhaps a target in each row. ShapeTalk's CSV is one."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from shapewalk_hf.data.splits import SPLITS, split_of_family
from shapewalk_hf.errors import unknown
from shapewalk_hf.fitting.fit import to_upright
from shapewalk_hf.fitting.sources import surface_from
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.language.clauses import clauses
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike, read_rows

TABLE_SUFFIXES = (".csv", ".tsv")
# Ours, then ShapeTalk's.
COLUMNS = {
    "source": ("source", "source_uid"),
    "target": ("target", "target_uid"),
    "split": ("split", "changeit_split"),
    "category": ("category", "source_object_class"),
}
INSTRUCTION_COLUMNS = ("instruction", "utterance_spelled", "utterance")
SPLIT_NAMES = {name: name for name in SPLITS} | {"val": "validation", "ignore": "ignore"}


class TableRow(NamedTuple):
    source: Path
    instruction: str
    target: Path | None
    split: str


@dataclass(frozen=True)
class EditTable:
    """The rows of one category. `up` and `front` are the axes of all its shapes, or are worked out for each source."""

    path: Path
    rows: tuple[TableRow, ...]
    category: str = "chair"
    up: str | None = None
    front: str | None = None
    has_splits: bool = False

    @classmethod
    def read(
        cls,
        path: PathLike,
        shapes: PathLike | None = None,
        category: str = "chair",
        up: str | None = None,
        front: str | None = None,
    ) -> Self:
        """Files are named from `shapes`, by default the table's folder. Without a split column, the source decides."""
        path, rows = Path(path), []
        folder, table = Path(shapes or path.parent), read_rows(path)
        get_program(category)
        for number, row in enumerate(table, 1):
            cells = {name: next(filter(None, map(row.get, names)), "") for name, names in COLUMNS.items()}
            if cells["category"].lower() not in ("", category):
                continue
            try:
                rows += _table_rows(cells, _instructions(row), folder)
            except (ValueError, FileNotFoundError) as error:
                raise ValueError(f"Cannot read row {number} of {path}: {error}") from error
        if not rows:
            raise ValueError(f"Cannot use {path}: it has no rows of the category {category!r}.")
        return cls(path, tuple(rows), category, up, front, any(name in table[0] for name in COLUMNS["split"]))

    def split(self, name: str) -> Self:
        if not (rows := tuple(row for row in self.rows if row.split == name)):
            raise ValueError(f"Cannot use {self.path}: no row is in the {name} split. Name some in a 'split' column.")
        return replace(self, rows=rows)

    def with_targets(self) -> Self:
        if not (rows := tuple(row for row in self.rows if row.target)):
            raise ValueError(f"Cannot train on {self.path}: its {self.rows[0].split} rows have no 'target'.")
        return replace(self, rows=rows)

    def cloud(self, path: Path, source: Path, count: int) -> Floats:
        """(count, 3) points of a file, turned as the source must be to stand upright."""
        points = surface_from(path).points(count, np.random.default_rng(0))
        return transformed(points, _turn(source, source.stat().st_mtime_ns, self.category, self.up, self.front))


def is_table(name: PathLike) -> bool:
    return Path(name).suffix.lower() in TABLE_SUFFIXES


@lru_cache(maxsize=100_000)
def _turn(source: Path, version: int, category: str, up: str | None, front: str | None) -> Floats:
    return to_upright(surface_from(source), category, up, front)


def _instructions(row: dict[str, str]) -> list[str]:
    """ShapeTalk's raw table has several to a row, as utterance_0, utterance_1 and so on."""
    named = [row[name] for name in INSTRUCTION_COLUMNS if row.get(name)][:1]
    numbered = [text for name, text in row.items() if name.removeprefix("utterance_").isdigit()]
    return [text for text in named or numbered if clauses(text)]


def _table_rows(cells: dict[str, str], instructions: list[str], folder: Path) -> list[TableRow]:
    if not cells["source"] or not instructions:
        raise ValueError("it needs a 'source' and an 'instruction', in columns with those names.")
    split = cells["split"].lower() or split_of_family(cells["source"])
    if split not in SPLIT_NAMES:
        raise unknown("split", cells["split"], SPLITS)
    source, target = _file(folder, cells["source"]), _file(folder, cells["target"]) if cells["target"] else None
    return [TableRow(source, text, target, SPLIT_NAMES[split]) for text in instructions]


def _file(folder: Path, name: str) -> Path:
    """ShapeTalk names its clouds without their suffix."""
    for path in (folder / name, folder / f"{name}.npz"):
        if path.is_file():
            return path
    raise FileNotFoundError(f"there is no file {folder / name}. If the shapes are elsewhere, give their folder.")
