"""From a clause's likeliest meanings to one request, or a refusal."""

import re
from collections import defaultdict
from dataclasses import replace

from shapewalk_hf.language.intensity import STRONGEST
from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding import quantities
from shapewalk_hf.understanding.clauses import Clause
from shapewalk_hf.understanding.frames import ASIDE, OTHER, UNSAID, Frame
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.literal import literal_request
from shapewalk_hf.understanding.meanings import Dial
from shapewalk_hf.understanding.quantities import LENGTH, NUMBER, Quantity
from shapewalk_hf.understanding.refusal import Refusal
from shapewalk_hf.understanding.requests import Assign, Hold, Recount, Request, Toggle, Turn
from shapewalk_hf.understanding.riders import check_riders

SURE = 0.6
SIGNS = {"more": 1, "less": -1, "set": 0, UNSAID: 0}
_OUTRIGHT = re.compile(
    r"(?<!more )(?<!less )(?<!too )(?<!as )\b(round|circular|oval|square|rectangular)\b(?! (off|out|the)\b)"
)
RESTING = {"curve", "arch", "lean", "taper", "splay"}  # Less of these means nearer to none.


def request_of(clause: Clause, shape: Shape) -> Request | None:
    """`None` for a wish that holds anyway. Readings that come to the same request add up."""
    if clause.amounts == clause.text and not clause.reworded and (request := literal_request(clause.text, shape)):
        return request
    chances, outcomes = defaultdict[object, float](float), dict[object, Request | Refusal | None]()
    for frame, chance in clause.readings:
        try:
            outcome: Request | Refusal | None = _request(frame, clause, shape)
        except Refusal as refusal:
            outcome = refusal
        key = _gist(outcome, shape)
        chances[key] += chance
        outcomes.setdefault(key, outcome)
    best = max(chances, key=chances.__getitem__)
    if isinstance(outcome := outcomes[best], Refusal):
        raise outcome
    if chances[best] < SURE and outcome is not None:
        raise Refusal(f"its meaning is unclear. Try {_examples(clause, shape)}")
    return outcome


def _gist(outcome: Request | Refusal | None, shape: Shape) -> object:
    """What outcomes that would do much the same have in common."""
    if isinstance(outcome, Turn):
        stated = outcome.quantity and outcome.quantity.absolute
        return next(
            (name for name in outcome.dial.names.split() if name.lstrip("-") in shape.existing_params), None
        ), stated or outcome.sign
    if isinstance(outcome, Toggle | Recount) and not shape.existing_params.get(outcome.feature.count):
        return repr(outcome.feature), outcome.on if isinstance(outcome, Toggle) else outcome.sign >= 0
    return repr(outcome)


