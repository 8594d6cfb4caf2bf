"""Fits and chains change a few parameters at a time, so most sections of a shape are as they were."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from shapewalk_hf.geometry.solids import Solid
from shapewalk_hf.programs.parameters import Parameter
from shapewalk_hf.programs.program import Values


class Section:
    """Lists some of a shape's solids, anew only if a parameter that it `reads` differs from the last time."""

    def __init__(self, solids: Callable[[Values], list[Solid]], reads: Sequence[Parameter]) -> None:
        self.solids, self.reads = solids, [parameter.name for parameter in reads]
        self._read = itemgetter(*self.reads)
        self._last: tuple[object, list[Solid]] = None, []  # Replaced whole, so that threads can share it.

    def __call__(self, p: Values) -> list[Solid]:
        """Do not modify the result."""
        key, last = self._read(vars(p)), self._last
        if key != last[0]:
            last = self._last = key, self.solids(p)
        return last[1]
