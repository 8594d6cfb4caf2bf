"""Clauses that need no model: the dataset's own wordings, and a parameter set by name."""

import re
from functools import cache

from shapewalk_hf.language.clauses import words
from shapewalk_hf.language.intensity import is_size
from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.language.templates import ADVERB, INTENSITIES
from shapewalk_hf.programs.parameters import Amount, Angle, Choice, Count, Length, Parameter
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding import quantities
from shapewalk_hf.understanding.meanings import Dial, Feature
from shapewalk_hf.understanding.quantities import ANGLE, LENGTH, NUMBER, Quantity
from shapewalk_hf.understanding.requests import Assign, Recount, Request, Turn

_SETTING = re.compile(r"set (?:the )?(.+) to -?[\d.]+(?: \w+)?")


def literal_request(clause: str, shape: Shape) -> Request | None:
    """`None` leaves the clause to the reader, which also knows what else its words can mean on this shape."""
    program, quantity = shape.program, quantities.quantity_in(clause)
    if (setting := _SETTING.fullmatch(clause)) and (named := _by_noun(program).get(tuple(words(setting[1])))):
        assert quantity is not None
        if _suits(named, quantity):
            return Turn(Dial(named.name), 0, quantity)
    book, adverbs = phrasebook(program), ADVERB.findall(clause)
    entry = book.entry(clause)
    if entry is None and quantity:
        entry = book.entry(quantities.without_quantity(clause))
        # Of the whole object, an exact amount means its outer size.
        if entry is None or program.category in clause or not _suits(entry.change.parameter, quantity):
            return None
    if entry is None or entry.change.parameter.name not in shape.existing_params:
        return None
    change = entry.change
    if isinstance(change.parameter, Count):
        feature = Feature({}, count=change.parameter.name)
        if re.search(r"\b(more|fewer|add)\b", clause):
            return Recount(feature, 1 if change.after > change.before else -1, quantity)
        return Recount(feature, 0, Quantity(NUMBER, change.after))
    if isinstance(change.parameter, Amount):
        intensity = INTENSITIES[adverbs[0]] if adverbs else None
        return Turn(
            Dial(change.parameter.name),
            1 if change.after > change.before else -1,
            quantity,
            intensity,
            rests=not adverbs and float(shape.params[change.parameter.name]) > 0,
        )
    if (
        isinstance(change.parameter, Choice)
        and change.direction == "add"
        and shape.params[change.parameter.name] != "none"
    ):
        return None  # "Add armrests" does not ask for other ones.
    return Assign({change.parameter.name: change.values[1]})


def _suits(parameter: Parameter, quantity: Quantity) -> bool:
    unit = LENGTH if isinstance(parameter, Length) else ANGLE if isinstance(parameter, Angle) else NUMBER
    relative = quantity.kind not in (LENGTH, ANGLE, NUMBER)
    return isinstance(parameter, Amount) and (quantity.kind == unit or (relative and is_size(parameter)))


@cache
def _by_noun(program: Program) -> dict[tuple[str, ...], Amount]:
    amounts = [parameter for parameter in program.parameters if isinstance(parameter, Amount)]
    return {tuple(words(noun)): amount for amount in amounts for noun in (amount.name, noun_of(amount))}


def noun_of(parameter: Parameter) -> str:
    if isinstance(parameter, Amount):
        return parameter.words.noun.partition("|")[0]
    return parameter.many if isinstance(parameter, Count) else parameter.name.removeprefix("has_").replace("_", " ")
