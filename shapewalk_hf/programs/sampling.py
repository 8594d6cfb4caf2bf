"""Random shapes that look like their kind."""

from collections.abc import Mapping

import numpy as np

from shapewalk_hf.geometry.arrays import Floats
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
    draws = rng.random((len(program.parameters), 2)).tolist()
    numbers = [_draw(parameter, style, *draw) for parameter, draw in zip(program.parameters, draws, strict=True)]
    return program.snapped(np.array(numbers))


def _draw(parameter: Parameter, style: Mapping[str, object], place: float, plainness: float) -> float:
    wanted = style.get(parameter.name)
    if wanted is None:
        if isinstance(parameter, Amount):
            wanted = parameter.usual if plainness > PLAIN else None
        elif plainness > PLAIN:
            return parameter.grid[int(place * len(parameter.grid))]
    if wanted is None:
        return parameter.default_number
    if isinstance(wanted, tuple):
        return float(wanted[0] + place * (wanted[1] - wanted[0]))
    return parameter.number(wanted[int(place * len(wanted))] if isinstance(wanted, list) else wanted)


def valid_on_grid(program: Program, vector: Floats) -> Floats:
    """A valid vector on the grid near a valid one that is not. Plain rounding can open a joint."""
    rng, steps = np.random.default_rng(0), program.limits[2] * program.continuous * (vector != program.defaults)
    for attempt in range(ATTEMPTS):
        snapped = program.snapped(vector + steps * rng.uniform(-1, 1, len(vector)) * np.sqrt(attempt / 100))
        if valid_assembly(program, snapped):
            return snapped
    raise ValueError(f"No valid {program.category} on the grid lies near this one.")
