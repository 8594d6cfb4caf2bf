"""What an edit is, read from the two vectors that it joins."""

from dataclasses import dataclass

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.language.intensity import intensity_of
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Parameter, Value
from shapewalk_hf.programs.program import Program


@dataclass(frozen=True)
class Change:
    """One parameter going from one number to another."""

    parameter: Parameter
    before: float
    after: float

    @property
    def values(self) -> tuple[Value, Value]:
        return self.parameter.value(self.before), self.parameter.value(self.after)

    @property
    def direction(self) -> str:
        """increase, decrease, add, remove or replace."""
        if isinstance(self.parameter, Amount | Count):
            return "increase" if self.after > self.before else "decrease"
        if isinstance(self.parameter, Choice):
            old, new = self.values
            return "add" if old == "none" else "remove" if new == "none" else "replace"
        return "add" if self.after else "remove"

    @property
    def intensity(self) -> int:
        """From 1 to 9."""
        return intensity_of(self.parameter, self.before, self.after)


@dataclass(frozen=True)
class Edit:
    """`changes` are what an instruction asks for; `parameters` also names the children that come or go with them.

    `singles` are the plural phrases of which the shape has just one.
    """

    changes: tuple[Change, ...]
    parameters: tuple[str, ...]
    singles: tuple[str, ...] = ()

    @classmethod
    def between(cls, program: Program, before: Floats, after: Floats) -> Edit:
        changed = np.flatnonzero(before != after).tolist()
        lasting = program.existing(before) & program.existing(after)
        changes = (Change(program.parameters[i], float(before[i]), float(after[i])) for i in changed if lasting[i])
        singles = set(program.singles(program.values(before)))
        return cls(tuple(changes), tuple(program.names[index] for index in changed), tuple(sorted(singles)))

    def record(self) -> dict[str, object]:
        """As it stands in a dataset row."""
        directions = {change.direction for change in self.changes}
        return {
            "parameters": list(self.parameters),
            "parts": list(dict.fromkeys(change.parameter.part for change in self.changes)),
            "direction": directions.pop() if len(directions) == 1 else "mixed",
            "intensity": max(change.intensity for change in self.changes),
        }
