"""What the scaffolder learns from: points, occupancy, colours and parsed text, but no part labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
from accelerate import Accelerator

from shapewalk_hf.caching import code_fingerprint, fingerprint
from shapewalk_hf.data.captions import CAPTIONS, coloured_shape
from shapewalk_hf.data.export import load_exported
from shapewalk_hf.data.recipe import processes_for
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.description.colours import part_colours
from shapewalk_hf.description.english import english
from shapewalk_hf.description.glossaries import default_glossaries
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.geometry.spreading import farthest_points
from shapewalk_hf.models.framing import box
from shapewalk_hf.models.scaffolder import text
from shapewalk_hf.models.scaffolder.text import Items, items_of
from shapewalk_hf.training.features import cached_features
from shapewalk_hf.training.loop import Batch

CAPTIONS_A_SHARD = 2048
POINTS, ON_SURFACE, NEAR = 2048, 192, 320
NEAR_SPREADS = (0.02, 0.05)
Row = dict[str, Any]


def load_rows(dataset: str, count: int) -> tuple[list[Row], list[Row]]:
    """The train and validation rows."""
    if dataset == NAME:
        splits = datasets.load_dataset(NAME, CAPTIONS, num_chains=count, num_proc=processes_for(count))
    else:
        splits = load_exported(dataset, configs=[CAPTIONS])
    if not {"train", "validation"} <= set(splits) or "captions" not in splits["train"].column_names:
        raise ValueError(f"Cannot train on {dataset}: it needs train and validation splits of the captions config.")
    columns = ["category", "params", "colours", "captions"]
    return splits["train"].select_columns(columns).to_list(), splits["validation"].select_columns(columns).to_list()


def parsed_captions(accelerator: Accelerator, rows: Sequence[Row], attention: str) -> list[Items]:
    """Of every caption, in order. They are cached as lines of JSON."""
    texts = [caption for row in rows for caption in row["captions"]]
    shards = [texts[start : start + CAPTIONS_A_SHARD] for start in range(0, len(texts), CAPTIONS_A_SHARD)]

    def compute(shard: int) -> torch.Tensor:
        lines = "".join(json.dumps(items) + "\n" for items in items_of(shards[shard], attention))
        return torch.frombuffer(bytearray(lines.encode()), dtype=torch.uint8)

    code = code_fingerprint("description", "understanding"), Path(text.__file__).read_bytes()
    made_by = fingerprint(code, attention, default_glossaries(), english().meta["version"])
    content = cached_features(
        accelerator, "Parsing captions", [fingerprint(made_by, shard) for shard in shards], compute
    )
    return list(map(json.loads, content.numpy().tobytes().splitlines()))


@dataclass(frozen=True)
class CaptionedShapes:
    """`items[i, k]` is shape i's caption k, encoded."""

    rows: Sequence[Row]
    items: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        examples = [self._example(self.rows[index], rng) for index in indices.tolist()]
        batch = {
            name: torch.from_numpy(np.stack([each[name] for each in examples], dtype="f4")) for name in examples[0]
        }
        return batch | {
            "items": torch.from_numpy(self.items[indices, rng.integers(self.items.shape[1], size=len(indices))])
        }

    def _example(self, row: Row, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The first queries are on the surface, most of them spread evenly to find thin parts. The rest are near it."""
        shape, colours = coloured_shape(row)
        low, high = box(shape.assembly.vertices)
        cube = shape.assembly.moved(2 * (shape.assembly.vertices - low) / (high - low) - 1)
        places = sample_surface(cube.vertices, cube.faces, POINTS, rng)
        points = places.on(cube.vertices, cube.faces)
        half = np.abs(points) * [1, 0, 0] + points * [0, 1, 1]
        chosen = np.concatenate([np.arange(ON_SURFACE // 3), farthest_points(half, ON_SURFACE - ON_SURFACE // 3)])
        near = np.resize(points[chosen], (NEAR, 3)) + rng.standard_normal((NEAR, 3)) * rng.choice(
            NEAR_SPREADS, (NEAR, 1)
        )
        return {
            "points": half,
            "extents": high - low,
            "queries": np.concatenate([points[chosen], near]),
            "colours": part_colours(cube, colours)[cube.part_of_faces(places.faces[chosen])],
            "inside": cube.buried(near, np.full(NEAR, -1)),
        }
