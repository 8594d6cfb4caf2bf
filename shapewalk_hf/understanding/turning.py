"""Turning a dial: by a word of degree, or until a measure has exactly the amount asked for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from shapewalk_hf.geometry.arrays import Floats, diagonal
from shapewalk_hf.language.intensity import is_size, moved, notches, typical_notches
from shapewalk_hf.programs.parameters import Amount, Angle, Length
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding.literal import noun_of
from shapewalk_hf.understanding.meanings import Dial
from shapewalk_hf.understanding.quantities import ANGLE, FACTOR, LENGTH, NUMBER, SHARE, Quantity
from shapewalk_hf.understanding.refusal import Refusal
from shapewalk_hf.understanding.requests import Turn

PLAIN_NOTCHES = 3.0  # When no word says how much.
PLAIN_RATIO_NOTCHES = 4.5  # For an amount that is no length or angle.
LEAST_ROUNDING = 0.45  # A corner that is rounded less than this hardly changes the outline.
FURTHEST = 80.0
MOST_DISPROPORTION = 0.008  # In diagonals.


class Scale(NamedTuple):
    """Whether a shape's metres are real ones, and the width, height and depth of what it stands for."""

    true_size: bool = True
    extents: Callable[[Shape], Floats] = lambda shape: np.ptp(shape.assembly.vertices, axis=0)


class Knob:
    """A dial on one shape. Its position is in notches of its first amount, from where the shape has it."""

    def __init__(self, dial: Dial, shape: Shape, scale: Scale, leave: frozenset[str] = frozenset()) -> None:
        self.dial, self.shape, self.scale, self.vector = dial, shape, scale, shape.to_vector()
        program, existing = shape.program, shape.existing_params.keys() - leave
        self.members = [
            (program.index(name.lstrip("-")), -1 if name.startswith("-") else 1)
            for name in dial.names.split()
            if name.lstrip("-") in existing
        ][: 1 if dial.only_first else None]

    @property
    def first(self) -> Amount:
        parameter = self.shape.program.parameters[self.members[0][0]]
        assert isinstance(parameter, Amount)
        return parameter

    def at(self, position: float, rests: bool = False) -> Shape:
        return Shape(self.shape.program, self._unbounded(position, rests).clip(*self.shape.program.limits[:2]))

    def check_in_proportion(self, shape: Shape) -> None:
        """Refuses a shape in which an amount has met its limit while the others went on."""
        if not self.dial.in_proportion:
            return
        program, vector = shape.program, shape.to_vector()
        ratio = float(
            np.median([vector[index] / self.vector[index] for index, _ in self.members if self.vector[index]])
        )
        for index, _ in self.members:
            if abs(vector[index] - ratio * self.vector[index]) > MOST_DISPROPORTION * diagonal(shape.assembly.vertices):
                raise Refusal(f"the {noun_of(program.parameters[index])} would pass its limit. Ask for less")

    def _unbounded(self, position: float, rests: bool) -> Floats:
        program, vector = self.shape.program, self.vector.copy()
        ratio = moved(self.first, 1.0, position)
        for index, sign in self.members:
            old = vector[index]
            new = old * ratio if self.dial.in_proportion else moved(program.parameters[index], old, sign * position)
            vector[index] = 0.0 if rests and position < 0 and old * new <= 0 else round(new, 12)
        return vector

    def reading(self, shape: Shape) -> float:
        parts, _, axis = self.dial.measure.rpartition(".")
        if not parts:
            return float(shape.to_vector()[self.members[0][0]])
        if parts == "all":
            extents = self.scale.extents(shape)
        else:
            chosen = [name.startswith(parts) for name in shape.assembly.names]
            low, high = shape.assembly.boxes[chosen, 0].min(axis=0), shape.assembly.boxes[chosen, 1].max(axis=0)
            extents = high if axis == "top" else high - low
        return float(
            np.linalg.norm(extents) if axis == "size" else extents["xyz".index("y" if axis == "top" else axis)]
        )

    def reaching(self, goal: float) -> Shape:
        """The shape whose reading is `goal`."""
        first, (index, sign) = self.first, self.members[0]
        if not self.dial.measure:
            if not first.limits[0] - 1e-9 <= goal <= first.limits[1] + 1e-9:
                raise self._out_of_range(goal, *first.limits[:2])
            return self.at(sign * notches(first, self.vector[index], goal))
        readings = {0.0: self.reading(self.shape)}
        for _ in range(4):  # A measure is nearly linear in the amount, so a few secant steps usually do.
            last, position = list(readings)[-1], self._next_position(readings, goal)
            if position in readings:
                break
            readings[position] = self.reading(shape := self.at(position))
            if abs(readings[position] - goal) < 2e-5 * abs(goal):
                return shape
            if readings[position] == readings[last]:
                break
        low, high = sorted(self.reading(self.at(end)) for end in (-FURTHEST, FURTHEST))
        if not low <= goal <= high:
            raise self._out_of_range(goal, low, high)
        return self.at(brentq(lambda position: self.reading(self.at(position)) - goal, -FURTHEST, FURTHEST, xtol=1e-4))

    def _next_position(self, readings: dict[float, float], goal: float) -> float:
        if len(readings) == 1:
            return 1.0 if goal > readings[0.0] else -1.0
        (a, at_a), (b, at_b) = (
            (moved(self.first, 1.0, position), value) for position, value in list(readings.items())[-2:]
        )
        wanted = b + (goal - at_b) * (b - a) / (at_b - at_a)
        return float(
            np.clip(notches(self.first, 1.0, max(wanted, 1e-9) if is_size(self.first) else wanted), -FURTHEST, FURTHEST)
        )

    def _out_of_range(self, goal: float, low: float, high: float) -> Refusal:
        now, length = self.reading(self.shape), bool(self.dial.measure) or isinstance(self.first, Length)
        factor, unit = (
            ((100, " cm") if self.scale.true_size else (100 / (now or 1), "% of what it is"))
            if length
            else (1, f" {self.first.unit}".rstrip())
        )
        what = "that size" if self.dial.measure else f"the {noun_of(self.first)}"
        return Refusal(
            f"{what} would be {goal * factor:.4g}{unit}. It can be {low * factor:.3g} to {high * factor:.3g}{unit}"
        )


