"""First guesses as candidates, and the scale that they imply."""

import numpy as np

from shapewalk_hf.fitting.refinement import Candidate, Refiner
from shapewalk_hf.geometry.arrays import Floats, diagonal, floor_centre
from shapewalk_hf.programs.parameters import Amount, Length
from shapewalk_hf.programs.program import Guess, Program


def first_guesses(program: Program, points: Floats) -> list[Guess]:
    """For an upright cloud of about unit size. A little noise gives even a flat one a width, height and depth."""
    points = points + 2e-4 * np.random.default_rng(0).random(points.shape)
    return program.guesses(points) if program.guesses else [guess_like(program, program.defaults, points)]


def guess_like(program: Program, vector: Floats, points: Floats) -> Guess:
    """A vector's shape, scaled and moved to fill the bounding box of an upright cloud."""
    vertices = program.build(vector).vertices
    scale = diagonal(points) / diagonal(vertices)
    values = {
        name: float(value) * scale if isinstance(parameter, Length) else value
        for parameter, (name, value) in zip(program.parameters, program.named(vector).items(), strict=True)
    }
    x, _, z = floor_centre(points) - scale * floor_centre(vertices)
    return Guess(values, z, x)


def metres_per_unit(program: Program, guess: Guess, declared: float | None) -> tuple[float, bool]:
    """The scale to fit at, and whether it is the declared one."""
    columns = [program.index(name) for name in program.size_parameters]
    measured = np.array([float(guess.values[name]) for name in program.size_parameters]).clip(1e-3)
    low, high, _ = program.limits[:, columns] / measured
    typical = float(np.exp(np.log(program.defaults[columns] / measured).mean()))
    smallest, largest = program.plausible_sizes
    if declared and smallest < declared / typical < largest and low.max() <= declared <= high.min():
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
    return refiner.evaluate(
        np.where(np.isfinite(vector), vector, program.defaults), scale * np.array([guess.x, 0, guess.z])
    )
