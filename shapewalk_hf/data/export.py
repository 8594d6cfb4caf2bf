"""The dataset as a folder of Parquet files that `load_dataset` opens without this package."""

import json
import multiprocessing
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import datasets
import pyarrow as pa
import pyarrow.parquet as pq

from shapewalk_hf import hub
from shapewalk_hf.data.anchors import load_anchors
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
            Shard(split, run, self.staging / recipe.chains.config / f"{split}-{index:05}.parquet")
            for split, runs in recipe.shards(MOST_FILES, chains_a_file).items()
            for index, run in enumerate(runs)
        ]

    def write(self, shard: Shard) -> None:
        if not shard.path.exists():
            tables = self.recipe.tables(shard.split, shard.chains)
            with (
                writing(shard.path) as scratch,
                pq.ParquetWriter(scratch, self.recipe.layout.schema, compression="zstd") as writer,
            ):
                while group := list(islice(tables, CHAINS_A_ROW_GROUP)):
                    writer.write_table(pa.concat_tables(group))

    def finish(self) -> dict[str, int]:
        """Adds the manifest and the card. Returns the rows in each split."""
        chains, rows = self.recipe.chains, dict[str, int]()
        for shard in self.shards:
            if not shard.path.exists():
                raise FileNotFoundError(f"{shard.path} was not written. All machines must share the output's disk.")
            rows[shard.split] = rows.get(shard.split, 0) + pq.read_metadata(shard.path).num_rows
        for leftover in self.staging.rglob(".partial-*"):
            shutil.rmtree(leftover)
        options = asdict(chains) | asdict(self.recipe.layout) | {"num_chains": self.recipe.num_chains}
        del options["anchors"]
        anchors = load_anchors(chains.category, chains.anchors) if chains.config == "realistic" else []
        credits = {anchor.name: anchor.credit for anchor in anchors}
        write_json(
            self.staging / MANIFEST, "dataset", {**options, "parameters": chains.program.layout(), "credits": credits}
        )
        (self.staging / "README.md").write_text(_card(chains.config, chains.category, rows), encoding="utf-8")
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


def config_name(config: str, category: str) -> str:
    """On the Hub, where there are no options: "realistic" for chairs, and "realistic-table" for tables."""
    return config if category == "chair" else f"{config}-{category}"


def load_exported(name: str, category: str = "chair") -> datasets.DatasetDict:
    """An exported dataset, by folder or Hub id. Its vectors are checked to mean what they mean here.

    Of several configs it takes one of this category, the realistic one first.
    """
    if Path(name).is_dir():
        name = str(folder := Path(name).resolve())
    elif hub.is_hub_id(name):
        folder = hub.download(name, [f"*{MANIFEST}"], "dataset")
    else:
        raise FileNotFoundError(f"There is no dataset at {name}. Make one with: shapewalk generate -o {name}")
    wanted = [folder / config_name(config, category) / MANIFEST for config in CONFIGS]
    path = next(
        (path for path in (*wanted, *sorted(folder.glob(f"*/{MANIFEST}"))) if path.is_file()), folder / MANIFEST
    )
    with reading_json(path, "dataset") as manifest:
        if list(manifest["parameters"].items()) != list(get_program(manifest["category"]).layout().items()):
            raise ValueError("its vectors have other parameters than this version's program. Export it again.")
    return datasets.load_dataset(name, None if path.parent == folder else path.parent.name)


def _card(config: str, category: str, rows: dict[str, int]) -> str:
    files = [{"split": split, "path": f"{config}/{split}-*.parquet"} for split in rows]
    return f"""---
license: apache-2.0
tags: [3d, shape-editing]
configs: {json.dumps([{"config_name": config, "default": True, "data_files": files}])}
---

# ShapeWalk: {config} {category} chains

Chains of shapes, each step with its exact edit vector and instructions, made with `shapewalk_hf`.
The instructions come from templates and model-written paraphrases of them.
Rows: {", ".join(f"{count} {split}" for split, count in rows.items())}.

`{MANIFEST}` holds the options, names the columns of the parameter vectors, and credits the makers of the meshes
behind the anchors.
"""
