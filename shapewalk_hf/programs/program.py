"""A shape program: a tree of parameters, and the function that lists their solids."""

import inspect
import marshal
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from shapewalk_hf.caching import code_fingerprint, fingerprint
from shapewalk_hf.errors import unknown
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.solids import Solid
from shapewalk_hf.programs.parameters import Amount, Choice, Parameter, Value

Values = SimpleNamespace
"""Parameter values as attributes."""

Style = Mapping[str, Value | tuple[float, float] | list[Value]]
"""A family of designs: for some parameters, a value, a (low, high) range or a list to pick from."""


class Guess(NamedTuple):
    """Rough values, with lengths in the units of the cloud measured, and where the program's origin lies in it."""

    values: dict[str, Value]
    z: float = 0.0
    x: float = 0.0


SETTLING = 0.004  # A tilted runner misses the floor by a little; the shape is moved by up to this.


@dataclass(frozen=True, eq=False)
class Program:
    """Everything that is particular to one category.

    Attributes:
        category: "chair".
        parameters: Parents before their children.
        solids: Lists the solids of a shape, in metres, +y up, facing +z, standing on y = 0.
        size_parameters: Lengths that stay near their defaults in real objects, and so give a scale.
        plausible_sizes: How many times that scale a real object can be.
        outline_tolerance: How far a fit's outline may be from a source's, in diagonals, before editing refuses it.
        styles: What random shapes are drawn from, by name, each with its weight.
        rules: Lists what is wrong with values that make sound geometry but no sensible object.
        apart: Pairs of part-name prefixes whose parts must not run into each other.
        guesses: Rough parameter values, measured on an upright (N, 3) cloud that stands on the origin.
            Without them, fitting starts from the default shape.
        synonyms: Other words for those in the parameters' vocabulary.
        principal: Amounts that change a part so much that "add it" would not describe the result. In a realistic
            chain the part arrives without them, and they follow as edits of their own.
        doubt: How much a fit must gain to use these values, where a plainer reading would often be the true one.
        rarity: What counts against the category, where another explains a source as well. It is given the source's
            width over its height and, if that is known, its width in metres.
        misleading: Names the parameters whose words would be untrue of a change between two sets of values.
            Chains leave those changes out.
        singles: Lists the plural phrases of the vocabulary of which a shape has just one.
    """

    category: str
    parameters: Sequence[Parameter]
    solids: Callable[[Values], list[Solid]]
    size_parameters: Sequence[str]
    plausible_sizes: tuple[float, float] = (0.58, 1.75)
    outline_tolerance: float = 0.25
    styles: Mapping[str, tuple[float, Style]] = field(default_factory=lambda: {"plain": (1, {})})
    guesses: Callable[[Floats], list[Guess]] | None = None
    rules: Callable[[Values], Iterable[str]] = lambda values: ()
    apart: Sequence[tuple[str, str]] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    principal: Sequence[str] = ()
    doubt: Callable[[Values], float] = lambda values: 0.0
    rarity: Callable[[Values, float, float | None], float] = lambda values, squatness, width: 0.0
    misleading: Callable[[Values, Values], Iterable[str]] = lambda before, after: ()
    singles: Callable[[Values], Iterable[str]] = lambda values: ()
    _existing: dict[bytes, Bools] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def defaults(self) -> Floats:
        return np.array([parameter.default_number for parameter in self.parameters])

    @cached_property
    def limits(self) -> Floats:
        """(3, P): lows, highs and steps."""
        return np.array([parameter.limits for parameter in self.parameters], dtype=np.float64).T.copy()

    @cached_property
    def continuous(self) -> Bools:
        return np.array([isinstance(parameter, Amount) for parameter in self.parameters])

    @cached_property
    def discrete(self) -> Ints:
        return np.flatnonzero(~self.continuous)

    @cached_property
    def labels(self) -> list[str]:
        """Of the parts."""
        return list(dict.fromkeys(parameter.part for parameter in self.parameters))

    @cached_property
    def parts(self) -> list[Bools]:
        """For each label, which parameters shape it."""
        return [np.array([parameter.part == label for parameter in self.parameters]) for label in self.labels]

    @cached_property
    def exchangeable(self) -> list[Bools]:
        """The parts that can be taken from another shape: all but the one that sets the size."""
        return [part for part in self.parts if not part[self.index(self.size_parameters[0])]]

    @cached_property
    def conditions(self) -> list[list[tuple[int, set[float]]]]:
        """For each parameter, its parents and the numbers that they must hold."""
        return [
            [
                (parent := self.index(name), {self.parameters[parent].number(value) for value in _several(allowed)})
                for name, allowed in parameter.when.items()
            ]
            for parameter in self.parameters
        ]

    @cached_property
    def _decoders(self) -> list[tuple[int, list[Value]]]:
        return [
            (index, [self.parameters[index].value(number) for number in range(int(self.limits[1, index]) + 1)])
            for index in self.discrete.tolist()
        ]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the code that makes this program's geometry, wherever that code lives."""
        source = Path(inspect.getfile(self.solids))
        code = source.read_bytes() if source.is_file() else marshal.dumps(self.solids.__code__)
        return fingerprint(self.parameters, self.styles, code, code_fingerprint("geometry", "programs"))

    def index(self, name: str) -> int:
        if name not in self.names:
            raise unknown(f"{self.category} parameter", name, self.names)
        return self.names.index(name)

    def existing(self, vector: Floats) -> Bools:
        """Which parameters exist, given their parents' values. Do not modify the result."""
        key = vector[self.discrete].tobytes()
        found = self._existing.get(key)
        if found is None:
            numbers, flags = vector.tolist(), [True] * len(vector)
            for index, condition in enumerate(self.conditions):
                for parent, allowed in condition:
                    if not flags[parent] or numbers[parent] not in allowed:
                        flags[index] = False
            if len(self._existing) > 4096:
                self._existing.clear()
            found = self._existing[key] = np.array(flags)
        return found

    def canonical(self, vector: Floats) -> Floats:
        """The vector with every parameter that does not exist at its default."""
        return np.where(self.existing(vector), vector, self.defaults) + 0.0  # Adding zero turns -0.0 into 0.0.

    def toward(self, vector: Floats, indices: Sequence[int], goal: Floats) -> Floats:
        """A vector with the goal's values for some parameters, and for the children that they switch on."""
        changed = vector.copy()
        changed[indices] = goal[indices]
        return self.canonical(np.where(self.existing(vector), changed, goal))

    def snapped(self, vector: Floats) -> Floats:
        """The nearest vector on the grid."""
        low, high, step = self.limits
        return self.canonical((low + step * ((vector.clip(low, high) - low) / step).round()).round(6))

    def checked(self, vector: Floats) -> Floats:
        """The canonical form of a caller's vector. Raises `ValueError` for a number that is not allowed."""
        if vector.shape != self.defaults.shape:
            raise ValueError(f"A {self.category} vector has {len(self.names)} numbers; got shape {vector.shape}.")
        low, high, _ = self.limits
        allowed = (vector >= low) & (vector <= high) & (self.continuous | (vector == vector.round()))
        if not allowed.all():
            index = int(allowed.argmin())
            kind = "a number" if self.continuous[index] else "a whole number"
            raise ValueError(
                f"Cannot set {self.names[index]} to {vector[index]:g}: "
                f"use {kind} from {low[index]:g} to {high[index]:g}."
            )
        return self.canonical(vector)

    def with_values(self, vector: Floats, values: Mapping[str, object]) -> Floats:
        """A copy with some parameters set by name, whether or not they exist."""
        vector = vector.copy()
        for name, value in values.items():
            index = self.index(name)
            vector[index] = self.parameters[index].number(value)
        return vector

    def named(self, vector: Floats) -> dict[str, Value]:
        return vars(self.values(vector))

    def assemble(self, values: Values) -> Assembly:
        assembly = Assembly.of(self.solids(values))
        settle(assembly.vertices)
        return assembly

    def values(self, vector: Floats) -> Values:
        numbers, values = vector.tolist(), Values()
        for index, decoded in self._decoders:
            numbers[index] = decoded[int(numbers[index])]
        vars(values).update(zip(self.names, numbers, strict=True))
        return values

    def build(self, vector: Floats) -> Assembly:
        return self.assemble(self.values(vector))

    def requirement(self, index: int) -> str:
        """The condition under which a parameter exists, in words."""
        return " and ".join(
            f"{name} is {' or '.join(map(str, _several(allowed)))}"
            for name, allowed in self.parameters[index].when.items()
        )

    def layout(self) -> dict[str, list[str]]:
        """The columns of a vector by name, each with its options if it is a choice."""
        return {
            parameter.name: list(parameter.options) if isinstance(parameter, Choice) else []
            for parameter in self.parameters
        }


@kernel
def settle(vertices: Floats) -> None:
    """Moves them, in place, onto a floor that they miss by a little."""
    lowest = SETTLING
    for index in range(len(vertices)):
        if vertices[index, 1] < lowest:
            lowest = vertices[index, 1]
    for index in range(len(vertices)):
        vertices[index, 1] -= max(lowest, -SETTLING)


def _several(allowed: Value | tuple[Value, ...]) -> tuple[Value, ...]:
    return allowed if isinstance(allowed, tuple) else (allowed,)
