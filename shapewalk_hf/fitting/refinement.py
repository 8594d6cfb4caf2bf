"""Damped Gauss-Newton on the continuous parameters, with the discrete ones fixed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapewalk_hf.fitting.matching import REACH, Match, Target
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.vectors import point_at
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import problems, valid_assembly

NUDGE = 0.3  # The finite difference, in grid steps.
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
                motions = self._motions(seen[-1], columns, slide)
            seen.append(self._step(seen[-1], columns, motions, reach))
        best, closest = cheapest(seen), min(seen, key=lambda candidate: candidate.misfit)
        if best.valid and closest.misfit < best.misfit - 0.004:
            nearest_valid = self.evaluate(self._salvage(best.vector, closest.vector, columns), closest.offset)
            best = cheapest([best, nearest_valid])
        return best

    def _motions(self, candidate: Candidate, columns: Ints, slide: bool) -> Floats:
        """(V, 3, C): how each vertex moves for one grid step of each parameter."""
        program, vertices = self.program, candidate.assembly.vertices
        _, high, steps = program.limits
        values = program.values(candidate.vector)
        motions = np.empty((len(columns) + 2 * slide, *vertices.shape), np.float32)
        for row, column in enumerate(columns.tolist()):
            name, value = program.names[column], float(candidate.vector[column])
            nudge = NUDGE if value + NUDGE * steps[column] <= high[column] else -NUDGE
            setattr(values, name, value + nudge * float(steps[column]))
            motions[row] = (program.assemble(values).vertices - vertices) / nudge
            setattr(values, name, value)
        if slide:
            motions[-2:] = SLIDE_STEP * SLIDES[:, None]
        return np.ascontiguousarray(motions.transpose(1, 2, 0))

    def _step(self, candidate: Candidate, columns: Ints, motions: Floats, reach: float) -> Candidate:
        match, scale = candidate.match, reach * REACH * self.target.diagonal
        weights = 1 / (1 + match.squared / (reach * REACH) ** 2) / scale / np.sqrt(len(match.squared))
        corners = candidate.assembly.faces[match.places.faces]
        jacobian, gaps = _rows(motions, corners, match.places.weights, match.directions, match.gaps, weights)
        hessian, gradient = (jacobian.T @ jacobian).astype(np.float64), (jacobian.T @ gaps).astype(np.float64)

        low, high, steps = self.program.limits[:, columns]
        values, count = candidate.vector[columns], len(columns)
        gradient[:count] += PULL_TO_DEFAULT / reach**2 * (self.program.defaults[columns] - values) / steps
        hessian += np.diag(DAMPING * hessian.diagonal() + 20 * PULL_TO_DEFAULT / reach**2)
        free = np.ones(len(gradient), dtype=bool)
        free[:count] = ~(((values <= low) & (gradient[:count] < 0)) | ((values >= high) & (gradient[:count] > 0)))
        move = np.zeros(len(gradient))
        move[free] = OVERSHOOT * np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        move = move.clip(-LONGEST_STEP, LONGEST_STEP)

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
def _rows(
    motions: Floats, corners: Ints, shares: Floats, directions: Floats, gaps: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The weighted Jacobian and residuals: a row for each pair's normal, and for each real gap along the surface."""
    jacobian = np.zeros((2 * len(corners), motions.shape[2]), np.float32)
    residuals, row = np.empty(2 * len(corners), np.float32), 0
    for index in range(len(corners)):
        for kind in range(2 if gaps[1, index] > 0 else 1):
            for corner in range(3):
                share = shares[index, corner - 1] if corner else 1 - shares[index, 0] - shares[index, 1]
                vertex = corners[index, corner]
                x, y, z = point_at(directions[kind], index)
                a, b, c = (
                    np.float32(x * share * weights[index]),
                    np.float32(y * share * weights[index]),
                    np.float32(z * share * weights[index]),
                )
                for column in range(motions.shape[2]):
                    jacobian[row, column] += (
                        a * motions[vertex, 0, column] + b * motions[vertex, 1, column] + c * motions[vertex, 2, column]
                    )
            residuals[row] = gaps[kind, index] * weights[index]
            row += 1
    return jacobian[:row], residuals[:row]
