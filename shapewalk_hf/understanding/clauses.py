"""An instruction as whole clauses: what "it" refers to, what is left unsaid, and what is only background."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.understanding.fragments import Fragment, fragments, halves, swap_in
from shapewalk_hf.understanding.frames import ASIDE, OTHER, UNSAID, Frame
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.lexicon import starts_with_verb, subject_named
from shapewalk_hf.understanding.quantities import measure_in, without_quantity

Readings = list[tuple[Frame, float]]
"""The likeliest meanings of a clause, best first, with their probabilities."""
Reader = Callable[[Sequence[str]], list[Readings]]

CLEAR, LIKELY = 0.8, 0.5
_PRONOUN = re.compile(r"\b(it|its|it's|this|that)\b")
_PLURAL_PRONOUN = re.compile(r"\b(them|they|their|they're|those|these)\b")
_STARTS_ANEW = re.compile(r"(make|i|can|could|please|get|have|let)\b")
_STATES_SIZE = re.compile(r"\b(to|at|of) \d|\d \S+ \w")
_SIZE_ALONE = re.compile(r"(?:make|set|change) (?:it|them|that) (?:to )?([\d.]+ (?:[cm]?m|inch|ft))")
_DIMENSION = re.compile(r"(th|ght|size|\d.*)$")


@dataclass(eq=False)
class Clause:
    """`amounts` is the text that says how much: its own, or that of the clause whose predicate it shares.

    One that is `literal` is in the dataset's own words. One that is `optional` is dropped if it cannot be followed.
    One that is `reworded` means something else here than it would alone.
    """

    fragment: Fragment
    amounts: str
    readings: Readings
    literal: bool = False
    optional: bool = False
    reworded: bool = False

    @property
    def text(self) -> str:
        return self.fragment.text

    @property
    def frame(self) -> Frame:
        return self.readings[0][0]

    @property
    def chance(self) -> float:
        return self.readings[0][1]

    @property
    def only_names(self) -> bool:
        unsaid = self.frame.attribute == UNSAID or self.frame[1:] == ("presence", UNSAID)
        return unsaid and self.frame.direction != "keep" and not self.literal

    @property
    def asks(self) -> bool:
        return self.literal or (
            self.frame.attribute != ASIDE and not self.only_names and self.frame.direction != "keep"
        )

    @property
    def is_background(self) -> bool:
        if re.fullmatch(r"not \w+", self.text):  # As in "square, not round".
            return True
        if self.literal or self.frame.direction == "keep" or self.only_names:
            return False
        if self.chance < LIKELY and not self.fragment.commands:
            return True
        return self.fragment.reason or (self.fragment.states and (self.chance < CLEAR or self.frame.subject == OTHER))


def clauses_of(text: str, shape: Shape, reader: Reader) -> list[Clause]:
    """The clauses of tidied text that ask for something, each with its subject and predicate filled in."""
    found = [clause for fragment in fragments(text) for clause in _read(fragment, shape, reader)]
    found = [clause for clause in found if clause.literal or clause.frame.attribute != ASIDE]
    _share_subjects(found, shape)
    _share_dimensions(found)
    main = [clause for clause in found if not clause.is_background]
    chosen = main if any(clause.asks or clause.frame.subject not in (UNSAID, "whole") for clause in main) else found
    chosen = [clause for index, clause in enumerate(chosen) if _completed(clause, chosen[:index], chosen[index + 1 :])]
    _share_amounts(chosen)
    _tell_length_from_width(chosen, shape)
    return chosen


def _read(fragment: Fragment, shape: Shape, reader: Reader) -> list[Clause]:
    def read(*texts: str) -> list[Clause]:
        book = phrasebook(shape.program)
        return [
            Clause(fragment._replace(text=text), text, readings, book.entry(text) is not None)
            for text, readings in zip(texts, reader(texts), strict=True)
        ]

    (whole,) = read(fragment.text)
    if whole.literal:
        return [whole]
    if whole.chance < CLEAR and whole.frame.subject == UNSAID and len(whole.text.split()) <= 2:
        (fuller,) = read(f"make it {whole.text}")  # A word alone gives the reader little to go on.
        whole.readings = fuller.readings if fuller.chance > CLEAR else whole.readings
    bare = without_quantity(whole.text)
    if subject := subject_named(bare if " by " in whole.text else whole.text):
        whole.readings = [(Frame(subject, UNSAID, UNSAID), 1.0)]
        return [whole]
    if whole.frame.direction == "set" and starts_with_verb(whole.text) and not _STATES_SIZE.search(whole.text):
        (plain,) = read(bare)  # Without its amount, "recline it 10 degrees" shows its direction.
        whole.readings = plain.readings if plain.frame.direction in ("more", "less") else whole.readings
    if swap := swap_in(whole.text):
        new, old = read(swap[0] if whole.text.startswith(swap[0]) else f"add {swap[0]}", f"remove {swap[1]}")
        if new.frame.attribute in ("presence", UNSAID) and new.frame.subject not in (
            UNSAID,
            "whole",
            old.frame.subject,
        ):
            new.readings = [(Frame(frame.subject, "presence", "more"), chance) for frame, chance in new.readings]
            old.optional = True
            return [new, old] if old.frame[1:] == ("presence", "less") else [new]
    if parts := halves(whole.text):
        first, second = read(*parts)
        sound = (
            first.asks
            and (whole.chance < CLEAR or first.chance > CLEAR)
            and first.frame.attribute != OTHER
            and not second.only_names
        )
        if sound and min(first.chance, second.chance) > LIKELY and first.frame != second.frame:
            tells_how = whole.text.endswith(f"by {second.text}") and second.asks
            return [second] if tells_how else [first, second]
    return [whole]


def _share_subjects(clauses: list[Clause], shape: Shape) -> None:
    """As in "the seat is narrow, widen it", "wider and deeper" and "longer and thinner legs"."""
    meanings = meanings_of(shape.category)
    for index, clause in enumerate(clauses):
        if clause.frame.subject != UNSAID or clause.only_names:
            continue
        subject, attribute = _antecedent(clause, clauses[:index], clauses[index + 1 :]), clause.frame.attribute
        fits = attribute in ("presence", "count") or _PLURAL_PRONOUN.search(clause.text)
        if subject and (fits or meanings.dial(subject, attribute)):
            clause.readings = [
                (frame._replace(subject=subject) if frame.subject == UNSAID else frame, chance)
                for frame, chance in clause.readings
            ]


def _share_dimensions(clauses: list[Clause]) -> None:
    """As in "the seat is 45 cm high, make it 50 cm"."""
    for first, second in list(pairwise(clauses)):
        if (size := _SIZE_ALONE.fullmatch(second.text)) and first.asks:
            second.readings = [(frame._replace(direction="set"), chance) for frame, chance in first.readings]
            second.amounts = f"to {size[1]}"
            clauses.remove(first)


def _share_amounts(clauses: list[Clause]) -> None:
    """As in "10% wider and deeper" and "wider and deeper by 5 cm"."""
    for first, second in pairwise(clauses):
        bare = without_quantity(second.text)
        if (len(bare.split()) == 1 or subject_named(bare)) and first.asks and second.asks:
            ours, theirs = measure_in(first.amounts), measure_in(second.amounts)
            if ours and not theirs and re.search(r"\d.* \w+er$", first.amounts):
                second.amounts = f"{ours} {second.amounts}"
            elif theirs and not ours and " by " in second.amounts:
                first.amounts = f"{first.amounts} by {theirs}"


def _tell_length_from_width(clauses: list[Clause], shape: Shape) -> None:
    """A table's width is its length, unless both are named: then the width runs from front to back."""
    meanings = meanings_of(shape.category)
    if meanings.dial("whole", "length") == meanings.dial("whole", "width"):
        outer = [clause for clause in clauses if clause.frame.subject in (UNSAID, "whole", "top")]
        named = {clause.frame.attribute for clause in outer}
        for clause in outer if "length" in named and "depth" not in named else ():
            if clause.frame.attribute == "width":
                clause.readings, clause.reworded = [(clause.frame._replace(attribute="depth"), clause.chance)], True


