"""The chains that a run trains on, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import datasets
import numpy as np

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.data.export import load_exported
from shapewalk_hf.data.recipe import processes_for
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.registry import get_program


@dataclass(frozen=True, eq=False)
class ChainSet:
    """Chain c is `vectors[starts[c]:starts[c + 1]]`. Edit e leads from shape `sources[e]` to the next."""

    category: str
    vectors: Floats
    starts: Ints
    instructions: list[list[str]]

    @property
    def program(self) -> Program:
        return get_program(self.category)

    @cached_property
    def sources(self) -> Ints:
        return np.delete(np.arange(len(self.vectors)), self.starts[1:] - 1)

    def fingerprint(self, first: int, count: int) -> str:
        """Of the geometry of so many chains."""
        starts = self.starts[first : first + count + 1]
        return fingerprint(self.vectors[starts[0] : starts[-1]].tobytes(), starts.tobytes(), self.program.fingerprint)

    def chain_of(self, shape: int) -> range:
        chain = int(np.searchsorted(self.starts, shape, side="right"))
        return range(self.starts[chain - 1], self.starts[chain])


def load_chains(dataset: str, category: str, num_chains: Mapping[str, int]) -> tuple[ChainSet, ChainSet]:
    """The train and validation chains: generated, so many of each config, or all of an exported dataset."""
    if dataset == NAME:
        loaded = [
            datasets.load_dataset(NAME, config, category=category, num_chains=count, num_proc=processes_for(count))
            for config, count in num_chains.items()
        ]
    else:
        loaded = [load_exported(dataset, category)]
    for splits in loaded:
        if not {"train", "validation"} <= set(splits) or "params" not in splits["train"].column_names:
            raise ValueError(
                f"Cannot train on {dataset}: it needs train and validation splits with a row for each chain."
            )
    train, validation = (_chain_set([splits[name] for splits in loaded]) for name in ("train", "validation"))
    return train, validation


def _chain_set(parts: list[datasets.Dataset]) -> ChainSet:
    table = datasets.concatenate_datasets(
        [part.select_columns(["category", "params", "instructions"]) for part in parts]
    ).with_format("arrow")[:]
    params, category = table["params"].combine_chunks(), table["category"][0].as_py()
    vectors = params.flatten().flatten().to_numpy().reshape(-1, len(get_program(category).names))
    return ChainSet(
        category,
        vectors,
        params.offsets.to_numpy().astype(np.int64),
        table["instructions"].combine_chunks().flatten().to_pylist(),
    )
