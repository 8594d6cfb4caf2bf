"""Chains of random edits from random shapes, which cover the parameters evenly."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shapewalk_hf.data.splits import SPLITS, split_of_vector
from shapewalk_hf.data.walk import Walk
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.language.edits import Change, Edit
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.programs.validity import valid_assembly

ATTEMPTS = 2000
CHOICES_PER_EDIT = 60
VALUES_PER_CHOICE = 12  # So that a parameter is not edited less often for having many invalid values.
CALIBRATION_SHAPES = 500


@dataclass(frozen=True)
class RandomChains:
    """Draws chains of `length` shapes for one split. No shape can stand in another split's chains."""

    program: Program
    split: str
    length: int
    parameters_per_edit: int
    min_intensity: int

    def draw(self, rng: np.random.Generator) -> list[Floats]:
        failures = 0
        for _ in range(ATTEMPTS):
            start = _start(self.program, rng)
            if split_of_vector(start) == self.split and valid_assembly(self.program, start):
                walk = Walk(self.program, start)
                if all(self._extend(walk, rng) for _ in range(self.length - 1)):
                    return walk.vectors
                if (failures := failures + 1) > 20:
                    break
        raise ValueError(
            f"Found no valid chain with parameters_per_edit={self.parameters_per_edit} and "
            f"min_intensity={self.min_intensity}. Lower one of them."
        )

    def _extend(self, walk: Walk, rng: np.random.Generator) -> bool:
        odds = _edit_odds(self.program) * self.program.existing(walk.vectors[-1])
        if np.count_nonzero(odds) < self.parameters_per_edit:
            return False
        single = self.parameters_per_edit == 1  # Then a draw with replacement is the same, and quicker.
        for _ in range(CHOICES_PER_EDIT):
            indices = rng.choice(len(odds), self.parameters_per_edit, replace=single, p=odds / odds.sum()).tolist()
            if self._edit(walk, indices, rng):
                return True
        return False

    def _edit(self, walk: Walk, indices: list[int], rng: np.random.Generator) -> bool:
        program, current = self.program, walk.vectors[-1]
        numbers = [_numbers_by_intensity(program, index, current[index], self.min_intensity) for index in indices]
        tried = {vector.tobytes() for vector in walk.vectors}
        has_children = not _parents(program).isdisjoint(indices)
        for _ in range(VALUES_PER_CHOICE * all(numbers)):
            goal = styled_vector(program, {}, rng) if has_children else current.copy()  # Children are sampled.
            for index, by_intensity in zip(indices, numbers, strict=True):
                options = by_intensity[rng.integers(len(by_intensity))]
                goal[index] = options[rng.integers(len(options))]
            vector = program.toward(current, indices, goal)
            if vector.tobytes() not in tried and split_of_vector(vector) == self.split:
                tried.add(vector.tobytes())
                if (
                    len(Edit.between(program, current, vector).changes) == len(indices)
                    and walk.step(indices, goal, whole=True) == "taken"
                ):
                    return True
        return False


@cache
def _parents(program: Program) -> set[int]:
    return {parent for condition in program.conditions for parent, _ in condition}


@cache
def _numbers_by_intensity(program: Program, index: int, number: float, least: int) -> list[list[float]]:
    parameter, found = program.parameters[index], dict[int, list[float]]()
    for other in parameter.grid:
        if other != number and (intensity := Change(parameter, number, other).intensity) >= least:
            found.setdefault(intensity, []).append(other)
    return list(found.values())


def _start(program: Program, rng: np.random.Generator) -> Floats:
    """A shape in some style, with the parents of one parameter set so that it exists. Rare ones are favoured."""
    style = dict(random_style(program, rng))
    wanted = [int(rng.choice(len(program.names), p=_rarity(program)))]
    while wanted:
        for parent, allowed in program.conditions[wanted.pop()]:
            style[program.names[parent]] = [program.parameters[parent].value(number) for number in sorted(allowed)]
            wanted.append(parent)
    return styled_vector(program, style, rng)


@cache
def _rarity(program: Program) -> Floats:
    rng = np.random.default_rng(0)
    exists = [
        program.existing(styled_vector(program, random_style(program, rng), rng)) for _ in range(CALIBRATION_SHAPES)
    ]
    odds = (np.mean(exists, axis=0) + 0.03) ** -2
    return np.asarray(odds / odds.sum())


@cache
def _edit_odds(program: Program) -> Floats:
    """Odds under which, over many shapes, each parameter is edited about as often as any other."""
    rng = np.random.default_rng(0)
    exists = np.array([program.existing(_start(program, rng)) for _ in range(CALIBRATION_SHAPES)])
    # With few values to choose from, it is likely that none gives a shape of this split.
    options = np.array([min(len(parameter.grid) - 1, 6) for parameter in program.parameters])
    odds = np.ones(len(options))
    for _ in range(30):
        shares = (exists * odds / (exists @ odds)[:, None]).mean(axis=0)
        odds = (odds / (shares * len(odds) + 1e-3)).clip(0.02, 50)
    return np.asarray(odds / (1 - (1 - 1 / len(SPLITS)) ** options))
