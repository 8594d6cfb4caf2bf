"""How a parameter is declared: once, with its range, grid, condition, part and words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import numpy as np

from shapewalk_hf.errors import unknown

Value = float | int | bool | str
Condition = Mapping[str, Value | tuple[Value, ...]]
"""Holds when every named parameter exists and has the value, or one of the values, given."""


@dataclass(frozen=True)
class Words:
    """How people speak of an amount. `|` separates synonyms; the first is the plainest.

    Attributes:
        noun: "leg thickness", as in "increase the leg thickness".
        subject: "the legs", as in "make the legs thicker".
        more: "thicker".
        less: "thinner".
        up: Whole commands that raise the value: "thicken the legs".
        down: Whole commands that lower it.
        inverse: A noun that falls as the value rises: "leg slenderness".
    """

    noun: str
    subject: str = ""
    more: str = ""
    less: str = ""
    up: str = ""
    down: str = ""
    inverse: str = ""


@dataclass(frozen=True)
class Parameter:
    """In a vector every parameter is a number from `low` to `high`; chains keep to multiples of `step`.

    Attributes:
        part: The label of the parts that it shapes.
        group: Related parameters, which one edit may change together.
        when: The condition under which it exists. Otherwise it holds its default.
    """

    name: str
    part: str = field(default="", kw_only=True)
    group: str = field(default="", kw_only=True)
    when: Condition = field(default_factory=dict, kw_only=True)

    @property
    def limits(self) -> tuple[float, float, float]:
        """Low, high and step."""
        raise NotImplementedError

    @property
    def default_number(self) -> float:
        return self.number(self.default)  # type: ignore[attr-defined]

    def number(self, value: object) -> float:
        """A value as it stands in a vector. Raises `ValueError` if it is not allowed."""
        raise NotImplementedError

    def value(self, number: float) -> Value:
        raise NotImplementedError

    @cached_property
    def grid(self) -> list[float]:
        low, high, step = self.limits
        return [round(low + index * step, 6) + 0.0 for index in range(round((high - low) / step) + 1)]


@dataclass(frozen=True)
class Amount(Parameter):
    """A continuous parameter. `usual` is the range that random shapes draw from; without it they keep the default."""

    default: float
    span: tuple[float, float, float]
    words: Words
    usual: tuple[float, float] | None = None
    unit: str = ""

    @property
    def limits(self) -> tuple[float, float, float]:
        return self.span

    def number(self, value: object) -> float:
        low, high, _ = self.span
        if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
            raise ValueError(f"Cannot set {self.name} to {value!r}: use {low:g} to {high:g} {self.unit}".strip() + ".")
        return float(value)

    def value(self, number: float) -> float:
        return number


@dataclass(frozen=True)
class Length(Amount):
    unit: str = "m"


@dataclass(frozen=True)
class Angle(Amount):
    unit: str = "degrees"


@dataclass(frozen=True)
class Count(Parameter):
    """How many there are of something, named in the singular and the plural."""

    default: int
    span: tuple[int, int]
    one: str
    many: str

    @property
    def limits(self) -> tuple[float, float, float]:
        return *self.span, 1

    def number(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real) or float(value) not in self.grid:
            low, high = self.span
            raise ValueError(f"Cannot set {self.name} to {value!r}: use a whole number from {low} to {high}.")
        return float(value)

    def value(self, number: float) -> int:
        return int(number)


@dataclass(frozen=True)
class Switch(Parameter):
    """Something that is there or not. `on` and `off` are whole commands; `|` separates synonyms."""

    default: bool
    on: str
    off: str

    @classmethod
    def of(cls, name: str, default: bool, thing: str) -> Switch:
        """A switch that adds or removes a thing: "a cushion" or "casters"."""
        bare = thing.removeprefix("a ").removeprefix("an ")
        return cls(name, default, f"add {thing}|give it {thing}|put {thing} on it", removals(f"the {bare}"))

    @property
    def limits(self) -> tuple[float, float, float]:
        return 0, 1, 1

    def number(self, value: object) -> float:
        if not isinstance(value, Real | np.bool_) or value not in (0, 1):
            raise ValueError(f"Cannot set {self.name} to {value!r}: use True or False.")
        return float(value)

    def value(self, number: float) -> bool:
        return bool(number)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of several kinds. `options` maps each to its name in a sentence: "a pedestal base".

    An option called "none" maps to what is then missing: "the armrests".
    """

    default: str
    options: Mapping[str, str]

    @property
    def limits(self) -> tuple[float, float, float]:
        return 0, len(self.options) - 1, 1

    def number(self, value: object) -> float:
        if not isinstance(value, str) or value not in self.options:
            raise unknown(self.name, value, self.options)
        return float(list(self.options).index(value))

    def value(self, number: float) -> str:
        return list(self.options)[int(number)]


def removals(thing: str) -> str:
    return f"remove {thing}|take away {thing}|get rid of {thing}"


def group(title: str, part: str, *members: Parameter, when: Condition | None = None) -> list[Parameter]:
    """Related parameters of one part, which exist under one condition besides their own."""
    return [replace(member, group=title, part=part, when={**(when or {}), **member.when}) for member in members]


def under(condition: Condition, members: Sequence[Parameter]) -> list[Parameter]:
    """Whole groups, under one more condition."""
    return [replace(member, when={**condition, **member.when}) for member in members]
