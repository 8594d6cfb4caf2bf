"""`shapewalk-program`: fit the program, change its parameters, and carry the change over to the user's own mesh."""

from collections.abc import Iterable
from dataclasses import replace

from shapewalk_hf.editing.editor import ShapeEditor, steps_of
from shapewalk_hf.editing.program_result import ProgramResult, starting_point
from shapewalk_hf.editing.reading import ClauseReader
from shapewalk_hf.editing.result import Step
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.language.phrasebook import checked_instruction
from shapewalk_hf.models import Reader
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.transfer.rig import Rig
from shapewalk_hf.understanding.following import Follower
from shapewalk_hf.understanding.telling import summary
from shapewalk_hf.understanding.turning import Scale


class ProgramShapeEditor(ShapeEditor):
    def __init__(self, model: Reader) -> None:
        self.model, self.reader = model, ClauseReader(model)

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
    ) -> ProgramResult:
        start = starting_point(source, category=category, up=up, front=front, units=units)
        rig, shape = start.rig, start.shape
        follower = Follower(self.reader, Scale(rig.fit.true_size, rig.extents), rig.fit.shape)

        def follow(instruction: str) -> str:
            nonlocal shape
            edited = follower.follow(self.reader.tidied(checked_instruction(instruction), shape.program), shape)
            understood = _told(rig, shape, edited)
            if not rig.differs(shape, edited):
                raise ValueError(
                    f"Cannot follow {instruction!r}: the fit has that part ({understood}), "
                    "but the mesh has nothing there. Correct the fit, or edit another part."
                )
            shape = edited
            return understood

        steps = steps_of(instructions, follow, strict)
        return replace(start, shape=shape, steps=steps)

    def set(self, source: Source, /, **params: Value) -> ProgramResult:
        """Give parameters new values on the source, without words. For `fit`'s options, pass a fit."""
        start = starting_point(source)
        shape = start.shape.replace(**params)
        if problems := shape.problems():
            raise ValueError(f"Cannot set {', '.join(params)} like that: {problems[0]}.")
        step = Step(
            ", ".join(f"{name}={value}" for name, value in params.items()),
            _told(start.rig, start.shape, shape),
        )
        return replace(start, shape=shape, steps=(step,))


def _told(rig: Rig, before: Shape, after: Shape) -> str:
    rebuilt = " and ".join(sorted(rig.rebuilt(after) - rig.rebuilt(before)))
    return summary(before, after, rig.fit.true_size) + f" ({rebuilt} rebuilt: too few vertices to bend)" * bool(rebuilt)
