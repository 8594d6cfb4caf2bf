"""The search over discrete choices, and out of the local minima of continuous ones."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter

import numpy as np

from shapewalk_hf.fitting.refinement import Candidate, Refiner, cheapest
from shapewalk_hf.geometry.arrays import Bools, Floats
from shapewalk_hf.programs.parameters import Count
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.sampling import styled_vector

COARSE_TO_FINE = (5, 4, 3, 2.2, 1.7, 1.3, 1, 1)
GLANCE = (4, 2.5, 1.5)
POLISH = (2, 1.5, 1.2, 1)
DRAWS = 4
SWEEP = 6
GLANCES = 12
BUDGET = 1100  # Candidates evaluated, after which no further pass starts.
FINALISTS = 3

by_cost = attrgetter("cost")


class Search:
    """Deterministic: the same target always gives the same fit."""

    def __init__(self, refiner: Refiner) -> None:
        self.refiner, self.program = refiner, refiner.program
        self.rng, self.examples = np.random.default_rng(0), _examples(self.program)
        parameters = self.program.parameters
        self.everything = np.ones(len(parameters), dtype=bool)
        self.groups = np.array([parameter.group for parameter in parameters])
        self.rivals: list[Candidate] = []

    def run(self, starts: Sequence[Candidate]) -> Candidate:
        """The best valid candidate that can be reached from some first guesses."""
        self.rivals = [self.settle(start) for start in starts]
        best = cheapest(self.rivals)
        if not best.valid:  # The default is valid, and no step leads from a valid shape to one that is not.
            best = cheapest(
                [self.improve(best), self.settle(self.refiner.evaluate(self.program.defaults, best.offset))]
            )
        costs = [best.cost]
        while self.refiner.evaluations < BUDGET and (len(costs) < 3 or costs[-1] < costs[-3] - 0.001):
            best = self.improve(best)
            costs.append(best.cost)
        return self.simplify(self.settle(best, POLISH))

    def settle(self, start: Candidate, reaches: Sequence[float] = COARSE_TO_FINE) -> Candidate:
        return self.refiner.refine(start, self.everything, reaches, slide=True)

    def improve(self, best: Candidate) -> Candidate:
        """One pass over the parts. Many moves get a glance, and the more promising ones a closer look."""
        for part in self.program.parts:
            moves = [
                cheapest(self.refiner.evaluate(vector, best.offset) for vector in move)
                for move in self._moves(best, part)
            ]
            trials = [
                self.refiner.refine(trial, self._near(trial, best) & part, GLANCE)
                for trial in sorted(moves, key=by_cost)[:GLANCES]
            ]
            finalists = [self.refiner.refine(trial, part, POLISH) for trial in sorted(trials, key=by_cost)[:FINALISTS]]
            winner = self._merge(best, sorted(finalists, key=by_cost), part)
            self.rivals += finalists  # A near miss is tried again on the next pass, from where it has got to.
            if winner is not best:
                best = self.settle(winner, POLISH)
        return best

    def _near(self, trial: Candidate, best: Candidate) -> Bools:
        """The parameters in the groups that a move touched."""
        program = self.program
        born = program.existing(trial.vector) & ~program.existing(best.vector)
        changed = (trial.vector != best.vector) & program.existing(trial.vector)
        return np.isin(self.groups, self.groups[changed | born])

    def _merge(self, best: Candidate, finalists: list[Candidate], part: Bools) -> Candidate:
        """The best trial, with the switches of any other that also helps."""
        better = [trial for trial in finalists if trial.cost < best.cost]
        winner = better[0] if better else best
        for trial in better[1:]:
            switched = (trial.vector != best.vector) & (trial.vector != winner.vector) & ~self.program.continuous
            if switched.any():
                born = self.program.existing(trial.vector) & ~self.program.existing(best.vector)
                taken = np.isin(self.groups, self.groups[switched | born])
                mixed = self.refiner.evaluate(np.where(taken, trial.vector, winner.vector), winner.offset)
                winner = cheapest([winner, self.refiner.refine(mixed, part, POLISH[1:])])
        return winner

    def _moves(self, best: Candidate, part: Bools) -> Iterator[list[Floats]]:
        """Each move is a few ways to make one change."""
        program, vector = self.program, best.vector
        exists = program.existing(vector)
        for index in np.flatnonzero(part & exists & ~program.continuous).tolist():
            others = [
                _with(vector, index, number) for number in program.parameters[index].grid if number != vector[index]
            ]
            if isinstance(program.parameters[index], Count):
                others = [other for other in others if abs(other[index] - vector[index]) < 3]
            yield from (self._settings(other, program.existing(other) & ~exists) for other in others)
        amounts = np.flatnonzero(part & exists & program.continuous)
        kinds = part & ~program.continuous
        rivals = {
            rival.vector[kinds].tobytes(): rival.vector for rival in sorted(self.rivals, key=by_cost, reverse=True)
        }
        yield from (
            [np.where(part, rival, vector)] for kind, rival in rivals.items() if kind != vector[kinds].tobytes()
        )
        for _ in range(3 * bool(len(amounts))):
            yield [self._jumped(vector, index) for index in self.rng.choice(amounts, DRAWS)]
        if len(amounts) and not part[program.index(program.size_parameters[0])]:
            # As some style would build this part, once in the place and size that it has now.
            placing = (self.groups == self.groups[amounts[0]]) & exists & program.continuous
            for kept in (placing, placing, ~part):
                yield [np.where(part & ~kept, example, vector) for example in self.rng.choice(self.examples, DRAWS)]

    def _settings(self, vector: Floats, born: Bools) -> list[Floats]:
        """Ways to set the parameters that a switch brings. The first is swept: it usually places the part."""
        amounts = np.flatnonzero(born & self.program.continuous)
        if not len(amounts):
            return [vector]
        alike = self.examples[(self.examples[:, born] != self.program.defaults[born]).any(axis=1)]
        settings = [
            vector,
            *(np.where(born, example, vector) for example in self.rng.choice(alike, 2 * bool(len(alike)))),
        ]
        low, high, _ = self.program.limits[:, amounts[0]]
        places = low + (high - low) * (np.arange(SWEEP) + self.rng.random()) / SWEEP
        return settings + [_with(vector, amounts[0], place) for place in places]

    def _jumped(self, vector: Floats, index: int) -> Floats:
        low, high, _ = self.program.limits[:, index]
        return _with(
            vector, index, vector[index] + (self.rng.uniform(low, high) - vector[index]) * self.rng.uniform(0.4, 1)
        )

    def simplify(self, best: Candidate) -> Candidate:
        """Puts back to its default whatever makes no difference."""
        program, limit = self.program, best.cost + 0.004
        for index in np.flatnonzero(program.continuous & (best.vector != program.defaults)):
            trial = self.refiner.evaluate(_with(best.vector, index, program.defaults[index]), best.offset)
            if trial.cost < min(best.cost + 0.0008, limit):
                best = trial
        return best


def _with(vector: Floats, index: int | np.integer, number: float) -> Floats:
    vector = vector.copy()
    vector[index] = number
    return vector


@cache
def _examples(program: Program) -> Floats:
    """A few vectors in each of the program's styles."""
    rng = np.random.default_rng(0)
    return np.array([styled_vector(program, style, rng) for _, style in program.styles.values() for _ in range(12)])
