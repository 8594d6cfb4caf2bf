"""Single edits from a table of outside data, with ChangeIt3D's metrics."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.editing.listener import Listener
from shapewalk_hf.evaluation.benchmark import open_editors
from shapewalk_hf.evaluation.contestants import Session
from shapewalk_hf.evaluation.markdown import escaped, table_of
from shapewalk_hf.evaluation.parts import outside_of, parts_named
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.scoring import POINTS
from shapewalk_hf.evaluation.statistics import Estimate, estimate
from shapewalk_hf.evaluation.tables import EditTable, TableRow
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.neighbours import chamfer_distance
from shapewalk_hf.models.framing import radius
from shapewalk_hf.storage import PathLike

METRICS = {"gd": "GD", "l_gd": "l-GD", "lab": "LAB", "to_target": "To the target", "refused": "Refused"}
SCALE = 1000 * 0.5**2  # ChangeIt3D's factor, for shapes that fill a sphere of diameter 1.
Scores = dict[str, float | None]


@dataclass
class TableResults:
    """`scores` has, for each editor, an entry for each row. Intervals are over sources."""

    table_hash: str
    listener_autoencoder_hash: str
    sources: list[str]
    instructions: list[str]
    scores: dict[str, list[Scores]]

    def estimate(self, name: str, metric: str) -> Estimate:
        return estimate([row[metric] for row in self.scores[name]], self.sources)  # type: ignore[arg-type]

    def markdown(self) -> str:
        rows = [[escaped(name), *(self.estimate(name, metric).text() for metric in METRICS)] for name in self.scores]
        return f"{len(self.sources)} edits of {len(set(self.sources))} shapes.\n\n" + table_of(
            ["", *METRICS.values()], rows
        )


def evaluate_table(
    editors: Any, table: EditTable | PathLike, listener: PathLike = "shapewalk-classifier"
) -> TableResults:
    """On the table's test rows or, if it names no splits, on all. A refusal leaves the source as it is.

    Args:
        editors: As for `evaluate`, but each needs an `edit` method.
        table: Or its path.
        listener: The edit classifier that gives LAB. For other wording than the dataset's, train one on the table.
    """
    table = table if isinstance(table, EditTable) else EditTable.read(table)
    table, state = table.split("test") if table.has_splits else table, this_process()
    entrants, judge = open_editors(editors), Listener(listener, state.device)
    if lacking := [name for name, editor in entrants.items() if not hasattr(editor, "edit")]:
        raise ValueError(f"Cannot evaluate {lacking[0]} on a table: it needs a method edit(source, instruction).")
    ordered = sorted(enumerate(table.rows), key=lambda entry: entry[1].source)
    groups = [list(group) for _, group in groupby(ordered, key=lambda entry: entry[1].source)]
    scored = []
    for group in tqdm(
        groups[state.process_index :: state.num_processes],
        "Evaluating",
        disable=None if state.is_local_main_process else True,
    ):
        source = table.cloud(group[0][1].source, group[0][1].source, POINTS)
        sessions = {name: Session(editor, source, table.category) for name, editor in entrants.items()}
        scored += [(index, _row_scores(table, row, source, sessions, judge)) for index, row in group]
    rows = [scores for _, scores in sorted(gather_object(scored), key=lambda entry: entry[0])]
    return TableResults(
        fingerprint(table.path.read_bytes()),
        judge.autoencoder.fingerprint,
        [str(row.source) for row in table.rows],
        [row.instruction for row in table.rows],
        {name: [row[name] for row in rows] for name in rows[0]},
    )


def _row_scores(
    table: EditTable, row: TableRow, source: Floats, sessions: Mapping[str, Session], listener: Listener
) -> dict[str, Scores]:
    target = table.cloud(row.target, row.source, POINTS) if row.target else None
    followed = {name: session.follow([row.instruction]) for name, session in sessions.items()}
    results = {name: (clouds[-1], refusals) for name, (clouds, refusals) in followed.items()}
    results |= {"no edit": (source, 0), **({} if target is None else {"the target": (target, 0)})}
    scale, parts = SCALE / radius(source) ** 2, parts_named(row.instruction, table.category)
    rest, scores = outside_of(source, parts, table.category), {"the target": dict.fromkeys(METRICS)}
    for name, (cloud, refusals) in results.items():
        others = outside_of(cloud, parts, table.category)
        pair = [source, cloud[np.resize(np.random.default_rng(0).permutation(len(cloud)), POINTS)]]
        latents = listener.autoencoder.chain_latents(pair)
        unchanged = np.array_equal(cloud, source)
        scores[name] = {
            "gd": scale * chamfer_distance(source, cloud),
            "l_gd": scale * chamfer_distance(rest, others) if len(rest) and len(others) else None,
            "lab": 0.0 if unchanged else float(listener.preference(latents[:1], latents[1:], [row.instruction])),
            "to_target": None if target is None else scale * chamfer_distance(cloud, target),
            "refused": refusals,
        }
    return {name: scores[name] for name in (*sessions, "no edit", "the target")}
