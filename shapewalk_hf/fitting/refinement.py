"""Damped Gauss-Newton on the continuous parameters, with the discrete ones fixed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shapewalk_hf.fitting.matching import REACH, Match, Target
from shapewalk_hf.fitting.motions import Motions, motions_of
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.vectors import Vector, corners_of, dot
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import problems, valid_assembly

LONGEST_STEP = 5.0  # In grid steps.
OVERSHOOT = 1.4  # Nearest points lag behind a moving surface, so plain steps fall short.
DAMPING = 0.01
PULL_TO_DEFAULT = 2e-5  # Settles what the surface leaves open.
PARAMETER_PRICE = 0.0003  # What each parameter must earn, so that parts are not added to fit noise.
INVALID_PRICE = 0.5
SLIDES = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])  # Shapes stay on the floor.
SLIDE_STEP = 0.02


@dataclass(frozen=True)
class Candidate:
    """A vector, where its origin lies in the target, and how well it does there."""

    program: Program
    vector: Floats
    offset: Floats
    assembly: Assembly
    match: Match
    misfit: float

    @cached_property
    def valid(self) -> bool:
        return next(problems(self.program, self.vector, self.assembly), None) is None

    @property
    def cost(self) -> float:
        return self.misfit + INVALID_PRICE * (not self.valid)


def cheapest(candidates: Iterable[Candidate]) -> Candidate:
    """The candidate of least cost, checking as few as possible for validity."""
    ranked = sorted(candidates, key=lambda candidate: candidate.misfit)
    return next((candidate for candidate in ranked if candidate.valid), ranked[0])


class Refiner:
    def __init__(self, program: Program, target: Target) -> None:
        self.program, self.target, self.evaluations = program, target, 0

    def evaluate(self, vector: Floats, offset: Floats) -> Candidate:
        program = self.program
        self.evaluations += 1
        vector = program.canonical(vector.clip(*program.limits[:2]))
        assembly = program.assemble(values := program.values(vector))
        match = self.target.match(assembly.vertices + offset, assembly.faces)
        low, high, _ = program.limits
        oddness = (np.abs(vector - program.defaults) / (high - low))[program.continuous].sum()
        price = PARAMETER_PRICE * (program.existing(vector).sum() + 0.3 * len(assembly.names) + 3 * oddness)
        return Candidate(program, vector, offset, assembly, match, match.cost + price + program.doubt(values))

    def refine(self, start: Candidate, free: Bools, reaches: Sequence[float], *, slide: bool = False) -> Candidate:
        """One step for each of `reaches`: how far, in units of `REACH`, a point still pulls.

        Only `free` parameters change, and the offset if `slide`. Returns the best that was seen.
        """
        columns = np.flatnonzero(free & self.program.continuous & self.program.existing(start.vector))
        if not len(columns):
            return start
        seen = [start]
        for index, reach in enumerate(reaches):
            if index % 4 == 0:  # Vertices are nearly linear in the parameters.
                motions = motions_of(self.program, seen[-1].vector, columns, SLIDE_STEP * SLIDES[: 2 * slide])
            seen.append(self._step(seen[-1], columns, motions, reach))
        best, closest = cheapest(seen), min(seen, key=lambda candidate: candidate.misfit)
        if best.valid and closest.misfit < best.misfit - 0.004:
            nearest_valid = self.evaluate(self._salvage(best.vector, closest.vector, columns), closest.offset)
            best = cheapest([best, nearest_valid])
        return best

    def _step(self, candidate: Candidate, columns: Ints, motions: Motions, reach: float) -> Candidate:
        match, scale = candidate.match, reach * REACH * self.target.diagonal
        weights = 1 / (1 + match.squared / (reach * REACH) ** 2) / scale / np.sqrt(len(match.squared))
        jacobian, gaps = _rows(*motions, candidate.assembly.faces, *match.places, match.directions, match.gaps, weights)
        program = self.program
        hessian, gradient, free = _damped(
            jacobian.T @ jacobian,
            jacobian.T @ gaps,
            columns,
            candidate.vector,
            program.defaults,
            program.limits,
            float(reach),
        )
        move = np.zeros(len(free))
        move[free] = (OVERSHOOT * np.linalg.solve(hessian, gradient)).clip(-LONGEST_STEP, LONGEST_STEP)

        count, steps = len(columns), program.limits[2, columns]
        vector = candidate.vector.copy()
        vector[columns] += move[:count] * steps
        return self.evaluate(vector, candidate.offset + SLIDE_STEP * move[count:] @ SLIDES[: len(move) - count])

    def _salvage(self, valid: Floats, wanted: Floats, columns: Ints) -> Floats:
        """Takes over as many of the wanted values as leave the shape valid."""
        trial = valid.copy()
        trial[columns] = wanted[columns]
        if valid_assembly(self.program, trial):
            return trial
        if len(columns) > 1:
            for half in np.array_split(columns, 2):
                valid = self._salvage(valid, wanted, half)
        return valid


@kernel
def _damped(
    hessian: Floats, gradient: Floats, columns: Ints, vector: Floats, defaults: Floats, limits: Floats, reach: float
) -> tuple[Floats, Floats, Bools]:
    """The equations of a step, for those unknowns that are not pushed against a limit, and which they are."""
    pushes, free = gradient.astype(np.float64), np.ones(len(gradient), np.bool_)
    for slot, column in enumerate(columns):
        value, low, high = vector[column], limits[0, column], limits[1, column]
        pushes[slot] += PULL_TO_DEFAULT / reach**2 * (defaults[column] - value) / limits[2, column]
        free[slot] = not ((value <= low and pushes[slot] < 0) or (value >= high and pushes[slot] > 0))
    kept = np.flatnonzero(free)
    matrix = np.empty((len(kept), len(kept)))
    for row in range(len(kept)):
        for column in range(len(kept)):
            matrix[row, column] = hessian[kept[row], kept[column]]
        matrix[row, row] += DAMPING * matrix[row, row] + 20 * PULL_TO_DEFAULT / reach**2
    return matrix, pushes[kept], free


@kernel
def _rows(
    motions: Floats,
    moving: Bools,
    faces: Ints,
    chosen: Ints,
    shares: Floats,
    directions: Floats,
    gaps: Floats,
    weights: Floats,
) -> tuple[Floats, Floats]:
    """The weighted Jacobian and residuals: a row for each pair's normal, and for each real gap along the surface."""
    jacobian = np.zeros((2 * len(chosen), motions.shape[2]), np.float32)
    residuals, row = np.empty(2 * len(chosen), np.float32), 0
    for index in range(len(chosen)):
        a, b, c = corners_of(faces, chosen[index])
        second, third, weight = shares[index, 0], shares[index, 1], weights[index]
        for kind in range(2 if gaps[1, index] > 0 else 1):
            if moving[a] | moving[b] | moving[c]:
                direction = directions[kind, index, 0], directions[kind, index, 1], directions[kind, index, 2]
                on_a = _pull(direction, 1 - second - third, weight)
                on_b, on_c = _pull(direction, second, weight), _pull(direction, third, weight)
                for column in range(motions.shape[2]):
                    jacobian[row, column] = (
                        dot(on_a, (motions[a, 0, column], motions[a, 1, column], motions[a, 2, column]))
                        + dot(on_b, (motions[b, 0, column], motions[b, 1, column], motions[b, 2, column]))
                        + dot(on_c, (motions[c, 0, column], motions[c, 1, column], motions[c, 2, column]))
                    )
            residuals[row] = gaps[kind, index] * weight
            row += 1
    return jacobian[:row], residuals[:row]


@kernel
def _pull(direction: Vector, share: float, weight: float) -> tuple[Any, Any, Any]:
    """On one corner of a face, in the single precision of the motions."""
    x, y, z = direction
    return np.float32(x * share * weight), np.float32(y * share * weight), np.float32(z * share * weight)
