"""The kinds of thing that can be evaluated, and how each is taken along a chain."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.documents.formats import READ_SUFFIXES
from shapewalk_hf.editing.editor import ShapeEditor
from shapewalk_hf.evaluation.chains import CATEGORY, EDITS, FrozenChain
from shapewalk_hf.evaluation.scoring import POINTS, Prediction, Truth, chain_points
from shapewalk_hf.fitting.sources import surface_from
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.neighbours import as_cloud
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.vecset.modeling import EmptyShapeError
from shapewalk_hf.storage import PathLike, check_new_folder, writing

Scripts = Mapping[str, Sequence[Sequence[str]]]
"""By the name of a condition, the instructions of each chain."""
Predictions = dict[str, list[Prediction]]


class Mover(Protocol):
    """An editor that stays in an autoencoder's latent space."""

    autoencoder: Autoencoder

    def move(self, latents: Tensor, instructions: Sequence[str]) -> Tensor: ...


def _as_predicted(edit: Tensor, true: Tensor) -> Tensor:
    return edit


def _resized(edit: Tensor, like: Tensor) -> Tensor:
    return torch.nn.functional.normalize(edit) * like.norm(dim=1, keepdim=True)


ORACLES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "oracle magnitude": _resized,
    "oracle direction": lambda edit, true: _resized(true, edit),
}


@torch.no_grad()
def moved(mover: Mover, truths: Sequence[Truth], scripts: Scripts, oracles: bool) -> Predictions:
    """An oracle gives the length or the direction of the true step between latents."""
    true_steps = torch.stack([truth.real.latents for truth in truths], dim=1).diff(dim=0)  # (edits, B, D)
    runs: dict[str, Any] = {name: (script, _as_predicted) for name, script in scripts.items()}
    runs |= {name: (scripts[""], correct) for name, correct in ORACLES.items() if oracles}
    predictions = {}
    for name, (script, correct) in runs.items():
        path = [torch.stack([truth.source_latent for truth in truths])]
        for instructions, true_step in zip(zip(*script, strict=True), true_steps, strict=True):
            path.append(path[-1] + correct(mover.move(path[-1], instructions).cpu() - path[-1], true_step))
        latents = torch.stack(path, dim=1)
        if not latents.isfinite().all():
            raise ValueError("Cannot evaluate this editor: it gave latents that are NaN or infinite.")
        predictions[name] = [truth.decoded(found) for truth, found in zip(truths, latents, strict=True)]
    return predictions


class Session:
    """One source in the hands of an object with `edit`, which gets back what it last gave. A `ValueError` refuses."""

    def __init__(self, editor: Any, source: Floats, category: str = CATEGORY) -> None:
        self.editor, self.source, self.category = editor, source, category

    @cached_property
    def _start(self) -> Any:
        """Our editors are told what every other may assume: the category and the axes."""
        if not isinstance(self.editor, ShapeEditor):
            return self.source
        with suppress(ValueError):
            return self.editor.edit(self.source, [], category=self.category, up="+y", front="+z")
        return None

    def follow(self, instructions: Sequence[str]) -> tuple[list[Floats], int]:
        """The points at the start and after each instruction, and how many were refused."""
        if self._start is None:
            return [self.source] * (len(instructions) + 1), len(instructions)
        shape, refusals = self._start.copy() if self._start is self.source else self._start, 0
        clouds = [points_of(shape)]
        for instruction in instructions:
            try:
                edited = self.editor.edit(shape, instruction)
            except ValueError:
                edited, refusals = shape, refusals + 1
            try:
                clouds.append(points_of(edited))
                shape = edited
            except EmptyShapeError:
                clouds, refusals = [*clouds, clouds[-1]], refusals + 1
        return clouds, refusals


def points_of(result: Any) -> Floats:
    """Of an array, of anything with `.points`, or of any source. A copy: an editor may work in place."""
    points = getattr(result, "points", result)
    if isinstance(points, np.ndarray | Tensor):
        return as_cloud(torch.as_tensor(points).numpy(force=True), "the editor's result").copy()
    surface: Surface = surface_from(result)
    return surface.vertices if surface.faces is None else surface.points(POINTS, np.random.default_rng(0))


def edited(editor: Any, truths: Sequence[Truth], scripts: Scripts) -> Predictions:
    sessions = [Session(editor, truth.source) for truth in truths]
    return {
        name: [
            truth.predicted(*session.follow(texts))
            for truth, session, texts in zip(truths, sessions, script, strict=True)
        ]
        for name, script in scripts.items()
    }


def write_inputs(chains: Sequence[FrozenChain], folder: PathLike) -> None:
    """For each chain, a folder with the source's points and the instructions, one to a line."""
    check_new_folder(folder)
    with writing(Path(folder).resolve()) as scratch:
        for chain in chains:
            (place := scratch / str(chain.chain_id)).mkdir(parents=True)
            np.save(place / "source.npy", chain_points(chain).points[0])
            (place / "instructions.txt").write_text("\n".join(chain.instructions) + "\n", encoding="utf-8")


def step_files(folder: Path, chain: FrozenChain) -> dict[int, Path]:
    """`CHAIN/STEP.*` is the shape after that many edits, in any format that can be read."""
    found: dict[int, Path] = {}
    for path in sorted((folder / str(chain.chain_id)).glob("*.*")):
        if path.stem.isdecimal() and path.suffix.lower() in READ_SUFFIXES:
            if (other := found.setdefault(int(path.stem), path)) != path:
                raise ValueError(f"Cannot tell which of {other} and {path} is the prediction. Keep one.")
            if int(path.stem) > EDITS:
                raise ValueError(f"Cannot use {path}: a chain has {EDITS} edits, numbered from 1.")
    if 0 in found and EDITS not in found and len(found) == EDITS:
        raise ValueError(f"Cannot use {found[0].parent}: its files seem to count from 0. The first edit's is 1.")
    return found


def read(folder: Path, truths: Sequence[Truth]) -> Predictions:
    """A step with no file is a refusal."""
    predictions = []
    for truth in truths:
        files, clouds = step_files(folder, truth.chain), [truth.source]
        for step in range(EDITS + 1):
            clouds.append(points_of(files[step]) if step in files else clouds[-1])
        predictions.append(truth.predicted(clouds[1:], EDITS - len(files.keys() - {0})))
    return {"": predictions}


CONTROLS: dict[str, Callable[[Truth], Prediction]] = {
    "no edit": lambda truth: Prediction(
        list(truth.predicted([truth.source]).clouds) * (EDITS + 1), truth.source_latent.expand(EDITS + 1, -1)
    ),
    "autoencoder's own error": lambda truth: truth.reconstructed,
    "sampling floor": lambda truth: truth.predicted(list(chain_points(truth.chain, 2).points)),
}
