"""The interface of every editor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, Unpack

import torch

from shapewalk_hf.editing.loading import load_pretrained
from shapewalk_hf.editing.result import EditResult, Step
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.hub import PushOptions
from shapewalk_hf.limits import LONGEST_CHAIN
from shapewalk_hf.models import LatentEditorModel, Reader
from shapewalk_hf.storage import PathLike


class ShapeEditor(ABC):
    """Edits a shape from words. `model` is the transformers model or diffusers pipeline behind it."""

    model: Any

    @staticmethod
    def from_pretrained(name: PathLike, *, device: str | torch.device = "cpu", **options: Any) -> ShapeEditor:
        """Open a bundled editor by name, a folder that training wrote, or a Hub id.

        `options` are as in transformers: `dtype`, `revision`, `token`, `cache_dir`, `local_files_only`.
        """
        return ShapeEditor.from_model(load_pretrained(name, **options).to(device))

    @staticmethod
    def from_model(model: Any) -> ShapeEditor:
        """The editor round a model that is already loaded."""
        if isinstance(model, Reader):
            from shapewalk_hf.editing.program import ProgramShapeEditor

            return ProgramShapeEditor(model)
        if isinstance(model, LatentEditorModel):
            from shapewalk_hf.editing.latent import VectorShapeEditor

            return VectorShapeEditor(model)
        if not hasattr(model, "denoiser"):
            raise ValueError(f"Cannot edit with a {type(model).__name__}: it is no editor. Try 'shapewalk-program'.")
        from shapewalk_hf.editing.diffusion import DiffusionShapeEditor

        return DiffusionShapeEditor(model)

    def save_pretrained(self, folder: PathLike) -> None:
        self.model.save_pretrained(folder)

    def push_to_hub(self, repo_id: str, **options: Unpack[PushOptions]) -> str:
        """Upload it, and give the URL. A new repository is private unless `private=False`."""
        return str(self.model.push_to_hub(repo_id, **options))

    @abstractmethod
    def edit(
        self,
        source: Source,
        instructions: str | Iterable[str],
        strict: bool = True,
        *,
        category: str | None = None,
        up: str | None = None,
        front: str | None = None,
        units: str | None = None,
    ) -> EditResult:
        """Apply instructions in order. None at all gives the editor's reconstruction.

        Args:
            source: A `Shape`, a path, a `Trimesh`, a `Scene`, (N, 3) points, or the result of `fit` or `edit`.
            instructions: One, or several.
            strict: Raise `ValueError` for an instruction that cannot be followed. If false, it is
                skipped and recorded in the result's `steps`.
            category: As for `fit`, like `up`, `front` and `units`. What is `None` is worked out.
        """

    def edit_batch(
        self, sources: Sequence[Source], instructions: str | Sequence[str | Iterable[str]], **options: Any
    ) -> list[EditResult]:
        """`edit` for each source, with one instruction for all, or else an entry for each."""
        scripts = [instructions] * len(sources) if isinstance(instructions, str) else instructions
        if isinstance(sources, str) or len(scripts) != len(sources):
            raise ValueError("Give a list of sources, and one instruction or a list with an entry for each source.")
        return [self.edit(source, script, **options) for source, script in zip(sources, scripts, strict=True)]


def listed(instructions: str | Iterable[str]) -> list[str]:
    if isinstance(instructions, str) or not isinstance(instructions, Iterable):
        return [instructions]
    if len(found := list(islice(instructions, LONGEST_CHAIN + 1))) > LONGEST_CHAIN:
        raise ValueError(f"Cannot follow more than {LONGEST_CHAIN:,} instructions at once. Edit the result further.")
    return found


def steps_of(instructions: str | Iterable[str], follow: Callable[[str], str], strict: bool) -> tuple[Step, ...]:
    """`follow` says how it understood an instruction, or raises `ValueError`."""
    steps = []
    for instruction in listed(instructions):
        try:
            steps.append(Step(instruction, follow(instruction)))
        except ValueError as error:
            if strict:
                raise
            steps.append(Step(instruction, error=str(error)))
    return tuple(steps)
