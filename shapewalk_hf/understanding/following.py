"""Carries out an instruction on a shape. The result is valid and looks different, or it is an error that says why."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from shapewalk_hf.language.edits import Change
from shapewalk_hf.language.templates import templates
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.programs.validity import looks_different
from shapewalk_hf.understanding.clauses import Reader, clauses_of
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.interpretation import request_of
from shapewalk_hf.understanding.literal import noun_of
from shapewalk_hf.understanding.quantities import FACTOR, SHARE
from shapewalk_hf.understanding.refusal import AlreadySo, Refusal
from shapewalk_hf.understanding.repair import repaired
from shapewalk_hf.understanding.requests import Assign, Hold, Recount, Request, Toggle, Turn
from shapewalk_hf.understanding.turning import Knob, Scale, turned

RESTRAINTS = (1.0, 0.7, 0.45, 0.25)
HELD_WITHIN = 0.002


class Follower:
    """Follows instructions on the shapes of one history. Parts of `memory`, once removed, come back as they were."""

    def __init__(self, reader: Reader, scale: Scale, memory: Shape) -> None:
        self.reader, self.scale, self.memory = reader, scale, memory

    def follow(self, text: str, shape: Shape) -> Shape:
        """`text` is tidied."""
        requests = self._requests(text, shape)
        vague = any(isinstance(request, Turn) and not request.quantity for _, request in requests)
        tries = []
        with _about(text):
            for restraint in RESTRAINTS if vague else RESTRAINTS[:1]:
                tries.append(self._applied(requests, shape, restraint))
                if not tries[-1].problems():
                    break
            result = tries[-1] if not tries[-1].problems() else repaired(shape, tries[0])
            if np.allclose(result.to_vector(), shape.to_vector(), 0, 1e-9):
                raise Refusal("it would leave the shape as it is")
            if vague and not looks_different(shape.assembly, result.assembly):
                raise Refusal("the change would be too small to see, or hidden inside another part. Ask for more")
        return result

    def _requests(self, text: str, shape: Shape) -> list[tuple[str, Request]]:
        """Each is read on the shape that those before it leave, so "add arms and raise them" works."""
        requests: list[tuple[str, Request]] = []
        current, idle = shape, (text, Refusal(""))
        for clause in clauses_of(text, shape, self.reader):
            with _about(clause.text):
                try:
                    request = request_of(clause, current)
                    if request and requests and (merged := _merged(requests[-1][1], request, current)):
                        requests[-1] = clause.text, merged
                    elif request:
                        current = current if isinstance(request, Turn | Hold) else self._apply(request, current, 1.0)
                        requests.append((clause.text, request))
                except Refusal as refusal:
                    if not clause.optional and not isinstance(refusal, AlreadySo):
                        raise
                    idle = idle if str(idle[1]) else (clause.text, refusal)
        if all(isinstance(request, Hold) for _, request in requests):
            with _about(idle[0]):
                raise Refusal(
                    str(idle[1]) or "it asks for no change. Say what should be different, as in 'make it wider'"
                )
        return requests

    def _applied(self, requests: Sequence[tuple[str, Request]], start: Shape, restraint: float) -> Shape:
        shape, holds = start, [request.dial for _, request in requests if isinstance(request, Hold)]
        spared = frozenset(
            name.lstrip("-") for dial in holds if not dial.measure.startswith("all") for name in dial.names.split()
        )
        for text, request in sorted(requests, key=lambda pair: isinstance(pair[1], Hold)):
            with _about(text):
                if isinstance(request, Hold):
                    shape = self._held(request, start, shape) if request.measured else shape
                else:
                    shape = self._apply(request, shape, restraint, spared)
        return shape

    def _apply(
        self,
        request: Turn | Toggle | Recount | Assign,
        shape: Shape,
        restraint: float,
        spared: frozenset[str] = frozenset(),
    ) -> Shape:
        if isinstance(request, Assign):
            # Whatever cannot stand without a part goes with it.
            removals = (feature.off for feature in meanings_of(shape.category).features.values() if feature.off)
            values = next(
                (
                    off
                    for off in removals
                    if list(off.items())[:1] == list(request.values.items()) and False in request.values.values()
                ),
                request.values,
            )
            result = self._with(shape, values)
            if result == shape:
                raise AlreadySo(
                    f"this {shape.category} does not have that"
                    if {False, "none"} & {*request.values.values()}
                    else "it has that already"
                )
            return result
        if isinstance(request, Toggle):
            return self._toggled(request, shape)
        if isinstance(request, Recount):
            return self._recounted(request, shape)
        knob = Knob(request.dial, shape, self.scale)
        if not knob.members:
            if request.dial.adds and request.sign > 0 and not request.quantity:
                return self._toggled(Toggle(meanings_of(shape.category).features[request.dial.adds], True), shape)
            raise _missing(shape, request.dial.names.split()[0].lstrip("-"))
        if request.general and not (knob := Knob(request.dial, shape, self.scale, spared)).members:
            raise Refusal("that cannot be done without changing what is to stay")
        result = turned(request, knob, restraint)
        if request.matched and request.matched[0] in result.existing_params:
            follower, leader = request.matched
            vector, index = result.to_vector(), shape.program.index(follower)
            vector[index] = np.clip(result.params[leader], *shape.program.limits[:2, index])
            result = Shape(shape.program, vector)
        if result == shape:
            raise Refusal(f"the {noun_of(knob.first)} is {'there' if request.quantity else 'at its limit'} already")
        return result

    def _toggled(self, toggle: Toggle, shape: Shape) -> Shape:
        feature = toggle.feature
        name = next(iter(feature.on))
        # A pedestal or a trestle is braced in its own way.
        if name not in shape.existing_params and (stand_in := _stand_in(name, shape)):
            if toggle.on and shape.params[stand_in] not in (False, "none"):
                raise AlreadySo("it has that already")
            return self._apply(
                Assign({stand_in: toggle.on if stand_in != "stretchers" else "ends" if toggle.on else "none"}),
                shape,
                1.0,
            )
        there = name in shape.existing_params and (
            shape.params[name] != feature.off[name]
            if feature.any_kind and feature.off
            else shape.params[name] == feature.on[name]
        )
        if toggle.on:
            if there:
                raise AlreadySo("it has that already" + ". Ask for more, or for a number" * bool(feature.count))
            return self._with(shape, feature.on)
        if not there:
            raise AlreadySo(f"this {shape.category} does not have that")
        if feature.off is None:
            raise Refusal("it cannot do without that. Name another kind to take its place")
        return self._with(shape, feature.off)

    def _recounted(self, recount: Recount, shape: Shape) -> Shape:
        feature, sign, quantity = recount.feature, recount.sign, recount.quantity
        parameter = shape.program.parameters[shape.program.index(feature.count)]
        now = float(shape.existing_params.get(feature.count, 0))
        if not now and sign < 0:
            raise AlreadySo(f"this {shape.category} has no {noun_of(parameter)}")
        if quantity is None:
            wanted = now + sign if now or sign < 0 else parameter.limits[0] or 1
        elif quantity.kind in (FACTOR, SHARE):
            wanted = round(now * (quantity.value if quantity.kind == FACTOR else 1 + sign * quantity.value))
        else:
            wanted = quantity.value if quantity.absolute or not sign else now + sign * quantity.value
        if wanted == now:
            raise AlreadySo(f"it has {now:g} {noun_of(parameter)} already")
        if wanted == 0 and feature.off:
            return self._with(shape, feature.off)
        if wanted not in parameter.grid:
            low, high, _ = parameter.limits
            raise Refusal(f"that would make {wanted:g} {noun_of(parameter)}. It can have {low} to {high}")
        return self._with(shape, {**({} if now else feature.on), feature.count: int(wanted)})

    def _held(self, hold: Hold, start: Shape, shape: Shape) -> Shape:
        """Makes up for what the other requests did to a measure, with the amounts that they left alone."""
        before = Knob(hold.dial, start, self.scale)
        if not before.members or not Knob(hold.dial, shape, self.scale).members:
            return shape
        goal = before.reading(start)
        if abs(before.reading(shape) - goal) <= HELD_WITHIN * abs(goal):
            return shape
        changed = frozenset(name for name, value in shape.params.items() if value != start.params[name])
        if not (knob := Knob(hold.dial, shape, self.scale, changed)).members or not hold.dial.measure:
            raise Refusal("the rest of the instruction changes just that")
        return knob.reaching(goal)

    def _with(self, shape: Shape, values: Mapping[str, Value]) -> Shape:
        program = shape.program
        vector = program.with_values(shape.to_vector(), values)
        born = program.existing(vector) & ~program.existing(shape.to_vector()) & ~np.isin(program.names, list(values))
        if born.any():  # Switching a remembered part on may bring its own children in turn.
            absent = ~program.existing(shape.to_vector()) & ~np.isin(program.names, list(values))
            vector = np.where(absent, self.memory.to_vector(), vector)
        name = next(iter(values))
        if not program.existing(vector)[program.index(name)]:
            raise _missing(shape, name)
        return Shape(program, vector)


def _stand_in(name: str, shape: Shape) -> str | None:
    others = {"stretchers": ("has_beam", "has_foot_ring"), "has_foot_ring": ("stretchers",)}.get(name, ())
    return next((other for other in others if other in shape.existing_params), None)


def _missing(shape: Shape, name: str) -> Refusal:
    """Names the first step towards a parameter that does not exist."""
    program, vector = shape.program, shape.to_vector()
    index, exists = program.index(name), program.existing(vector)
    while not exists[index]:
        index, allowed = next(
            (parent, numbers)
            for parent, numbers in program.conditions[index]
            if not exists[parent] or vector[parent] not in numbers
        )
    step = templates(Change(program.parameters[index], vector[index], min(allowed)))[0]
    what = noun_of(program.parameters[program.index(name)])
    return Refusal(f"this {shape.category} has no {what} to change. Say {step!r} first")


def _merged(earlier: Request, later: Request, shape: Shape) -> Request | None:
    """One request for two that say the same: "the seat is too low, raise it 5 cm"."""
    if isinstance(earlier, Turn) and isinstance(later, Turn) and not (earlier.quantity and later.quantity):
        first, second = ({index for index, _ in Knob(turn.dial, shape, Scale()).members} for turn in (earlier, later))
        if first & second and earlier.sign * later.sign >= 0:
            kept = earlier if earlier.quantity else later
            return replace(kept, intensity=later.intensity or earlier.intensity)
    if (
        isinstance(earlier, Turn)
        and isinstance(later, Turn)
        and earlier.dial == later.dial
        and not earlier.sign | later.sign
    ):
        raise Refusal("it sets the same size as the clause before it. Say 'wide', 'deep' and 'high' for the three")
    if isinstance(earlier, Recount) and isinstance(later, Recount) and earlier.feature.count == later.feature.count:
        return later if earlier.quantity is None and earlier.sign * later.sign >= 0 else None
    return None


@contextmanager
def _about(text: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise ValueError(f"Cannot follow {text!r}: {refusal}.") from None
