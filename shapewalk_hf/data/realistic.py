"""Chains that walk from one real shape to another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist

from shapewalk_hf.data.anchors import Anchor
from shapewalk_hf.data.walk import Walk
from shapewalk_hf.geometry.arrays import Bools, Floats, diagonal
from shapewalk_hf.language.intensity import BOUNDS, moved, notches
from shapewalk_hf.programs.parameters import Length
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.validity import valid_assembly

LEVELS = 10
FEWEST_EDITS, MOST_EDITS = 5, 28
JUST_NOTICEABLE = 0.1  # A difference of one grid step that is less than this share of the value goes unseen.
LARGEST_STEP = 3  # Related parameters in one edit.
SINGLE_SHARE = 0.7  # Edits are merged to shorten a chain only while this share still changes one parameter.
DERIVED_SHARE = 0.75
JITTER = 0.1  # Of a derived anchor's amounts, relative to their values.
PRINCIPAL_NOTCHES = 3.4
PRINCIPAL_LENGTH = 0.05  # In diagonals. Any length that is this far from its default is principal too.
ATTEMPTS = 300


@dataclass(frozen=True)
class RealisticChain:
    vectors: list[Floats]
    level: int
    anchors: tuple[str, str]
    derived: tuple[bool, bool]


class RealisticChains:
    """Draws chains between the anchors of one split."""

    def __init__(self, program: Program, anchors: Sequence[Anchor], distance_range: tuple[float, float]) -> None:
        self.program, self.anchors = program, anchors
        self.vectors = np.array([anchor.shape.to_vector() for anchor in anchors])
        self.lengths = np.array([isinstance(parameter, Length) for parameter in program.parameters])
        self.size = diagonal(program.build(program.defaults).vertices)
        self.pairs = np.column_stack(np.triu_indices(len(anchors), 1))
        nearest, farthest = distance_range
        spread = (visual_distances(anchors) - nearest) / max(farthest - nearest, 1e-9)
        self.levels = np.clip(np.ceil(spread * LEVELS), 1, LEVELS).astype(int)
        # Between equal levels, which would repeat the few extreme pairs, and equal pairs, which would lose them.
        self.odds = np.cumsum(np.bincount(self.levels)[self.levels] ** -0.5)

    def draw(self, rng: np.random.Generator) -> RealisticChain:
        for _ in range(ATTEMPTS):
            pair = int(np.searchsorted(self.odds, rng.random() * self.odds[-1]))
            first, last = rng.permutation(self.pairs[pair])
            start, goal = (self._derive(self.vectors[index], rng) for index in (first, last))
            if vectors := self._walk(start, goal, rng):
                derived = (bool((start != self.vectors[first]).any()), bool((goal != self.vectors[last]).any()))
                return RealisticChain(
                    vectors, int(self.levels[pair]), (self.anchors[first].name, self.anchors[last].name), derived
                )
        names = ", ".join(anchor.name for anchor in self.anchors[:5])
        raise ValueError(
            f"No chain of {FEWEST_EDITS} or more valid edits joins the anchors {names}. Add more varied meshes."
        )

    def _derive(self, vector: Floats, rng: np.random.Generator) -> Floats:
        """Most often a valid relative of an anchor: jittered, and perhaps with a part of another in the split."""
        if rng.random() < DERIVED_SHARE:
            for _ in range(3):
                mixed = vector
                if self.program.exchangeable and rng.random() < 0.6:
                    part = self.program.exchangeable[rng.integers(len(self.program.exchangeable))]
                    mixed = np.where(part, self.vectors[rng.integers(len(self.vectors))], vector)
                varied = self.program.continuous & (mixed != self.program.defaults)
                mixed = self.program.snapped(mixed * np.exp(JITTER * rng.standard_normal(len(mixed)) * varied))
                if valid_assembly(self.program, mixed):
                    return mixed
        return vector

    def _walk(self, start: Floats, goal: Floats, rng: np.random.Generator) -> list[Floats] | None:
        program = self.program
        shared = program.existing(start) & program.existing(goal)
        gap = np.abs(goal - start)
        unseen = program.continuous & (gap < 1.5 * program.limits[2]) & (gap < JUST_NOTICEABLE * np.abs(start))
        later = self._principal(goal, program.existing(goal) & ~shared)
        differing = np.flatnonzero(shared & (gap > 0) & ~unseen | later).tolist()
        pending = self._plan(differing, int(rng.integers(12, MOST_EDITS + 1)), rng)
        if not FEWEST_EDITS <= len(pending) <= MOST_EDITS:
            return None

        walk, stuck = Walk(program, start), 0
        while pending:
            step = pending.pop(0)
            if (rest := self._advance(walk, step, goal, later)) is None:  # It may work once something else has changed.
                pending.append(step)
                stuck += 1
            else:
                pending, stuck = pending + [rest] * bool(rest), 0
            if pending and stuck == len(pending):
                pairs = (pair for pair in combinations(pending, 2) if walk.step(pair[0] + pair[1], goal) != "invalid")
                if stuck > 4 or (together := next(pairs, None)) is None:
                    return None
                pending, stuck = [step for step in pending if step not in together], 0
        return walk.vectors if FEWEST_EDITS < len(walk.vectors) <= MOST_EDITS + 1 else None

    def _principal(self, goal: Floats, born: Bools) -> Bools:
        """The amounts of new parts that get edits of their own."""
        program = self.program
        found = born & self.lengths & (np.abs(goal - program.defaults) > PRINCIPAL_LENGTH * self.size)
        for index in map(program.index, program.principal):
            found[index] |= (
                born[index]
                and abs(notches(program.parameters[index], program.defaults[index], goal[index])) > PRINCIPAL_NOTCHES
            )
        return found

    def _advance(self, walk: Walk, step: list[int], goal: Floats, later: Bools) -> list[int] | None:
        """Takes a step, halving any change that is larger than words can say. Gives what is left of it, or `None`."""
        program, last = self.program, walk.vectors[-1]
        exists, halved, nearer = program.existing(last), [], goal.copy()
        if not exists[step].all():
            return None
        for index in step:
            parameter = program.parameters[index]
            if program.continuous[index] and abs(distance := notches(parameter, last[index], goal[index])) > BOUNDS[-1]:
                halfway = moved(parameter, last[index], distance / math.ceil(abs(distance) / BOUNDS[-1]))
                nearer[index] = min(parameter.grid, key=lambda number: abs(number - halfway))
                halved.append(index)
        outcome = walk.step(step, np.where(later & ~exists, program.defaults, nearer))
        if outcome == "invalid" and not program.continuous[step[0]] and (later & ~exists).any():
            outcome = walk.step(step, nearer)
        return None if outcome == "invalid" else [index for index in halved if walk.vectors[-1][index] != last[index]]

    def _plan(self, differing: list[int], wanted: int, rng: np.random.Generator) -> list[list[int]]:
        """The parameters of each edit, in random order. Related amounts share one while there are too many."""
        related: dict[str, list[int]] = {}
        for index in rng.permutation(differing).tolist():
            name = self.program.parameters[index].group if self.program.continuous[index] else self.program.names[index]
            related.setdefault(name, []).append(index)
        merged: list[list[int]] = []
        singles = len(differing)
        while singles + len(merged) > wanted:
            largest = max(related.values(), key=lambda members: len(members) + rng.random())
            size = min(len(largest), LARGEST_STEP)
            too_few_singles = singles - size < SINGLE_SHARE * (singles - size + len(merged) + 1)
            if size < 2 or (too_few_singles and singles + len(merged) <= MOST_EDITS):
                break
            merged.append([largest.pop() for _ in range(size)])
            singles -= size
        steps = merged + [[index] for members in related.values() for index in members]
        return [steps[index] for index in rng.permutation(len(steps))]


def visual_distances(anchors: Sequence[Anchor]) -> Floats:
    """Between every pair, in the order of `numpy.triu_indices`."""
    return np.asarray(pdist([anchor.appearance for anchor in anchors]))
