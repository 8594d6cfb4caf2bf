"""The interface of every editor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from shapewalk_hf.editing.result import EditResult, Step
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.models import LatentEditorModel, Reader
from shapewalk_hf.models.base import ShapeWalkModel, model_type, quietly
from shapewalk_hf.storage import PathLike


class ShapeEditor(ABC):
    """Edits a shape from words."""

    model: ShapeWalkModel

    @staticmethod
    def from_pretrained(name: PathLike, *, device: str = "cpu", **options: Any) -> "ShapeEditor":
        """Open a bundled editor by name, a folder that training wrote, or a Hub id.

        `options` go to transformers: `revision`, `token`, `cache_dir` and so on.
        """
        from shapewalk_hf.editing.latent import LatentShapeEditor
        from shapewalk_hf.editing.program import ProgramShapeEditor

        with quietly():
            if model_type(name, **options) == Reader.config_class.model_type:
                return ProgramShapeEditor(Reader.from_pretrained(name, **options).to(device))
            return LatentShapeEditor(LatentEditorModel.from_pretrained(name, **options).to(device))

    def save_pretrained(self, folder: PathLike) -> None:
        self.model.save_pretrained(folder)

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


def listed(instructions: str | Iterable[str]) -> list[str]:
    return (
        list(instructions)
        if isinstance(instructions, Iterable) and not isinstance(instructions, str)
        else [instructions]
    )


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
