"""Everything that the dataset can say about a category, and a lookup that forgives small differences."""

import re
from collections import defaultdict
from collections.abc import Container
from functools import cache
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from shapewalk_hf.language.clauses import clauses, words
from shapewalk_hf.language.edits import Change
from shapewalk_hf.language.instructions import with_synonyms, wordings
from shapewalk_hf.language.templates import ADVERB, INTENSITIES, NUMBERS, adverbs, every_change, filled
from shapewalk_hf.limits import LONGEST_INSTRUCTION
from shapewalk_hf.programs.parameters import Amount
from shapewalk_hf.programs.program import Program

FILLERS = {"a", "an", "the", "its", "it", "make", "should", "be", "some", "can", "could", "you", "also", "now"}
# The dataset uses the singular where a shape has just one.
SAME_WORDS = {"leg": "legs", "handle": "handles"} | {word: str(number) for number, word in enumerate(NUMBERS)}


class Entry(NamedTuple):
    """A change, and the wording for it that an editor was trained on."""

    change: Change
    wording: str


class Phrasebook:
    """Finds the dataset's wording for a clause that has the same words, give or take fillers and order."""

    def __init__(self, program: Program) -> None:
        self.in_order: dict[tuple[str, ...], Entry] = {}
        meanings: dict[frozenset[str], dict[object, Entry]] = defaultdict(dict)
        for change in every_change(program):
            meaning = (change.parameter.name, change.after if change.direction == "replace" else change.direction)
            found = wordings(program, change)
            for (text, held_out), synonyms in product(found, ({}, program.synonyms)):
                wording = with_synonyms(text, synonyms).lower()
                # An editor has never seen a held-out wording, so it is given the rule-based one.
                key, entry = (
                    _content(filled(wording, "")),
                    Entry(change, found[0].text.lower() if held_out else wording),
                )
                self.in_order.setdefault(key, entry)
                meanings[frozenset(key)].setdefault(meaning, entry)
        self.words = (
            {word for key in self.in_order for word in key}
            | {
                word
                for parameter in program.parameters
                if isinstance(parameter, Amount)
                for word in words(parameter.words.noun)
            }
            | {word for name in program.names for word in name.split("_")}
        )
        # Order matters in "replace the slats with a panel".
        self.any_order = {key: found.popitem()[1] for key, found in meanings.items() if len(found) == 1}

    def entry(self, clause: str) -> Entry | None:
        if re.search(r"\ba (leg|handle)\b", clause):  # One of them is not all of them.
            return None
        key = _content(ADVERB.sub("", clause))
        return None if len(ADVERB.findall(clause)) > 1 else self.in_order.get(key) or self.any_order.get(frozenset(key))

    def suggestions(self, clause: str, among: Container[str] | None = None) -> str:
        """The two closest wordings, of different parameters."""
        wanted = " ".join(_content(clause))
        usable = [key for key, entry in self.in_order.items() if among is None or entry.change.parameter.name in among]
        ranked = sorted(usable, key=lambda key: -fuzz.token_sort_ratio(" ".join(key), wanted))
        closest = {self.in_order[key].change.parameter.name: self.in_order[key] for key in ranked[:40][::-1]}
        order = dict.fromkeys(self.in_order[key].change.parameter.name for key in ranked[:40])
        return " or ".join(repr(filled(closest[name].wording, "")) for name in list(order)[:2])

    def reword(self, instruction: str) -> str:
        """The instruction as the dataset would put it. Raises `ValueError` if any of it is not understood."""
        return ", ".join(map(self._reword_clause, clauses(checked_instruction(instruction))))

    def _reword_clause(self, clause: str) -> str:
        if (entry := self.entry(clause)) is None:
            known = f"this editor knows only the dataset's wordings, such as {self.suggestions(clause)}"
            raise ValueError(f"Cannot follow {clause!r}: {known}.")
        said = ADVERB.findall(clause)
        fitting = adverbs(entry.wording, INTENSITIES[said[0]]) if said else [""]
        return filled(entry.wording, said[0] if said and said[0] in fitting else fitting[0])


def checked_instruction(instruction: object) -> str:
    if not isinstance(instruction, str) or len(instruction) > LONGEST_INSTRUCTION or not clauses(instruction):
        raise ValueError(
            f"An instruction is some words, in at most {LONGEST_INSTRUCTION} characters: try 'make it wider'."
        )
    return instruction


@cache
def phrasebook(program: Program) -> Phrasebook:
    return Phrasebook(program)


def _content(clause: str) -> tuple[str, ...]:
    return tuple(SAME_WORDS.get(word, word) for word in words(clause) if word not in FILLERS)
