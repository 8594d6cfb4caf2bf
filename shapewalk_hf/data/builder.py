"""The `datasets` builder behind `load_dataset("shapewalk", ...)`."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

import datasets
import pyarrow as pa
from datasets.builder import Key

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.data.recipe import ALL_CONFIGS, ENDLESS, Recipe
from shapewalk_hf.storage import FORMAT_VERSION

MOST_SHARDS = 256  # Many, because a resumed stream replays the shard that it was in.


class ShapeWalk(datasets.ArrowBasedBuilder):
    """Chains of shapes, each step with its exact edit vector and instructions.

    It yields tables, not examples, so that a stream formats its rows exactly as the cache does.
    """

    BUILDER_CONFIGS = tuple(
        datasets.BuilderConfig(name, datasets.Version(f"{FORMAT_VERSION}.0.0")) for name in ALL_CONFIGS
    )

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        general = {
            name: options.pop(name)
            for name in inspect.signature(datasets.DatasetBuilder.__init__).parameters
            if name in options
        }
        config = config_name or ALL_CONFIGS[0]
        self.recipe = Recipe.of(config, **options)
        category, key = self.recipe.meaning()["category"], fingerprint(self.recipe.fingerprint, general.get("features"))
        general["config_id"] = f"{config}-{category or 'mixed'}-{key}"
        super().__init__(config_name=config, **general)

    def download_and_prepare(self, *args: Any, **kwargs: Any) -> None:
        if self.recipe.num_chains == ENDLESS:
            raise ValueError("An endless dataset cannot be stored. Add streaming=True, or give a finite num_chains.")
        super().download_and_prepare(*args, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        vector = {"version": FORMAT_VERSION, **self.recipe.meaning()}
        return datasets.DatasetInfo(description=json.dumps(vector), features=self.recipe.features, license="Apache-2.0")

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [
            datasets.SplitGenerator(split, {"shards": shards, "split": split})
            for split, shards in self.recipe.shards(MOST_SHARDS).items()
        ]

    def _generate_tables(self, shards: list[range], split: str) -> Iterator[tuple[Key, pa.Table]]:
        for number, shard in enumerate(shards):
            for index, table in enumerate(self.recipe.tables(split, shard)):
                yield Key(number, index), table
