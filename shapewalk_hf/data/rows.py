"""The columns of the dataset, and how a chain fills them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import Array2D, Features, List, Mesh, Value

from shapewalk_hf.data.chains import Row
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.programs.shape import Shape

UNITS = ("chain", "edit")
MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class Layout:
    """The attributes are options of `load_dataset`."""

    unit: str = "chain"
    num_points: int | None = None
    meshes: bool = False

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise unknown("unit", self.unit, UNITS)
        if self.num_points is not None:
            check_whole("num_points", self.num_points, 1, MOST_POINTS)
        if self.meshes not in (True, False):
            raise ValueError(f"Cannot use meshes={self.meshes!r}: give True or False.")

    def features(self) -> Features:
        vector, texts = List(Value("float64")), List(Value("string"))
        edit = {"parameters": texts, "parts": texts, "direction": Value("string"), "intensity": Value("int8")}
        of_shape = {"params": vector}
        if self.num_points:
            of_shape["points"] = Array2D((self.num_points, 3), "float32")
        if self.meshes:
            of_shape["mesh"] = Mesh()
        if self.unit == "chain":
            own = {_plural(name): List(feature) for name, feature in of_shape.items()}
            own |= {"edit_vectors": List(vector), "instructions": List(texts), "edits": List(edit)}
        else:
            own = {"step": Value("int32")} | {
                f"{end}_{name}": feature for name, feature in of_shape.items() for end in ("source", "target")
            }
            own |= {"edit_vector": vector, "instructions": texts, "edit": edit}
        origin = {"level": Value("int8"), "anchors": texts, "derived": List(Value("bool"))}
        return Features({"chain_id": Value("int64"), "category": Value("string"), **own, **origin})

    def table(self, chain: Row) -> pa.Table:
        """The rows of one chain."""
        rows, schema = list(self._rows(chain)), self._schema
        return pa.Table.from_arrays(
            [_column([row[field.name] for row in rows], field.type) for field in schema], schema=schema
        )

    @cached_property
    def _schema(self) -> pa.Schema:
        return self.features().arrow_schema

    def _rows(self, chain: Row) -> Iterator[Row]:
        of_shapes = {"params": chain["params"], **self._geometry(chain)}
        if self.unit == "chain":
            yield chain | {_plural(name): values for name, values in of_shapes.items()}
            return
        common = {name: chain[name] for name in ("chain_id", "category", "level", "anchors", "derived")}
        for step, edit in enumerate(chain["edits"]):
            ends = {
                f"{end}_{name}": values[step + offset]
                for name, values in of_shapes.items()
                for offset, end in enumerate(("source", "target"))
            }
            yield {
                **common,
                **ends,
                "step": step,
                "edit_vector": chain["edit_vectors"][step],
                "instructions": chain["instructions"][step],
                "edit": edit,
            }

    def _geometry(self, chain: Row) -> Row:
        columns: Row = {}
        shapes = [
            Shape.from_vector(chain["category"], vector) for vector in chain["params"] if self.num_points or self.meshes
        ]
        if self.num_points:
            seeds = np.random.SeedSequence(chain["chain_id"]).generate_state(len(shapes)).tolist()
            columns["points"] = np.stack(
                [shape.points(self.num_points, seed) for shape, seed in zip(shapes, seeds, strict=True)]
            )
        if self.meshes:
            names = (f"{chain['chain_id']}_{index}.ply" for index in range(len(shapes)))
            columns["mesh"] = [
                {"bytes": shape.mesh().export(file_type="ply"), "path": name}
                for shape, name in zip(shapes, names, strict=True)
            ]
        return columns


def _column(values: Any, kind: pa.DataType) -> pa.Array:
    """An Arrow array, made without visiting each number of the NumPy arrays in it."""
    if isinstance(kind, pa.ExtensionType):
        return pa.ExtensionArray.from_storage(kind, _column(values, kind.storage_type))
    if pa.types.is_list(kind) and isinstance(values, np.ndarray):
        offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
        return pa.ListArray.from_arrays(offsets, _column(values.reshape(-1, *values.shape[2:]), kind.value_type))
    if pa.types.is_list(kind) and isinstance(values[0], np.ndarray):
        return _column(np.stack(values), kind)
    return pa.array(values, kind)


def _plural(name: str) -> str:
    return "meshes" if name == "mesh" else name
