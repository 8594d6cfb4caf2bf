"""Saying what differs between two shapes."""

from shapewalk_hf.language.edits import Change, Edit
from shapewalk_hf.language.intensity import is_size
from shapewalk_hf.language.templates import templates
from shapewalk_hf.programs.parameters import Amount, Count, Length
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding.literal import noun_of

MOST_TOLD = 8


def summary(before: Shape, after: Shape, true_size: bool = True) -> str:
    """Such as "leg thickness 3.5 -> 4.4 cm". Without a true size, lengths are told by their ratio."""
    changes = Edit.between(before.program, before.to_vector(), after.to_vector()).changes
    told = [_told(change, true_size) for change in changes]
    return ", ".join(told[:MOST_TOLD]) + f" and {len(told) - MOST_TOLD} more" * (len(told) > MOST_TOLD) or "no change"


def _told(change: Change, true_size: bool) -> str:
    parameter, old, new = change.parameter, change.before, change.after
    if not isinstance(parameter, Amount | Count):
        return templates(change)[0]
    if not isinstance(parameter, Length):
        return f"{noun_of(parameter)} {round(old, 2):g} -> {round(new, 2):g} {getattr(parameter, 'unit', '')}".strip()
    if true_size:
        return f"{noun_of(parameter)} {100 * old:.1f} -> {100 * new:.1f} cm"
    return f"{noun_of(parameter)} {f'{new / old - 1:+.0%}' if is_size(parameter) else 'up' if new > old else 'down'}"