def turned(turn: Turn, knob: Knob, restraint: float = 1.0) -> Shape:
    """`restraint` is the share of a vague turn that is made."""
    if turn.quantity:
        knob.check_in_proportion(shape := knob.reaching(_goal(turn.quantity, turn.sign, knob)))
        return shape
    first = knob.first
    if turn.intensity is None:
        distance = PLAIN_NOTCHES if first.unit else PLAIN_RATIO_NOTCHES
    else:
        distance = typical_notches(turn.intensity)
    if first.name.endswith("roundness"):
        distance = max(distance * (1 if turn.intensity else 2), notches(first, 0, LEAST_ROUNDING))
    return knob.at(turn.sign * distance * restraint, turn.rests)


def _goal(quantity: Quantity, sign: int, knob: Knob) -> float:
    first, now, value = knob.first, knob.reading(knob.shape), quantity.value
    unit = LENGTH if knob.dial.measure or isinstance(first, Length) else ANGLE if isinstance(first, Angle) else NUMBER
    sign *= 1 if knob.dial.measure else knob.members[0][1]
    if quantity.kind == FACTOR:
        return now * (1 / value if sign < 0 and value > 1 else value)
    if quantity.kind == SHARE:
        return now * (1 + sign * value if sign else value)
    if quantity.kind != unit:
        ways = {
            LENGTH: "as a length, such as '5 cm', or in per cent",
            ANGLE: "in degrees",
            NUMBER: "in words, such as 'a little'",
        }
        raise Refusal(f"say how much the {noun_of(first)} changes {ways[unit]}")
    if unit == LENGTH and not knob.scale.true_size:
        raise Refusal(
            "the source's unit is unknown, or gives an implausible size. "
            "Give units, such as units='cm' (--units cm), or ask in per cent"
        )
    value *= quantity.sign or 1 if quantity.absolute or not sign else 1
    if quantity.absolute and sign * (value - now) < 0:
        factor, name = (100, "cm") if unit == LENGTH else (1, first.unit)
        raise Refusal(f"it is {now * factor:.3g} {name} now, so that goes the other way. Use 'set ... to'")
    if sign and quantity.sign == -1 == -sign and not quantity.absolute:
        raise Refusal("its amount is negative. Say which way in words")
    return value if quantity.absolute or not sign else now + sign * value
