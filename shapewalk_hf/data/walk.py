"""A chain as it grows: only valid steps are taken, and only changes that can be seen and truthfully told."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.programs.parameters import Length
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import looks_different, problems

LEAST_EFFECT = 0.25  # A length that moves the surface by less than this share of its change has met a stop.


def built(program: Program, vector: Floats) -> Assembly:
    """Shared and not to be changed: a chain's points are sampled just after its shapes were built and checked."""
    return _built(program, vector.tobytes())


@lru_cache(maxsize=256)
def _built(program: Program, vector: bytes) -> Assembly:
    return program.build(np.frombuffer(vector))


class Walk:
    def __init__(self, program: Program, start: Floats) -> None:
        self.program, self.vectors, self.assembly = program, [start], built(program, start)

    def step(self, indices: Sequence[int], goal: Floats, whole: bool = False) -> Literal["taken", "invalid", "untold"]:
        """Move toward the goal. Changes that cannot be told are left out or, with `whole`, stop the step."""
        program, last = self.program, self.vectors[-1]
        vector = program.toward(last, indices, goal)
        if any(problems(program, vector, assembly := built(program, vector))):
            return "invalid"
        if not looks_different(self.assembly, assembly):
            return "untold"
        misleading = set(program.misleading(program.values(last), program.values(vector)))
        for index in indices:
            if vector[index] != last[index] and (
                program.names[index] in misleading or not self._shows(index, vector, assembly, len(indices) > 1)
            ):
                rest = [other for other in indices if other != index]
                return "untold" if whole or not rest else self.step(rest, goal)
        self.vectors.append(vector)
        self.assembly = assembly
        return "taken"

    def _shows(self, index: int, vector: Floats, assembly: Assembly, with_others: bool) -> bool:
        """An instruction names every change, so each must show on its own."""
        program, old, without = self.program, self.vectors[-1][index], self.assembly
        if not program.continuous[index]:
            return True
        if with_others:
            without = built(program, np.where(np.arange(len(vector)) == index, old, vector))
            if not looks_different(without, assembly):
                return False
        least = LEAST_EFFECT * abs(vector[index] - old) * isinstance(program.parameters[index], Length)
        return not least or bool(np.abs(assembly.vertices - without.vertices).max() > least)
