"""The dataset on the Hub: a folder of Parquet files for each config, a preview with pictures, and the card."""

import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

import datasets
import pyarrow.parquet as pq
from PIL.Image import Image

from shapewalk_hf import hub
from shapewalk_hf.cards import bundled_card, card_for_hub
from shapewalk_hf.data.captions import coloured_shape
from shapewalk_hf.data.export import MANIFEST, config_name
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.data.row_chain import Chain
from shapewalk_hf.data.splits import SPLITS
from shapewalk_hf.description.colours import coloured_picture
from shapewalk_hf.geometry.render import png
from shapewalk_hf.storage import reading_json

PREVIEW, PREVIEW_ROWS = "preview", 8
PREVIEW_FEATURES = datasets.Features(
    picture=datasets.Image(), config=datasets.Value("string"), text=datasets.List(datasets.Value("string"))
)


def push_dataset(exports: Sequence[Path], repo_id: str, **options: Unpack[hub.PushOptions]) -> str:
    """Upload exported folders in one commit. Each replaces the config of its name, and any others stay."""
    files: dict[str, Path | bytes] = {}
    names = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder in exports:
            with reading_json(folder / MANIFEST, "dataset") as manifest:
                names.append(name := config_name(manifest["config"], manifest["category"]))
                shards = sorted((folder / manifest["config"]).glob("*.parquet"))
            if not shards:
                raise FileNotFoundError(f"Cannot push {folder}: it has no Parquet files. Generate it again.")
            files |= {f"{name}/{path.name}": path for path in (*shards, folder / MANIFEST)}
            files[f"{PREVIEW}/{name}.parquet"] = _preview(shards[0], name, Path(scratch) / name)
        upload = hub.Upload(repo_id, "dataset", **options)
        stale = {path for path in upload.existing if path.partition("/")[0] in names}
        files["README.md"] = _card({*upload.existing - stale, *files}, repo_id).encode()
        return upload.commit(files, stale)


def _preview(shard: Path, name: str, path: Path) -> Path:
    rows = next(pq.ParquetFile(shard).iter_batches(PREVIEW_ROWS)).to_pylist()
    previews = [
        {"picture": {"bytes": png(picture), "path": None}, "config": name, "text": list(text)}
        for picture, text in map(_pictured, rows)
    ]
    pq.write_table(datasets.Dataset.from_list(previews, PREVIEW_FEATURES).data.table, path)
    return path


def _pictured(row: dict[str, Any]) -> tuple[Image, Sequence[str]]:
    if "captions" in row:
        shape, colours = coloured_shape(row)
        return coloured_picture(shape.assembly, colours), row["captions"]
    chain = Chain.from_row(row)
    return chain.picture(size=160), chain.instructions


def _card(paths: Iterable[str], repo_id: str) -> str:
    """The dataset's card, with a config for each folder of shards. The first is the default."""
    shards = {found.groups() for path in paths if (found := re.fullmatch(r"([\w-]+)/([a-z]+)-\d+\.parquet", path))}
    names = sorted({name for name, _ in shards}, key=lambda name: (not name.startswith("realistic"), name))
    configs: list[dict[str, object]] = [
        {
            "config_name": name,
            "data_files": [
                {"split": split, "path": f"{name}/{split}-*"} for split in SPLITS if (name, split) in shards
            ],
            **({"default": True} if name == names[0] else {}),
        }
        for name in names
    ]
    configs.append({"config_name": PREVIEW, "data_files": [{"split": "train", "path": f"{PREVIEW}/*.parquet"}]})
    card = card_for_hub(bundled_card(NAME), NAME, repo_id).replace("import shapewalk_hf\n\n", "")
    card = card.replace(f'load_dataset("{NAME}", "realistic"', f'load_dataset("{repo_id}", "{names[0]}"')
    return card.replace("---\n", f"---\nconfigs: {json.dumps(configs)}\n", 1)
