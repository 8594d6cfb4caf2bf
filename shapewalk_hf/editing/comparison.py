"""The instructions that lead from one shape to another."""

from itertools import pairwise

import numpy as np

from shapewalk_hf.editing.program_result import starting_point
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.language.edits import Change
from shapewalk_hf.language.instructions import sentence
from shapewalk_hf.language.intensity import notches
from shapewalk_hf.language.templates import templates
from shapewalk_hf.programs.parameters import Amount, Length
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import valid_assembly
from shapewalk_hf.transfer.rig import ExactRig
from shapewalk_hf.understanding.literal import noun_of

FIT_NOISE = 2.0  # Notches.


def instructions_between(start: Source, goal: Source, **options: str | None) -> list[str]:
    """Instructions with exact amounts that take the parameters of `start` to those of `goal`, through valid shapes.

    Each changes one parameter where it can; a new part arrives together with its dimensions. `options` go to `fit`.
    """
    first, last = (starting_point(source, **options) for source in (start, goal))
    if first.shape.category != last.shape.category:
        raise ValueError(f"No instructions lead from a {first.shape.category} to a {last.shape.category}.")
    program, path, wanted = first.shape.program, [first.shape.to_vector()], last.shape.to_vector()
    if not all(isinstance(end.rig, ExactRig) for end in (first, last)) and first.rig is not last.rig:
        wanted = _without_noise(program, path[0], wanted)
    while len(
        pending := np.flatnonzero(
            (np.abs(path[-1] - wanted) > 1e-9) & program.existing(path[-1]) & program.existing(wanted)
        )
    ):
        groups = [*pending[:, None], *(pending[:size] for size in range(2, len(pending) + 1))]
        steps = (program.toward(path[-1], group.tolist(), wanted) for group in groups)
        path.append(next((vector for vector in steps if valid_assembly(program, vector)), wanted))
    return [sentence(_clauses(program, before, after)) for before, after in pairwise(path)]


def _without_noise(program: Program, start: Floats, goal: Floats) -> Floats:
    """The goal without the small differences that two fits of one mesh would also have."""
    for index in np.flatnonzero(program.continuous & program.existing(start) & program.existing(goal)).tolist():
        if abs(notches(program.parameters[index], start[index], goal[index])) < FIT_NOISE:
            quieter = program.toward(goal, [index], start)
            goal = quieter if valid_assembly(program, quieter) else goal
    return goal


def _clauses(program: Program, before: Floats, after: Floats) -> list[str]:
    clauses = []
    for index in np.flatnonzero(program.existing(after) & (before != after)).tolist():
        change = Change(parameter := program.parameters[index], float(before[index]), float(after[index]))
        if isinstance(parameter, Amount):
            value, unit = (
                (100 * change.after, "cm") if isinstance(parameter, Length) else (change.after, parameter.unit)
            )
            clauses.append(
                f"set the {noun_of(parameter)} to {np.format_float_positional(value, 4, trim='-')} {unit}".strip()
            )
        else:
            clauses.append(templates(change)[0])
    return clauses
