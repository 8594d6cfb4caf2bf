"""Every option of the dataset in one place; docs/dataset.md explains them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import pyarrow as pa

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.data.chains import Chains
from shapewalk_hf.data.rows import Layout
from shapewalk_hf.data.splits import CHAIN_SPLITS, split_of_chain
from shapewalk_hf.errors import check_whole, unknown

DEFAULT_CHAINS = 26_000
ENDLESS = 2**62
OPTIONS = tuple(dict.fromkeys(["num_chains", *(field.name for field in fields(Chains)[1:] + fields(Layout))]))


@dataclass(frozen=True)
class Recipe:
    """Which chains, how many, and in which columns."""

    chains: Chains
    layout: Layout
    num_chains: int

    @classmethod
    def of(cls, config: str, **options: Any) -> "Recipe":
        """An option that is `None` keeps its default."""
        for name in options:
            if name not in OPTIONS:
                raise unknown("option", name, OPTIONS)
        given = {name: value for name, value in options.items() if value is not None}
        count = ENDLESS if given.get("num_chains") == math.inf else given.get("num_chains", DEFAULT_CHAINS)
        check_whole("num_chains", count, 1, ENDLESS)
        of_chains, of_layout = (
            {field.name: given[field.name] for field in fields(kind) if field.name in given}
            for kind in (Chains, Layout)
        )
        return cls(Chains(config, **of_chains), Layout(**of_layout), int(count))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.chains.fingerprint(), self.layout, self.num_chains)

    def shards(self, most: int, least_size: int = 1) -> dict[str, list[range]]:
        """For each split that has chains, the runs of chain numbers in which they lie."""
        period = len(CHAIN_SPLITS)
        size = period * -(-max(self.num_chains, least_size * most) // (period * most))
        runs = [range(start, min(start + size, self.num_chains)) for start in range(0, self.num_chains, size)]
        found = {
            split: [run for run in runs if split in map(split_of_chain, run[:period])] for split in self.chains.splits
        }
        if not any(found.values()):
            raise ValueError(
                f"With num_chains={self.num_chains}, none falls in a split that has anchors. Ask for {period} or more."
            )
        return {split: runs for split, runs in found.items() if runs}

    def tables(self, split: str, shard: range) -> Iterator[pa.Table]:
        """One for each of a split's chains in a shard."""
        return (self.layout.table(self.chains[number]) for number in shard if split_of_chain(number) == split)
