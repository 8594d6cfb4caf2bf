"""Chained editing on the frozen test chains, shared out among Accelerate's processes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from shapewalk_hf.editing.editor import ShapeEditor
from shapewalk_hf.editing.program import ProgramShapeEditor
from shapewalk_hf.evaluation import contestants
from shapewalk_hf.evaluation.chains import VERSION, FrozenChain, chains_hash, frozen_chains
from shapewalk_hf.evaluation.magnitudes import magnitude_counts
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.results import Results, Row, chain_scores
from shapewalk_hf.evaluation.scoring import Truth
from shapewalk_hf.fitting.sources import is_path
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.stored import holds_model
from shapewalk_hf.storage import PathLike

DEFAULT_AUTOENCODER = "shapewalk-mlp"
CHAINS_A_BATCH = 20
MAGNITUDE_CHAINS = 300


class Measured(NamedTuple):
    editor: str
    condition: str
    chain: int
    errors: dict[str, Floats]
    refusals: int


def evaluate(
    editors: Any,
    *,
    autoencoder: Autoencoder | PathLike | None = None,
    num_chains: int | None = None,
    diagnostics: bool = True,
) -> Results:
    """Take editors along the frozen test chains. Under `accelerate launch`, every process gets the whole result.

    Args:
        editors: One, a list, or a dict by name. Each is what `ShapeEditor.from_pretrained` opens, a folder of
            predictions, any object with `edit(source, instruction)`, or one with `autoencoder` and
            `move(latents, instructions)`.
        autoencoder: Gives the frame, CD-Rec and L2. By default the first editor's own, or else `shapewalk-mlp`'s.
        num_chains: Only the first so many.
        diagnostics: Add rows for another chain's words, seen and unseen wording, and the oracles.
    """
    state, chains = this_process(), frozen_chains(num_chains)
    entrants = open_editors(editors, chains)
    judge = judge_for(entrants, autoencoder)
    batches = np.array_split(np.arange(len(chains)), max(-(-len(chains) // CHAINS_A_BATCH), state.num_processes))
    mine = [batch.tolist() for batch in batches[state.process_index :: state.num_processes] if len(batch)]
    measured = [
        found
        for batch in tqdm(mine, "Evaluating", disable=None if state.is_local_main_process else True)
        for found in _measure(entrants, judge, chains, batch, diagnostics)
    ]
    rows = _rows(gather_object(measured), entrants)
    for row in rows:
        if diagnostics and not row.condition and _moves_in(entrants.get(row.editor), judge):
            row.magnitudes = magnitude_counts(
                entrants[row.editor], judge, MAGNITUDE_CHAINS * len(chains) // len(frozen_chains())
            )
    config = judge.config
    frame = f"radius 1 for {'each shape' if config.frame_each_shape else 'the source'}"
    if set(config.axis_scales) != {1}:
        frame += f", times {tuple(config.axis_scales)}"
    ids, anchors = [chain.chain_id for chain in chains], [chain.anchor for chain in chains]
    return Results(VERSION, chains_hash(), judge.fingerprint, frame, ids, anchors, rows)


def open_editors(editors: Any, chains: Sequence[FrozenChain] = ()) -> dict[str, Any]:
    """By name. A folder that holds predictions for any of the chains stays a path."""
    if not isinstance(editors, Mapping):
        listed = editors if isinstance(editors, list | tuple) else [editors]
        names = [Path(editor).resolve().name if is_path(editor) else type(editor).__name__ for editor in listed]
        names = [f"{name} {place}" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]
        editors = dict(zip(names, listed, strict=True))
    if not editors or editors.keys() & contestants.CONTROLS:
        raise ValueError(f"Give at least one editor, not named {', '.join(map(repr, contestants.CONTROLS))}.")
    return {name: _opened(editor, chains) for name, editor in editors.items()}


def _opened(editor: Any, chains: Sequence[FrozenChain]) -> Any:
    if not is_path(editor):
        if not hasattr(editor, "edit") and not _is_latent(editor):
            raise ValueError(f"Cannot evaluate a {type(editor).__name__}: it needs a method edit(source, instruction).")
        return editor
    if chains and Path(editor).is_dir() and not holds_model(Path(editor)):
        if not [chain for chain in chains if contestants.step_files(Path(editor), chain)]:
            raise ValueError(
                f"Cannot evaluate {editor}: it has no config.json, nor predictions like {chains[0].chain_id}/1.npy."
            )
        return Path(editor)
    return ShapeEditor.from_pretrained(editor, device=str(this_process().device))


def judge_for(entrants: Mapping[str, Any], chosen: Autoencoder | PathLike | None) -> Autoencoder:
    own = (editor.autoencoder for editor in entrants.values() if _is_latent(editor))
    found: Any = chosen or next(own, DEFAULT_AUTOENCODER)
    judge = load_autoencoder(found).to(this_process().device) if is_path(found) else found
    for name, editor in entrants.items():
        if not (isinstance(editor, Path) or hasattr(editor, "edit") or _moves_in(editor, judge)):
            raise ValueError(f"Cannot evaluate {name} with another autoencoder than its own: it has no edit method.")
    return judge.eval()


def _is_latent(editor: Any) -> bool:
    return hasattr(editor, "move") and hasattr(editor, "autoencoder")  # A path can move too.


def _moves_in(editor: Any, judge: Autoencoder) -> bool:
    return _is_latent(editor) and editor.autoencoder.fingerprint == judge.fingerprint


def _measure(
    entrants: Mapping[str, Any], judge: Autoencoder, chains: Sequence[FrozenChain], batch: list[int], diagnostics: bool
) -> list[Measured]:
    truths = [Truth(chains[index], judge) for index in batch]
    scripts = {"": [truth.chain.instructions for truth in truths]}
    if diagnostics:
        scripts |= {
            "another chain's words": [frozen_chains()[index - 1].instructions for index in batch],
            "seen wording": [truth.chain.seen for truth in truths],
            "unseen wording": [truth.chain.unseen for truth in truths],
        }
    measured = []
    for name in (*entrants, *contestants.CONTROLS):
        if name in contestants.CONTROLS:
            predictions = {"": list(map(contestants.CONTROLS[name], truths))}
        elif isinstance(entrants[name], Path):
            predictions = contestants.read(entrants[name], truths)
        elif _moves_in(entrants[name], judge):
            predictions = contestants.moved(entrants[name], truths, scripts, oracles=diagnostics)
        else:
            rewords = getattr(entrants[name], "dataset_wording", False)  # Then its network meets only one wording.
            kept = {title: script for title, script in scripts.items() if not (rewords and title.endswith("wording"))}
            predictions = contestants.edited(entrants[name], truths, kept)
        measured += [
            Measured(name, condition, index, truth.errors(prediction), prediction.refusals)
            for condition, found in predictions.items()
            for index, truth, prediction in zip(batch, truths, found, strict=True)
        ]
    return measured


def _rows(measured: list[Measured], entrants: Mapping[str, Any]) -> list[Row]:
    by_row, rows = defaultdict[tuple[str, str], list[Measured]](list), []
    for found in sorted(measured, key=lambda found: found.chain):
        by_row[found.editor, found.condition].append(found)
    for (name, condition), chains in by_row.items():
        scores = [chain_scores(chain.errors) for chain in chains]
        rows.append(
            Row(
                name,
                condition,
                control=name not in entrants,
                knows_generator=isinstance(entrants.get(name), ProgramShapeEditor),
                scores={score: [chain[score] for chain in scores] for score in scores[0]},
                refusals=[chain.refusals for chain in chains],
                curves={
                    metric: np.mean([chain.errors[metric] for chain in chains], axis=0).round(3).tolist()
                    for metric in ("cd_real", "l2")
                },
            )
        )
    return rows
