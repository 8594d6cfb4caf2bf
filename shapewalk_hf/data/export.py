"""The dataset as a folder of Parquet files that `load_dataset` opens without this package."""

import json
from pathlib import Path
from typing import Any

import datasets

from shapewalk_hf.data.anchors import load_anchors
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike, reading_json, write_json, writing

MANIFEST = "shapewalk.json"


def export(
    folder: PathLike, config: str = "realistic", *, category: str = "chair", num_proc: int | None = None, **options: Any
) -> dict[str, int]:
    """Write a new folder, whole or not at all, with `load_dataset`'s options. Returns the rows in each split."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"Cannot write {folder}: it already exists. Remove it, or choose another name.")
    options = {name: value for name, value in options.items() if value is not None}
    splits = datasets.load_dataset(NAME, config, category=category, num_proc=num_proc, **options)
    anchors = load_anchors(category, options.get("anchors")) if config == "realistic" else []
    manifest = {
        "config": config,
        "category": category,
        "options": {name: value for name, value in options.items() if name != "anchors"},
        "parameters": get_program(category).layout(),
        "credits": {anchor.name: anchor.credit for anchor in anchors},
    }
    with writing(folder) as scratch:
        for name, split in splits.items():
            (scratch / config).mkdir(parents=True, exist_ok=True)
            split.to_parquet(scratch / config / f"{name}.parquet")
        write_json(scratch / MANIFEST, "dataset", manifest)
        (scratch / "README.md").write_text(_card(config, category, list(splits)), encoding="utf-8")
    return {str(name): len(split) for name, split in splits.items()}


def load_exported(name: str) -> datasets.DatasetDict:
    """An exported dataset, by folder or Hub id. A folder's vectors are checked to mean what they mean here."""
    if Path(name).is_dir():
        with reading_json(Path(name) / MANIFEST, "dataset") as manifest:
            if list(manifest["parameters"].items()) != list(get_program(manifest["category"]).layout().items()):
                raise ValueError("its vectors have other parameters than this version's program. Export it again.")
        name = str(Path(name).resolve())
    elif name.count("/") != 1 or Path(name).parent.is_dir():
        raise FileNotFoundError(f"There is no dataset at {name}. Make one with: shapewalk generate -o {name}")
    return datasets.load_dataset(name)


def _card(config: str, category: str, splits: list[str]) -> str:
    files = [{"split": str(name), "path": f"{config}/{name}.parquet"} for name in splits]
    return f"""---
license: apache-2.0
tags: [3d, shape-editing]
configs: {json.dumps([{"config_name": config, "default": True, "data_files": files}])}
---

# ShapeWalk: {config} {category} chains

Chains of shapes, each step with its exact edit vector and rule-generated instructions, made with `shapewalk_hf`.
`{MANIFEST}` names the columns of the parameter vectors, and credits the makers of the meshes behind the anchors.
"""
