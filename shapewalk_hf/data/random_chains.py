"""Chains of random edits from random shapes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shapewalk_hf.data.splits import split_of_vector
from shapewalk_hf.data.walk import Walk
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.language.edits import Change, Edit
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.sampling import random_vector, styled_vector

ATTEMPTS = 40
TRIES_PER_EDIT = 400


@dataclass(frozen=True)
class RandomChains:
    """Draws chains of `length` shapes for one split. No shape can stand in another split's chains."""

    program: Program
    split: str
    length: int
    parameters_per_edit: int
    min_intensity: int

    def draw(self, rng: np.random.Generator) -> list[Floats]:
        for _ in range(ATTEMPTS):
            while split_of_vector(start := random_vector(self.program, rng)) != self.split:
                pass
            walk = Walk(self.program, start)
            if all(self._extend(walk, rng) for _ in range(self.length - 1)):
                return walk.vectors
        raise ValueError(
            f"Found no valid chain with parameters_per_edit={self.parameters_per_edit} and "
            f"min_intensity={self.min_intensity}. Lower one of them."
        )

    def _extend(self, walk: Walk, rng: np.random.Generator) -> bool:
        program, current = self.program, walk.vectors[-1]
        odds = _rarity(program) * program.existing(current)
        if np.count_nonzero(odds) < self.parameters_per_edit:
            return False
        for _ in range(TRIES_PER_EDIT):
            indices = rng.choice(len(odds), self.parameters_per_edit, replace=False, p=odds / odds.sum()).tolist()
            # Children that are switched on are sampled.
            goal = current.copy() if program.continuous[indices].all() else styled_vector(program, {}, rng)
            for index in indices:
                goal[index] = self._new_number(index, current[index], rng)
            vector = walk.toward(indices, goal)
            if split_of_vector(vector) != self.split or any((vector == seen).all() for seen in walk.vectors):
                continue
            if (
                len(Edit.between(program, current, vector).changes) == len(indices)
                and walk.step(indices, goal, whole=True) == "taken"
            ):
                return True
        return False

    def _new_number(self, index: int, number: float, rng: np.random.Generator) -> float:
        """Each intensity that the range allows is equally likely. With none, the number stays."""
        parameter, by_intensity = self.program.parameters[index], dict[int, list[float]]()
        for other in parameter.grid:
            if other != number and (intensity := Change(parameter, number, other).intensity) >= self.min_intensity:
                by_intensity.setdefault(intensity, []).append(other)
        options = list(by_intensity.values())[rng.integers(len(by_intensity))] if by_intensity else [number]
        return options[rng.integers(len(options))]


@cache
def _rarity(program: Program) -> Floats:
    """Odds that favour the parameters that few shapes have."""
    rng = np.random.default_rng(0)
    weights, styles = zip(*program.styles.values(), strict=True)
    shares = [
        np.mean([program.existing(styled_vector(program, style, rng)) for _ in range(20)], axis=0) for style in styles
    ]
    return np.asarray(1 / (np.average(shares, axis=0, weights=weights) + 0.02))
