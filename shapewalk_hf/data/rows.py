"""The columns of the dataset, and how a chain fills them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import Array2D, Array3D, ClassLabel, Features, List, Mesh, Value

from shapewalk_hf.data.chains import Row
from shapewalk_hf.data.sampled_columns import ChainPoints, occupancy_samples
from shapewalk_hf.data.walk import built
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.geometry.files import trimesh_of
from shapewalk_hf.programs.registry import get_program

UNITS = ("chain", "edit")
MOST_SAMPLED = 1_000_000  # For each shape of a chain.
SINGULAR = {
    "meshes": "mesh",
    "edit_vectors": "edit_vector",
    "edits": "edit",
    "source_masks": "source_mask",
    "target_masks": "target_mask",
}


@dataclass(frozen=True)
class Layout:
    """The attributes are options of `load_dataset`."""

    category: str = "chair"
    unit: str = "chain"
    num_points: int | None = None
    labels: bool = False
    masks: bool = False
    correspondence: bool = False
    num_occupancy: int | None = None
    meshes: bool = False

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise unknown("unit", self.unit, UNITS)
        for name in ("num_points", "num_occupancy"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name), 1, MOST_SAMPLED)
        for name in ("labels", "masks", "correspondence", "meshes"):
            if getattr(self, name) not in (True, False):
                raise ValueError(f"Cannot use {name}={getattr(self, name)!r}: give True or False.")
            if getattr(self, name) and name != "meshes" and not self.num_points:
                raise ValueError(f"The option {name} describes points. Add num_points, such as num_points=2048.")

    @cached_property
    def features(self) -> Features:
        of_shape, of_edit = self._shape_features, self._edit_features
        if self.unit == "chain":
            own = {name: _several(feature) for name, feature in (of_shape | of_edit).items()}
        else:
            own = {"step": Value("int32")}
            own |= {
                f"{end}_{SINGULAR.get(name, name)}": feature
                for name, feature in of_shape.items()
                for end in ("source", "target")
            }
            own |= {SINGULAR.get(name, name): feature for name, feature in of_edit.items()}
        origin = {"level": Value("int8"), "anchors": List(Value("string")), "derived": List(Value("bool"))}
        return Features({"chain_id": Value("int64"), "category": Value("string"), **own, **origin})

    @cached_property
    def schema(self) -> pa.Schema:
        return self.features.arrow_schema

    def table(self, chain: Row) -> pa.Table:
        """The rows of one chain."""
        chain = chain | self._geometry(chain)
        steps = len(chain["edits"]) if self.unit == "edit" else 1
        columns = {name: [value] * steps for name, value in chain.items()}
        if self.unit == "edit":
            columns |= {"step": list(range(steps))} | {
                SINGULAR.get(name, name): chain[name] for name in self._edit_features
            }
            for name in self._shape_features:
                columns |= {
                    f"source_{SINGULAR.get(name, name)}": chain[name][:-1],
                    f"target_{SINGULAR.get(name, name)}": chain[name][1:],
                }
        return pa.Table.from_arrays(
            [arrow_column(columns[field.name], field.type) for field in self.schema], schema=self.schema
        )

    @cached_property
    def _shape_features(self) -> dict[str, Any]:
        features = {"params": List(Value("float64"))}
        if self.num_points:
            features["points"] = Array2D((self.num_points, 3), "float32")
        if self.labels:
            features["labels"] = List(ClassLabel(names=get_program(self.category).labels))
        if self.num_occupancy:
            features |= {
                "occupancy_points": Array2D((self.num_occupancy, 3), "float32"),
                "occupancy": List(Value("bool")),
            }
        return features | ({"meshes": Mesh()} if self.meshes else {})

    @cached_property
    def _edit_features(self) -> dict[str, Any]:
        texts, flags = List(Value("string")), List(Value("bool"))
        edit = {"parameters": texts, "parts": texts, "direction": Value("string"), "intensity": Value("int8")}
        features = {"edit_vectors": List(Value("float64")), "instructions": texts, "held_out": flags, "edits": edit}
        if self.masks:
            features |= {"source_masks": flags, "target_masks": flags}
        return features | ({"moved_points": self._shape_features["points"]} if self.correspondence else {})

    def _geometry(self, chain: Row) -> Row:
        if not (self.num_points or self.num_occupancy or self.meshes):
            return {}
        program, number, columns = get_program(self.category), chain["chain_id"], dict[str, Any]()
        shapes = [built(program, vector) for vector in chain["params"]]
        if self.num_points:
            sampled = ChainPoints(shapes, self.num_points, np.random.default_rng([number, 0]))
            columns["points"] = sampled.points
            if self.labels:
                columns["labels"] = sampled.labels(program.labels)
            if self.masks:
                columns["source_masks"], columns["target_masks"] = sampled.masks()
            if self.correspondence:
                columns["moved_points"] = sampled.followed()
        if self.num_occupancy:
            rng = np.random.default_rng([number, 1])
            samples = zip(*(occupancy_samples(shape, self.num_occupancy, rng) for shape in shapes), strict=True)
            columns["occupancy_points"], columns["occupancy"] = map(np.stack, samples)
        if self.meshes:
            files = (trimesh_of(shape.vertices, shape.faces).export(file_type="ply") for shape in shapes)
            columns["meshes"] = [
                {"bytes": content, "path": f"{number}_{index}.ply"} for index, content in enumerate(files)
            ]
        return columns


def _several(feature: Any) -> Any:
    """`datasets` formats an array at once, but a list of arrays point by point, hundreds of times as slowly."""
    return Array3D((None, *feature.shape), feature.dtype) if isinstance(feature, Array2D) else List(feature)


def arrow_column(values: Any, kind: pa.DataType) -> pa.Array:
    """An Arrow array, made without visiting each number of the NumPy arrays in it."""
    if isinstance(kind, pa.ExtensionType):
        return pa.ExtensionArray.from_storage(kind, arrow_column(values, kind.storage_type))
    if pa.types.is_list(kind) and isinstance(values, np.ndarray):
        offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
        return pa.ListArray.from_arrays(offsets, arrow_column(values.reshape(-1, *values.shape[2:]), kind.value_type))
    if pa.types.is_list(kind) and isinstance(values[0], np.ndarray):
        return arrow_column(np.stack(values), kind)
    return pa.array(values, kind)
