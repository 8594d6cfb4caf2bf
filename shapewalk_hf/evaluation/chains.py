"""The frozen test chains. They are stored, so that a change to the generator does not change the benchmark."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.errors import check_whole
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import ASSETS, PathLike, writing

VERSION, CATEGORY = 1, "chair"
FOLDER = ASSETS / "benchmark" / f"v{VERSION}"
LENGTHS = (10, 15, 20)
EDITS, CHAINS = LENGTHS[-1], 200


@dataclass(frozen=True)
class FrozenChain:
    """Each edit has its rule-based instruction, a variant in `seen` wording, and one in `unseen` wording.

    Where the dataset gave an edit no held-out wording, the last two are the same.
    """

    chain_id: int
    anchor: str
    params: list[dict[str, float]]
    instructions: list[str]
    seen: list[str]
    unseen: list[str]

    def assemblies(self) -> list[Assembly]:
        program = get_program(CATEGORY)
        return [program.build(np.array([params[name] for name in program.names])) for params in self.params]


@cache
def _stored() -> tuple[FrozenChain, ...]:
    return tuple(FrozenChain(**row) for row in pq.read_table(FOLDER / "chains.parquet").to_pylist())


def frozen_chains(count: int | None = None) -> tuple[FrozenChain, ...]:
    """All of them, or the first few."""
    if count is not None:
        check_whole("num_chains", count, 2, len(_stored()))
    return _stored()[:count]


@cache
def chains_hash() -> str:
    return fingerprint(_stored())


def freeze(rows: Iterable[Mapping[str, Any]], path: PathLike) -> None:
    """Store the first dataset rows that are long enough, cut to the longest length."""
    chains = map(_frozen, islice((row for row in rows if len(row["instructions"]) >= EDITS), CHAINS))
    with writing(path) as scratch:
        pq.write_table(pa.Table.from_pylist(list(map(asdict, chains))), scratch, compression="zstd")


def _frozen(row: Mapping[str, Any]) -> FrozenChain:
    seen, unseen, names = [], [], get_program(CATEGORY).names
    for (rule_based, *variants), (_, *flags) in zip(row["instructions"], row["held_out"], strict=True):
        first = {held_out: text for text, held_out in zip(variants[::-1], flags[::-1], strict=True)}
        seen.append(first.get(False, rule_based))
        unseen.append(first.get(True, seen[-1]))
    return FrozenChain(
        row["chain_id"],
        row["anchors"][0],
        [dict(zip(names, vector, strict=True)) for vector in row["params"][: EDITS + 1]],
        [texts[0] for texts in row["instructions"][:EDITS]],
        seen[:EDITS],
        unseen[:EDITS],
    )
