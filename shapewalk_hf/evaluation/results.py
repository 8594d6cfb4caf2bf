"""What the benchmark measured, for each chain, so that two results can be compared pair by pair."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Self

import numpy as np

from shapewalk_hf.errors import unknown
from shapewalk_hf.evaluation.chains import EDITS, FOLDER, LENGTHS
from shapewalk_hf.evaluation.scoring import METRICS
from shapewalk_hf.evaluation.statistics import Estimate, estimate
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.storage import PathLike, reading_json, write_json

KINDS = ("final", "average")
Scores = dict[str, list[list[float | None]]]
"""By a name such as "final_l2", the value of each chain at each length."""


def chain_scores(errors: dict[str, Floats]) -> dict[str, list[float | None]]:
    """The final and the average of each metric at each length, from its value after each edit."""
    scores = {}
    for metric, values in errors.items():
        prefixes = [values[:length] for length in LENGTHS]
        known = [prefix[np.isfinite(prefix)] for prefix in prefixes]
        scores[f"average_{metric}"] = [_rounded(float(found.mean())) if len(found) else None for found in known]
        if metric != "outside":  # It belongs to one edit, and does not add up along a chain.
            scores[f"final_{metric}"] = [_rounded(prefix[-1]) for prefix in prefixes]
    return scores


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


@dataclass
class Row:
    """An editor under one `condition` (none: as it is), or a control.

    Attributes:
        refusals: Of each chain's instructions. The shape then stays as it was, and is scored like any other.
        curves: Each metric's mean after each edit.
        magnitudes: Counts of random edits by true intensity (rows) and predicted length in nine bins (columns).
    """

    editor: str
    condition: str = ""
    control: bool = False
    knows_generator: bool = False
    scores: Scores = field(default_factory=dict)
    refusals: list[int] = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)
    magnitudes: list[list[int]] | None = None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.editor, self.condition)))

    @property
    def refused_share(self) -> float:
        return float(np.mean(self.refusals)) / EDITS

    def values(self, score: str, length: int | None = None) -> Floats:
        """For each chain: at one length, or the mean over all three."""
        if score not in self.scores:
            raise unknown("score", score, self.scores)
        if length not in (None, *LENGTHS):
            raise unknown("length", length, LENGTHS)
        table = np.array(self.scores[score], dtype=np.float64)
        return table.mean(axis=1) if length is None else table[:, LENGTHS.index(length)]


@dataclass
class Results:
    """`frame` and `autoencoder_hash` say which figures can be set beside those of another result."""

    benchmark_version: int
    chains_hash: str
    autoencoder_hash: str
    frame: str
    chain_ids: list[int]
    anchors: list[str]
    rows: list[Row]

    def __getitem__(self, name: str) -> Row:
        if name not in (rows := {row.name: row for row in self.rows}):
            raise unknown("row", name, rows)
        return rows[name]

    def estimate(self, name: str, score: str, length: int | None = None) -> Estimate:
        """Such as `estimate("shapewalk-mlp", "final_l2", 10)`."""
        return estimate(self[name].values(score, length), self.anchors)

    def comparable(self, other: Results) -> Sequence[str]:
        """The metrics that mean the same in both."""
        if (self.chains_hash, self.frame) != (other.chains_hash, other.frame):
            return ()
        return tuple(METRICS) if self.autoencoder_hash == other.autoencoder_hash else ("cd_real", "outside")

    def difference(self, name: str, other: Results, other_name: str, score: str) -> Estimate:
        """One of our rows less one of another result's, on the chains that both have."""
        if score.partition("_")[2] not in self.comparable(other):
            raise ValueError(f"Cannot compare {score}: the two results have other chains or another autoencoder.")
        _, ours, theirs = np.intersect1d(self.chain_ids, other.chain_ids, return_indices=True)
        gaps = self[name].values(score)[ours] - other[other_name].values(score)[theirs]
        return estimate(gaps, [self.anchors[index] for index in ours])

    def save(self, path: PathLike, summary: bool = True) -> None:
        """The summary repeats the scores as a mean and interval at each length."""
        content = asdict(self)
        if summary:
            means = {
                row.name: {
                    score: {
                        str(length or "all"): self.estimate(row.name, score, length)._asdict()
                        for length in (*LENGTHS, None)
                    }
                    for score in row.scores
                }
                for row in self.rows
            }
            content = {"summary": means, **content}
        write_json(path, "results", {"lengths": LENGTHS, **content}, indent=None)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with reading_json(path, "results") as content:
            content["rows"] = [Row(**row) for row in content["rows"]]
            return cls(**{entry.name: content[entry.name] for entry in fields(cls)})


def baselines() -> Results:
    """The paper's editors, `shapewalk-mlp` and `shapewalk-program`, as they scored on every frozen chain."""
    return Results.load(FOLDER / "baselines.json")