def _antecedent(clause: Clause, earlier: list[Clause], later: list[Clause]) -> str | None:
    before, after = (
        next((other for other in others if other.frame.subject != UNSAID), None) for others in (earlier[::-1], later)
    )
    if _PLURAL_PRONOUN.search(clause.text) or (before and clause.frame.attribute in ("presence", "count")):
        return before.frame.subject if before else None
    if _PRONOUN.search(clause.text):
        # After "add a shelf" or "thicken the legs", "it" is the whole thing.
        single = before and not before.frame.subject.endswith("s") and before.frame.attribute != "presence"
        return before.frame.subject if before and single and not before.fragment.reason else None
    if before:
        adjoins = before is earlier[-1] and before.frame.attribute not in ("presence", "count")
        return before.frame.subject if adjoins and clause.frame.direction != "keep" else None
    # "More height, thinner legs" is not about the height of the legs.
    shares = (
        after
        and len(clause.text.split()) <= 4
        and not _STARTS_ANEW.match(after.text)
        and not _DIMENSION.search(clause.text)
    )
    return after.frame.subject if after and shares else None


def _completed(clause: Clause, before: list[Clause], after: list[Clause]) -> bool:
    """Gives a clause that only names a part the predicate of its neighbour. False if it asks for nothing."""
    if not clause.only_names:
        return True
    subject, previous = clause.frame.subject, before[-1] if before else None
    following = next((other for other in after if not other.only_names), None)
    if subject in (UNSAID, "whole") or (following and following.frame.subject == subject):
        return False
    looks_ahead = following and (not previous or previous.only_names or _STARTS_ANEW.match(clause.text))
    donor = following if looks_ahead else previous
    indefinite = re.match(r"(an?|some) ", clause.text) and not (donor and donor.frame.attribute == "presence")
    if (
        donor is None
        or donor.only_names
        or (donor.frame.direction == "keep" and not clause.text.startswith("the "))
        or indefinite
    ):
        chance = sum(chance for frame, chance in clause.readings if frame.subject == subject)
        clause.readings = [(Frame(subject, "presence", "more"), chance)]
    else:
        # "Two handles and lid" asks for a lid, not for a number of them.
        counts = donor.frame.attribute == "count" and donor.frame.direction != "less"
        clause.readings = [
            (Frame(subject, "presence", "more") if counts else frame._replace(subject=subject), chance)
            for frame, chance in donor.readings
        ]
        clause.amounts = (
            clause.text if donor.frame.attribute in ("count", "presence") or measure_in(clause.text) else donor.amounts
        )
    return True
