"""First guesses as candidates, and the scale that they imply."""

import numpy as np

from shapewalk_hf.fitting.refinement import Candidate, Refiner
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.programs.parameters import Amount, Length
from shapewalk_hf.programs.program import Guess, Program

PLAUSIBLE = (0.58, 1.75)  # How many times its typical size a real object can be.


def first_guesses(program: Program, points: Floats) -> list[Guess]:
    """For an upright cloud of about unit size. A little noise gives even a flat one a width, height and depth."""
    return program.guesses(points + 2e-4 * np.random.default_rng(0).random(points.shape))


def metres_per_unit(program: Program, guess: Guess, declared: float | None) -> tuple[float, bool]:
    """The scale to fit at, and whether it is the declared one."""
    columns = [program.index(name) for name in program.size_parameters]
    measured = np.array([float(guess.values[name]) for name in program.size_parameters]).clip(1e-3)
    low, high, _ = program.limits[:, columns] / measured
    typical = float(np.exp(np.log(program.defaults[columns] / measured).mean()))
    if declared and PLAUSIBLE[0] < declared / typical < PLAUSIBLE[1] and low.max() <= declared <= high.min():
        return declared, True
    return float(min(max(typical, 1.05 * low.max()), 0.95 * high.min())), False


def start_from(refiner: Refiner, guess: Guess, scale: float) -> Candidate:
    program = refiner.program
    vector: Floats = program.defaults.copy()
    for name, value in guess.values.items():
        parameter = program.parameters[index := program.index(name)]
        if isinstance(parameter, Amount):
            vector[index] = float(value) * (scale if isinstance(parameter, Length) else 1)
        else:
            vector[index] = parameter.number(value)
    return refiner.evaluate(np.where(np.isfinite(vector), vector, program.defaults), np.array([0, 0, guess.z * scale]))
