"""The `datasets` builder behind `load_dataset("shapewalk", ...)`."""

import inspect
import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar

import datasets
import pyarrow as pa
from datasets.builder import Key

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.data.chains import CONFIGS, Chains
from shapewalk_hf.data.rows import Layout
from shapewalk_hf.data.splits import CHAIN_SPLITS, split_of_chain
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.storage import FORMAT_VERSION, PathLike

MOST_SHARDS = 256  # Many, because a resumed stream replays the shard that it was in.


@dataclass(eq=False)
class ShapeWalkConfig(datasets.BuilderConfig):
    """The options of `load_dataset`; docs/dataset.md explains them."""

    category: str = "chair"
    num_chains: int = 26_000
    seed: int = 0
    anchors: PathLike | None = None
    num_points: int | None = None
    meshes: bool = False
    unit: str = "chain"
    chain_length: int | None = None
    parameters_per_edit: int | None = None
    min_intensity: int | None = None

    def chains(self) -> Chains:
        return Chains(self.name, *(getattr(self, field.name) for field in fields(Chains)[1:]))

    def layout(self) -> Layout:
        return Layout(self.unit, self.num_points, self.meshes)

    def create_config_id(self, config_kwargs: dict[str, Any], custom_features: Any = None) -> str:
        check_whole("num_chains", self.num_chains, 1)
        key = fingerprint(self.chains().fingerprint(), self.layout(), int(self.num_chains), custom_features)
        return f"{self.name}-{self.category}-{key}"


OPTIONS = tuple(ShapeWalkConfig.__annotations__)


class ShapeWalk(datasets.ArrowBasedBuilder):
    """Chains of shapes, each step with its exact edit vector and instructions."""

    BUILDER_CONFIG_CLASS = ShapeWalkConfig
    BUILDER_CONFIGS: ClassVar[list[datasets.BuilderConfig]] = [
        ShapeWalkConfig(name=name, version=datasets.Version(f"{FORMAT_VERSION}.0.0")) for name in CONFIGS
    ]
    DEFAULT_CONFIG_NAME = "realistic"
    config: ShapeWalkConfig

    def __init__(self, **options: Any) -> None:
        general = inspect.signature(datasets.DatasetBuilder.__init__).parameters
        for name in options:
            if name not in OPTIONS and name not in general:
                raise unknown("option", name, OPTIONS)
        super().__init__(**options)

    @cached_property
    def chains(self) -> Chains:
        return self.config.chains()

    def _info(self) -> datasets.DatasetInfo:
        vector = {
            "version": FORMAT_VERSION,
            "category": self.config.category,
            "parameters": self.chains.program.layout(),
        }
        return datasets.DatasetInfo(
            description=json.dumps(vector), features=self.config.layout().features(), license="Apache-2.0"
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        total, period = self.config.num_chains, len(CHAIN_SPLITS)
        size = period * -(-total // (period * MOST_SHARDS))
        blocks = [range(start, min(start + size, total)) for start in range(0, total, size)]
        generators = []
        for split in self.chains.splits:
            shards = [block for block in blocks if split in map(split_of_chain, block[:period])]
            if shards:
                generators.append(datasets.SplitGenerator(name=split, gen_kwargs={"shards": shards, "split": split}))
        return generators

    def _generate_tables(self, shards: list[range], split: str) -> Iterator[tuple[Key, pa.Table]]:
        """Tables, not examples: a stream then formats its rows exactly as the cache does."""
        layout = self.config.layout()
        for number, shard in enumerate(shards):
            for index, chain_id in enumerate(chain_id for chain_id in shard if split_of_chain(chain_id) == split):
                yield Key(number, index), layout.table(self.chains[chain_id])
