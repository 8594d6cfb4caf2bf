"""Random shapes that look like their kind."""

from functools import cache
from typing import NamedTuple

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats
from shapewalk_hf.programs.parameters import Amount, Parameter
from shapewalk_hf.programs.program import Program, Style
from shapewalk_hf.programs.validity import valid_assembly

PLAIN = 0.45  # How often an amount keeps its default: real designs have few ornaments at once.
ATTEMPTS = 1000


def random_vector(program: Program, rng: np.random.Generator) -> Floats:
    """A valid vector on the grid, in one of the program's styles."""
    style = random_style(program, rng)
    for _ in range(ATTEMPTS):
        vector = styled_vector(program, style, rng)
        if valid_assembly(program, vector):
            return vector
    raise ValueError(f"No valid {program.category} came of {ATTEMPTS} draws. Check the ranges of the program's styles.")


def random_style(program: Program, rng: np.random.Generator) -> Style:
    weights, styles = zip(*program.styles.values(), strict=True)
    return styles[rng.choice(len(styles), p=np.divide(weights, sum(weights)))]


def styled_vector(program: Program, style: Style, rng: np.random.Generator) -> Floats:
    """A vector on the grid, not yet checked."""
    places, plainness = rng.random((len(program.parameters), 2)).T
    numbers = np.where(plainness > PLAIN, _unstyled(program).at(places), program.defaults)
    for index, name in enumerate(program.names):
        if name in style:
            numbers[index] = _styled(program.parameters[index], style[name], float(places[index]))
    return program.snapped(numbers)


def _styled(parameter: Parameter, wanted: object, place: float) -> float:
    if isinstance(wanted, tuple):
        return float(wanted[0] + place * (wanted[1] - wanted[0]))
    return parameter.number(wanted[int(place * len(wanted))] if isinstance(wanted, list) else wanted)


class _Unstyled(NamedTuple):
    """What parameters are drawn from where a style is silent: an amount's usual range, or any option."""

    lows: Floats
    widths: Floats
    continuous: Bools

    def at(self, places: Floats) -> Floats:
        along = places * self.widths
        return self.lows + np.where(self.continuous, along, np.floor(along))


@cache
def _unstyled(program: Program) -> _Unstyled:
    lows, highs = np.array(
        [
            (parameter.usual or (parameter.default, parameter.default))
            if isinstance(parameter, Amount)
            else (parameter.grid[0], parameter.grid[-1] + 1)
            for parameter in program.parameters
        ]
    ).T
    return _Unstyled(lows, highs - lows, program.continuous)


def valid_on_grid(program: Program, vector: Floats) -> Floats:
    """A valid vector on the grid near a valid one that is not. Plain rounding can open a joint."""
    rng, steps = np.random.default_rng(0), program.limits[2] * program.continuous * (vector != program.defaults)
    for attempt in range(ATTEMPTS):
        snapped = program.snapped(vector + steps * rng.uniform(-1, 1, len(vector)) * np.sqrt(attempt / 100))
        if valid_assembly(program, snapped):
            return snapped
    raise ValueError(f"No valid {program.category} on the grid lies near this one.")