def _request(frame: Frame, clause: Clause, shape: Shape) -> Request | None:
    meanings, (subject, attribute, direction) = meanings_of(shape.category), frame
    subject, quantity = "whole" if subject == UNSAID else subject, quantities.quantity_in(clause.amounts)
    if subject == "slats" and "rail_count" in shape.existing_params and frame[1:] != ("presence", "more"):
        subject = "rails"  # People call the rungs of a ladder back slats too.
    dial, name = meanings.dial(subject, attribute), subject.replace("_", " ")
    if (attribute, direction) == (UNSAID, UNSAID) and subject in meanings.features:
        frame = Frame(subject, attribute := "presence", direction := "more")
    if direction == "keep" or attribute == ASIDE:
        dials = [meanings.dial(subject, found) for found in meanings.attributes(subject)]
        everything = attribute in (UNSAID, "presence") and subject != "whole"
        return (
            Hold(dial)
            if dial
            else Hold(Dial(" ".join(found.names for found in dials if found)), False)
            if everything
            else None
        )
    check_riders(frame, clause.text, dial is not None)
    if attribute in (OTHER, UNSAID) or (attribute == "presence" and direction == UNSAID):
        raise Refusal(f"it is not a change of shape that can be made. Try {_examples(clause, shape)}")
    if subject == "whole" and attribute in ("presence", "count"):
        raise Refusal(f"it does not say which part to add or remove. Try {_examples(clause, shape)}")
    if subject not in meanings.subjects:
        parts = ", ".join(shape.program.labels)
        problem = (
            "it names no part that can be changed on its own"
            if subject == OTHER
            else f"a {shape.category} has no {name}"
        )
        raise Refusal(f"{problem}. The parts of a {shape.category} are: {parts}")
    sign = SIGNS[direction] or (quantity.sign if quantity else 0)
    if attribute in ("presence", "count") and (feature := meanings.features.get(subject)):
        if subject == "drawers" and (side := re.search(r"\b(left|right|both)\b", clause.text)):
            feature = replace(feature, on={"drawers": side[0]}, any_kind=False)
        return _counted(frame, Toggle(feature, sign >= 0), quantity, clause.amounts)
    if attribute == "hollowness" and sign and subject.endswith("back") and "open_back" in meanings.features:
        return Toggle(meanings.features["open_back" if sign > 0 else "solid_back"], True)
    if attribute == "hollowness" and sign and subject in ("whole", "body") and "is_hollow" in shape.params:
        return Assign({"is_hollow": sign > 0})
    if dial is None:
        allowed = ", ".join(found for found in meanings.attributes(subject) if found != "shortness")
        what = shape.category if subject == "whole" else name
        raise Refusal(
            f"the {attribute} of the {what} cannot be changed. "
            + (f"These can: {allowed}" if allowed else "Add or remove it")
        )
    if quantity and quantity.kind == NUMBER and not quantities.is_amount(clause.amounts):
        quantity = None
    if (
        attribute == "size"
        and dial.in_proportion
        and quantity
        and quantity.kind == LENGTH
        and "diameter" not in clause.text
    ):
        raise Refusal("it does not say which dimension. Add 'wide', 'deep' or 'high'")
    if not sign and not (quantity and (direction == "set" or quantity.absolute or quantity.kind == quantities.FACTOR)):
        raise Refusal(f"it does not say which way. Try {_examples(clause, shape)}")
    if attribute == "roundness" and "body_roundness" in shape.existing_params and subject in ("whole", "body"):
        squarish = sign < 0 or shape.params["body_roundness"] != 1
        dial = replace(dial, names="body_roundness") if squarish else dial
    sign *= -1 if attribute == "shortness" else 1
    outright = _OUTRIGHT.search(clause.amounts) if attribute == "roundness" else None
    intensity = quantities.intensity_in(clause.amounts) or (STRONGEST if outright else None)
    # A round table is a circle and a square one has equal sides.
    even = outright and outright[1] in ("round", "circular", "square") and subject in ("whole", "top")
    across = attribute in ("width", "size") and "diameter" in clause.text and subject in ("whole", "top")
    dial = (
        replace(dial, names="top_width", in_proportion=False, measure="")
        if across and "top_width" in shape.params
        else dial
    )
    matched = ("top_depth", "top_width") if even or across else None
    return Turn(dial, sign, quantity, intensity, attribute in RESTING, subject == "whole", matched)


def _counted(frame: Frame, toggle: Toggle, quantity: Quantity | None, text: str) -> Request:
    feature, sign = toggle.feature, SIGNS[frame.direction]
    if quantity and quantity.kind not in (NUMBER, quantities.FACTOR, quantities.SHARE):
        raise Refusal("add the part first, and then give its size in a clause of its own")
    if quantity is None and (count := quantities.count_in(text)):
        quantity = Quantity(NUMBER, count)
    if frame.attribute == "presence":
        if (
            not toggle.on
            and quantity
            and quantity.value == 1
            and feature.count in ("", "stretcher_tiers")
            and frame.subject.endswith("s")
        ):
            raise Refusal("those can only go all together. Leave out the number")
        if not feature.count or feature.count in ("leg_count", "stretcher_tiers"):
            return toggle
        if re.search(r"\b(no|not|without|all|both|any)\b|n't\b", text) and not toggle.on:
            return toggle
        if quantity or re.search(r"\ban? (\w+ )?(handle|drawer|slat|spindle)\b", text):
            return Recount(feature, 1 if toggle.on else -1, quantity)
        return toggle
    if not feature.count or (feature.count == "stretcher_tiers" and (sign <= 0 or quantity)):
        if sign < 0 or (quantity and quantity.value != 2):
            raise Refusal(f"the number of {frame.subject.replace('_', ' ')} is fixed. Add or remove them all")
        return toggle
    if not sign and not quantity:
        raise Refusal("it does not say how many. Give a number")
    return Recount(feature, sign, quantity)


def _examples(clause: Clause, shape: Shape) -> str:
    """Close to the clause if it is about the shape at all, and else plain ones."""
    vague = clause.frame.attribute in (OTHER, UNSAID, ASIDE)
    part = shape.program.labels[0] if clause.frame.subject in (OTHER, UNSAID, "whole") else clause.frame.subject
    return phrasebook(shape.program).suggestions(
        f"{part.replace('_', ' ')} wider" if vague else clause.text, shape.existing_params
    )
