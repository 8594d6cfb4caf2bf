"""`shapewalk-program`: fit the program, change its parameters, and carry the change over to the user's own mesh."""

from collections.abc import Iterable
from dataclasses import replace

from shapewalk_hf.editing.editor import ShapeEditor, listed, steps_of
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
from shapewalk_hf.understanding.glossary import category_named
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
        instructions = listed(instructions)
        start = starting_point(source, category_named(instructions), category=category, up=up, front=front, units=units)
        rig, shape = start.rig, start.shape
        follower = Follower(self.reader, Scale(rig.fit.true_size, rig.extents), rig.fit.shape)

        def follow(instruction: str) -> str:
            nonlocal shape
            edited = follower.follow(self.reader.tidied(checked_instruction(instruction), shape.program), shape)
            understood = _carried_over(rig, shape, edited, f"follow {instruction!r}")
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
        settings = ", ".join(f"{name}={value}" for name, value in params.items())
        step = Step(settings, _carried_over(start.rig, start.shape, shape, f"set {settings}"))
        return replace(start, shape=shape, steps=(step,))


def _carried_over(rig: Rig, before: Shape, after: Shape, action: str) -> str:
    """What changes, once it is sure that the mesh can follow."""
    told, advice = summary(before, after, rig.fit.true_size), "The fit is poor there: correct it, or edit another part."
    if not rig.differs(before, after):
        raise ValueError(f"Cannot {action}: the fit has that part ({told}), but the mesh has nothing there. {advice}")
    if rig.falls_apart(after):
        raise ValueError(f"Cannot {action}: that change ({told}) would leave a piece hanging in the air. {advice}")
    rebuilt = " and ".join(sorted(rig.rebuilt(after) - rig.rebuilt(before)))
    return told + f" ({rebuilt} rebuilt: too few vertices to bend)" * bool(rebuilt)
