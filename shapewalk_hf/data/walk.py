"""A chain as it grows: only valid, visible steps are taken."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import looks_different, valid_assembly


class Walk:
    def __init__(self, program: Program, start: Floats) -> None:
        self.program, self.vectors, self.assembly = program, [start], program.build(start)

    def toward(self, indices: Sequence[int], goal: Floats) -> Floats:
        """The last vector with the goal's values for some parameters, and for the children that they switch on."""
        vector = self.vectors[-1].copy()
        vector[indices] = goal[indices]
        return self.program.canonical(np.where(self.program.existing(self.vectors[-1]), vector, goal))

    def step(
        self, indices: Sequence[int], goal: Floats, whole: bool = False
    ) -> Literal["taken", "invalid", "invisible"]:
        """Move `toward` the goal. Changes that do not show are left out or, with `whole`, stop the step."""
        vector = self.toward(indices, goal)
        assembly = valid_assembly(self.program, vector)
        if assembly is None:
            return "invalid"
        if not looks_different(self.assembly, assembly):
            return "invisible"
        # An instruction names every change, so each must show on its own.
        for index in indices if len(indices) > 1 else ():
            if self.program.continuous[index] and vector[index] != self.vectors[-1][index]:
                without = vector.copy()
                without[index] = self.vectors[-1][index]
                if not looks_different(self.program.build(without), assembly):
                    return "invisible" if whole else self.step([other for other in indices if other != index], goal)
        self.vectors.append(vector)
        self.assembly = assembly
        return "taken"
