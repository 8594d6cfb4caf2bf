"""From an instruction's clauses to requests: what "it" refers to, what is left unsaid, and how sure we are."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding import quantities
from shapewalk_hf.understanding.fragments import Fragment, fragments, halves
from shapewalk_hf.understanding.frames import ASIDE, OTHER, UNSAID, Frame
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.literal import literal_request
from shapewalk_hf.understanding.quantities import NUMBER, Quantity
from shapewalk_hf.understanding.requests import Assign, Hold, Recount, Refusal, Request, Toggle, Turn

Readings = list[tuple[Frame, float]]
"""The likeliest meanings of a clause, best first, with their probabilities."""
Reader = Callable[[Sequence[str]], list[Readings]]

SURE = 0.75
SIGNS = {"more": 1, "less": -1, "set": 0, UNSAID: 0}
RESTING = {"curve", "arch", "lean", "taper", "splay"}  # Less of these means nearer to none.
_PRONOUN, _PLURAL_PRONOUN = (
    re.compile(r"\b(it|its|it's|this|that)\b"),
    re.compile(r"\b(them|they|their|they're|those|these)\b"),
)
_STARTS_ANEW = re.compile(r"(make|i|can|could|please|get|have|let)\b")


@dataclass
class Clause:
    """`amounts` is the text that says how much: its own, or that of the clause whose predicate it shares."""

    text: str
    amounts: str
    readings: Readings
    reason: bool = False

    @property
    def frame(self) -> Frame:
        return self.readings[0][0]

    @property
    def only_names(self) -> bool:
        return self.frame.attribute == UNSAID and self.frame.direction != "keep"

    @property
    def asks(self) -> bool:
        return self.frame.attribute != ASIDE and not self.only_names and self.frame.direction != "keep"


def clauses_of(text: str, shape: Shape, reader: Reader) -> list[Clause]:
    """The clauses of tidied text that ask for something, each with its subject and predicate filled in."""
    found = [clause for fragment in fragments(text) for clause in _read(fragment, shape, reader)]
    main = [clause for clause in found if not clause.reason]
    chosen = main if any(clause.asks for clause in main) else found
    chosen = [clause for clause in chosen if clause.frame.attribute != ASIDE or _is_literal(clause.text, shape)]
    _share_subjects(chosen, shape)
    return [
        clause for index, clause in enumerate(chosen) if _completed(clause, chosen[:index], chosen[index + 1 :], shape)
    ]


def _is_literal(text: str, shape: Shape) -> bool:
    return phrasebook(shape.program).entry(text) is not None


def _read(fragment: Fragment, shape: Shape, reader: Reader) -> list[Clause]:
    texts = [fragment.text, *(() if _is_literal(fragment.text, shape) else halves(fragment.text) or ())]
    whole, *parts = (
        Clause(text, text, readings, fragment.reason) for text, readings in zip(texts, reader(texts), strict=True)
    )
    if parts and parts[0].asks and parts[0].frame.attribute != OTHER and not parts[1].only_names:
        if all(part.readings[0][1] > 0.5 for part in parts) and parts[0].frame[1:] != parts[1].frame[1:]:
            return parts[1:] if texts[2].split()[0].endswith("ing") and parts[1].asks else parts
        if parts[0].frame.subject != parts[1].frame.subject != UNSAID and parts[1].asks:
            return parts
    return [whole]


def _share_subjects(clauses: list[Clause], shape: Shape) -> None:
    """As in "the seat is narrow, widen it", "wider and deeper" and "longer and thinner legs"."""
    meanings = meanings_of(shape.category)
    for index, clause in enumerate(clauses):
        if clause.frame.subject != UNSAID or clause.only_names:
            continue
        before = next((other for other in reversed(clauses[:index]) if other.frame.subject != UNSAID), None)
        after = next((other for other in clauses[index + 1 :] if other.frame.subject != UNSAID), None)
        subject = None
        if _PLURAL_PRONOUN.search(clause.text):
            subject = before and before.frame.subject
        elif _PRONOUN.search(clause.text):
            singular = before and (before.frame.subject == "whole" or not before.frame.subject.endswith("s"))
            subject = before.frame.subject if before and singular and before.frame.attribute != "presence" else None
        elif before and before is clauses[index - 1] and before.frame.attribute not in ("presence", "count"):
            subject = before.frame.subject if clause.frame.direction != "keep" else None
        elif after and not before and len(clause.text.split()) <= 4 and not _STARTS_ANEW.match(after.text):
            subject = after.frame.subject if clause.text.split()[-1] in _bare_ending(clause.text) else None
        fits = clause.frame.attribute in ("presence", "count") or (
            subject and meanings.dial(subject, clause.frame.attribute)
        )
        if subject and (fits or _PLURAL_PRONOUN.search(clause.text)):
            clause.readings = [
                (frame._replace(subject=subject) if frame.subject == UNSAID else frame, chance)
                for frame, chance in clause.readings
            ]


def _bare_ending(text: str) -> list[str]:
    """Its words, unless it names a dimension: "more height, thinner legs" is not about the height of the legs."""
    return [] if re.search(r"(th|ght|size|\d.*)$", text) else text.split()


def _completed(clause: Clause, before: list[Clause], after: list[Clause], shape: Shape) -> bool:
    """Gives a clause that only names a part the predicate of its neighbour. False if it asks for nothing."""
    if not clause.only_names or _is_literal(clause.text, shape):
        return True
    subject, previous, following = (
        clause.frame.subject,
        next(iter(before[::-1]), None),
        next((c for c in after if not c.only_names), None),
    )
    if subject in (UNSAID, "whole") or (following and following.frame.subject == subject):
        return False
    donor = (
        following
        if following and (not previous or previous.only_names or _STARTS_ANEW.match(clause.text))
        else previous
    )
    if donor is None or donor.only_names or (re.match(r"an? ", clause.text) and donor.frame.attribute != "presence"):
        clause.readings = [(Frame(subject, "presence", "more"), clause.readings[0][1])]
    else:
        clause.readings = [(frame._replace(subject=subject), chance) for frame, chance in donor.readings]
        clause.amounts = donor.amounts if donor.frame.attribute != "count" else clause.text
    return True


def request_of(clause: Clause, shape: Shape) -> Request | None:
    """`None` for a wish that holds anyway. Readings that come to the same request add up."""
    if request := literal_request(clause.text, shape):
        return request
    chances, outcomes = defaultdict[object, float](float), dict[object, Request | Refusal | None]()
    for frame, chance in clause.readings:
        try:
            outcome: Request | Refusal | None = _request(frame, clause, shape)
        except Refusal as refusal:
            outcome = refusal
        key = (outcome.dial.names.split()[0], outcome.sign) if isinstance(outcome, Turn) else repr(outcome)
        chances[key] += chance
        outcomes.setdefault(key, outcome)
    best = max(chances, key=chances.__getitem__)
    if isinstance(outcome := outcomes[best], Refusal):
        raise outcome
    if chances[best] < SURE and outcome is not None:
        raise Refusal(f"its meaning is unclear. Try {_examples(clause, shape)}")
    return outcome


def _request(frame: Frame, clause: Clause, shape: Shape) -> Request | None:
    meanings, (subject, attribute, direction) = meanings_of(shape.category), frame
    subject, quantity = "whole" if subject == UNSAID else subject, quantities.quantity_in(clause.amounts)
    dial, name = meanings.dial(subject, attribute), subject.replace("_", " ")
    if direction == "keep" or attribute == ASIDE:
        return Hold(dial) if dial else None
    if attribute in (OTHER, UNSAID):
        raise Refusal(f"it is not a change of shape that can be made. Try {_examples(clause, shape)}")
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
        return _counted(frame, Toggle(feature, sign >= 0), quantity, clause.amounts)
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
    if not sign and not quantity:
        raise Refusal(f"it does not say which way. Try {_examples(clause, shape)}")
    if attribute == "roundness" and "body_roundness" in shape.existing_params and subject in ("whole", "body"):
        squarish = sign < 0 or shape.params["body_roundness"] != 1
        dial = replace(dial, names="body_roundness") if squarish else dial
    sign *= -1 if attribute == "shortness" else 1
    return Turn(dial, sign, quantity, quantities.intensity_in(clause.amounts), attribute in RESTING)


def _counted(frame: Frame, toggle: Toggle, quantity: Quantity | None, text: str) -> Request:
    feature, sign = toggle.feature, SIGNS[frame.direction]
    if quantity and quantity.kind not in (NUMBER, quantities.FACTOR, quantities.SHARE):
        raise Refusal("add the part first, and then give its size in a clause of its own")
    if quantity is None and (count := quantities.count_in(text)):
        quantity = Quantity(NUMBER, count)
    if frame.attribute == "presence":
        if not toggle.on or not feature.count or feature.count in ("leg_count", "stretcher_tiers"):
            return toggle
        if quantity or re.search(r"\ban? (\w+ )?(handle|drawer|slat|spindle)\b", text):
            return Recount(feature, 1, quantity)
        return toggle
    if not feature.count or (feature.count == "stretcher_tiers" and not sign):
        if sign < 0 or (quantity and quantity.value != 2):
            raise Refusal(f"the number of {frame.subject.replace('_', ' ')} is fixed. Add or remove them all")
        return toggle
    if not sign and not quantity:
        raise Refusal("it does not say how many. Give a number")
    return Recount(feature, sign, quantity)


def _examples(clause: Clause, shape: Shape) -> str:
    return phrasebook(shape.program).suggestions(clause.text)
