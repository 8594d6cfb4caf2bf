"""The dataset as a folder of Parquet files that `load_dataset` opens without this package."""

import json
import multiprocessing
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import datasets
import pyarrow as pa
import pyarrow.parquet as pq

from shapewalk_hf import hub
from shapewalk_hf.data.captions import CAPTIONS
from shapewalk_hf.data.chains import CONFIGS
from shapewalk_hf.data.recipe import ENDLESS, Recipe
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike, check_new_folder, reading_json, write_json, writing

MANIFEST = "shapewalk.json"
MOST_FILES, FEWEST_CHAINS_A_FILE, CHAINS_A_ROW_GROUP = 1000, 500, 50


class Shard(NamedTuple):
    split: str
    chains: range
    path: Path


class Export:
    """Shards are written into a hidden folder, by any processes in any order; `finish` gives it its name.

    A shard that is there already is kept, so an interrupted export resumes.
    """

    def __init__(self, folder: PathLike, recipe: Recipe, chains_a_file: int = FEWEST_CHAINS_A_FILE) -> None:
        self.folder, self.recipe = Path(folder).resolve(), recipe
        check_new_folder(folder)
        if recipe.num_chains == ENDLESS:
            raise ValueError("An endless dataset cannot be exported. Give a finite num_chains.")
        self.staging = self.folder.with_name(f".{self.folder.name}.partial-{recipe.fingerprint}-{chains_a_file}")
        self.shards = [
            Shard(split, run, self.staging / recipe.config / f"{split}-{index:05}.parquet")
            for split, runs in recipe.shards(MOST_FILES, chains_a_file).items()
            for index, run in enumerate(runs)
        ]

    def write(self, shard: Shard) -> None:
        if not shard.path.exists():
            tables = self.recipe.tables(shard.split, shard.chains)
            with (
                writing(shard.path) as scratch,
                pq.ParquetWriter(scratch, self.recipe.features.arrow_schema, compression="zstd") as writer,
            ):
                while group := list(islice(tables, CHAINS_A_ROW_GROUP)):
                    writer.write_table(pa.concat_tables(group))

    def finish(self) -> dict[str, int]:
        """Adds the manifest and the card. Returns the rows in each split."""
        recipe, rows = self.recipe, dict[str, int]()
        for shard in self.shards:
            if not shard.path.exists():
                raise FileNotFoundError(f"{shard.path} was not written. All machines must share the output's disk.")
            rows[shard.split] = rows.get(shard.split, 0) + pq.read_metadata(shard.path).num_rows
        for leftover in self.staging.rglob(".partial-*"):
            shutil.rmtree(leftover)
        manifest = {"config": recipe.config, "num_chains": recipe.num_chains, **recipe.manifest(), **recipe.meaning()}
        write_json(self.staging / MANIFEST, "dataset", manifest)
        (self.staging / "README.md").write_text(_card(recipe.config, manifest["category"], rows), encoding="utf-8")
        self.staging.replace(self.folder)
        return rows

    def run(self, processes: int = 1, on_shard: Callable[[Shard], None] = lambda shard: None) -> dict[str, int]:
        """Write every shard on this machine, and finish."""
        try:
            with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
                for shard, _ in zip(
                    self.shards, (pool.map if processes > 1 else map)(self.write, self.shards), strict=True
                ):
                    on_shard(shard)
        except ValueError:  # These options can never finish.
            shutil.rmtree(self.staging, ignore_errors=True)
            raise
        return self.finish()


def config_name(config: str, category: str | None) -> str:
    """On the Hub, where there are no options: "realistic" for chairs, and "realistic-table" for tables."""
    return config if category == (None if config == CAPTIONS else "chair") else f"{config}-{category}"


def load_exported(name: str, category: str = "chair", configs: Sequence[str] = CONFIGS) -> datasets.DatasetDict:
    """An exported dataset, by folder or Hub id. Its vectors are checked to mean what they mean here.

    Of several configs it takes the first of `configs` that is there for this category.
    """
    if Path(name).is_dir():
        name = str(folder := Path(name).resolve())
    elif hub.is_hub_id(name):
        folder = hub.download(name, [f"*{MANIFEST}"], "dataset")
    else:
        raise FileNotFoundError(f"There is no dataset at {name}. Make one with: shapewalk generate -o {name}")
    wanted = [folder / config_name(config, kind) / MANIFEST for config in configs for kind in (category, None)]
    path = next(
        (path for path in (*wanted, *sorted(folder.glob(f"*/{MANIFEST}"))) if path.is_file()), folder / MANIFEST
    )
    with reading_json(path, "dataset") as manifest:
        layouts = (
            manifest["parameters"] if manifest["config"] == CAPTIONS else {manifest["category"]: manifest["parameters"]}
        )
        if category != "chair" and category not in layouts:  # Chairs are the default, and so no request.
            raise ValueError(f"it has no {category}s.")
        if any(list(layout.items()) != list(get_program(kind).layout().items()) for kind, layout in layouts.items()):
            raise ValueError("its vectors have other parameters than this version's program. Export it again.")
    return datasets.load_dataset(name, None if path.parent == folder else path.parent.name)


def _card(config: str, category: str | None, rows: dict[str, int]) -> str:
    files = [{"split": split, "path": f"{config}/{split}-*.parquet"} for split in rows]
    content = "Coloured shapes with captions" if config == CAPTIONS else "Chains with edit vectors and instructions"
    return f"""---
license: apache-2.0
tags: [3d, shape-editing]
configs: {json.dumps([{"config_name": config, "default": True, "data_files": files}])}
---

# ShapeWalk: {config}, of {category or "chair and table"}s

{content}, made with `shapewalk_hf`.
The text comes from model-written templates and paraphrases.
Rows: {", ".join(f"{count} {split}" for split, count in rows.items())}.

`{MANIFEST}` holds the options, names the columns of the parameter vectors, and credits the makers of the meshes
behind the anchors.
"""
