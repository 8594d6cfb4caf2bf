"""Saying what differs between two shapes."""

import re

import numpy as np

from shapewalk_hf.language.edits import Change
from shapewalk_hf.language.intensity import is_size
from shapewalk_hf.language.templates import templates
from shapewalk_hf.programs.parameters import Amount, Count, Length
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding.literal import noun_of

MOST_TOLD = 8


def summary(before: Shape, after: Shape, true_size: bool = True) -> str:
    """Such as "leg thickness 3.5 -> 4.4 cm". Without a true size, lengths are told by their ratio."""
    program, old, new = before.program, before.to_vector(), after.to_vector()
    shown = (old != new) & program.existing(new)
    changes = [Change(program.parameters[index], old[index], new[index]) for index in np.flatnonzero(shown).tolist()]
    # Of a part that is new, a kind or a count is told as what it is, not as a change.
    told = [_told(change, true_size, change.parameter.name not in before.existing_params) for change in changes]
    told = [text for text in told if not re.search(r" (\S+) -> \1\b(?!\.)", text)] or told
    return ", ".join(told[:MOST_TOLD]) + f" and {len(told) - MOST_TOLD} more" * (len(told) > MOST_TOLD) or "no change"


def _told(change: Change, true_size: bool, is_new: bool) -> str:
    parameter, old, new = change.parameter, change.before, change.after
    if is_new and isinstance(parameter, Count):
        return f"{new:g} {parameter.one if new == 1 else parameter.many}"
    if not isinstance(parameter, Amount | Count):
        return templates(change)[0]
    if not isinstance(parameter, Length):
        return f"{noun_of(parameter)} {round(old, 2):g} -> {round(new, 2):g} {getattr(parameter, 'unit', '')}".strip()
    if true_size:
        return f"{noun_of(parameter)} {100 * old:.1f} -> {100 * new:.1f} cm"
    return f"{noun_of(parameter)} {f'{new / old - 1:+.0%}' if is_size(parameter) else 'up' if new > old else 'down'}"
