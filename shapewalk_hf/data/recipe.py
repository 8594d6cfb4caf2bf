"""Every option of the dataset in one place; docs/dataset.md explains them."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import pyarrow as pa
from datasets import Features

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.data.anchors import load_anchors
from shapewalk_hf.data.captions import CAPTIONS, Captions
from shapewalk_hf.data.chains import CONFIGS, Chains
from shapewalk_hf.data.rows import Layout
from shapewalk_hf.data.splits import CHAIN_SPLITS, SPLITS, split_of_chain
from shapewalk_hf.errors import check_whole, unknown

ALL_CONFIGS = (*CONFIGS, CAPTIONS)
DEFAULT_CHAINS = 26_000
FEWEST_TO_SHARE = 1000
ENDLESS = 2**62
OPTIONS = tuple(dict.fromkeys(["num_chains", *(field.name for field in fields(Chains)[1:] + fields(Layout))]))


@dataclass(frozen=True)
class Recipe(ABC):
    """Which rows, how many, and in which columns."""

    config: str
    num_chains: int

    @staticmethod
    def of(config: str, **options: Any) -> Recipe:
        """An option that is `None` keeps its default."""
        if config not in ALL_CONFIGS:
            raise unknown("config", config, ALL_CONFIGS)
        for name in options:
            if name not in OPTIONS:
                raise unknown("option", name, OPTIONS)
        given = {name: value for name, value in options.items() if value is not None}
        count = given.pop("num_chains", DEFAULT_CHAINS)
        check_whole("num_chains", count := ENDLESS if count == math.inf else count, 1, ENDLESS)
        of_chains, of_layout, of_captions = (
            {field.name: given[field.name] for field in fields(kind) if field.name in given}
            for kind in (Chains, Layout, Captions)
        )
        if config != CAPTIONS:
            return ChainRecipe(config, int(count), Chains(config, **of_chains), Layout(**of_layout))
        if wrong := [name for name in given.keys() - of_captions if given[name] != getattr(Layout(), name, None)]:
            raise ValueError(f"The option {min(wrong)} is for chains, not for the {CAPTIONS!r} config.")
        return CaptionRecipe(config, int(count), Captions(**of_captions))

    @property
    @abstractmethod
    def fingerprint(self) -> str: ...

    @property
    @abstractmethod
    def features(self) -> Features: ...

    @property
    def splits(self) -> tuple[str, ...]:
        return SPLITS

    @abstractmethod
    def meaning(self) -> dict[str, Any]:
        """The `category`, and the names of the `parameters` in a vector."""

    @abstractmethod
    def manifest(self) -> dict[str, Any]:
        """The options, and whom to credit."""

    @abstractmethod
    def table(self, number: int) -> pa.Table: ...

    def shards(self, most: int, least_size: int = 1) -> dict[str, list[range]]:
        """For each split that has chains, the runs of chain numbers in which they lie."""
        period = len(CHAIN_SPLITS)
        size = period * -(-max(self.num_chains, least_size * most) // (period * most))
        runs = [range(start, min(start + size, self.num_chains)) for start in range(0, self.num_chains, size)]
        found = {split: [run for run in runs if split in map(split_of_chain, run[:period])] for split in self.splits}
        if not any(found.values()):
            raise ValueError(
                f"With num_chains={self.num_chains}, none falls in a split that has anchors. Ask for {period} or more."
            )
        return {split: runs for split, runs in found.items() if runs}

    def tables(self, split: str, shard: range) -> Iterator[pa.Table]:
        """One for each of a split's chains in a shard."""
        return (self.table(number) for number in shard if split_of_chain(number) == split)


@dataclass(frozen=True)
class ChainRecipe(Recipe):
    chains: Chains
    layout: Layout

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.chains.fingerprint(), self.layout, self.num_chains)

    @property
    def features(self) -> Features:
        return self.layout.features

    @property
    def splits(self) -> tuple[str, ...]:
        return self.chains.splits

    def meaning(self) -> dict[str, Any]:
        return {"category": self.chains.category, "parameters": self.chains.program.layout()}

    def manifest(self) -> dict[str, Any]:
        options = asdict(self.chains) | asdict(self.layout)
        path = options.pop("anchors")
        anchors = load_anchors(self.chains.category, path) if self.config == "realistic" else []
        return options | {"credits": {anchor.name: anchor.credit for anchor in anchors}}

    def table(self, number: int) -> pa.Table:
        return self.layout.table(self.chains[number])


@dataclass(frozen=True)
class CaptionRecipe(Recipe):
    captions: Captions

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.captions.fingerprint(), self.num_chains)

    @property
    def features(self) -> Features:
        return self.captions.features

    def meaning(self) -> dict[str, Any]:
        layouts = {program.category: program.layout() for program in self.captions.programs}
        return {"category": self.captions.category, "parameters": layouts}

    def manifest(self) -> dict[str, Any]:
        return asdict(self.captions)

    def table(self, number: int) -> pa.Table:
        return self.captions.table(number)


def processes_for(num_chains: int) -> int | None:
    """Every core, where that repays starting them."""
    return os.cpu_count() if num_chains > FEWEST_TO_SHARE else None
