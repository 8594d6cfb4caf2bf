"""Everything that the dataset can say about a category, and a lookup that forgives small differences."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from itertools import permutations

from shapewalk_hf.language.clauses import clauses, words
from shapewalk_hf.language.edits import Change
from shapewalk_hf.language.instructions import ADVERBS, adverbs, filled, with_synonyms, wordings
from shapewalk_hf.programs.program import Program

FILLERS = {"a", "an", "the", "its", "it", "make", "should", "be", "some", "can", "could", "you", "also", "now"}
LONGEST_INSTRUCTION = 2000
INTENSITIES = {adverb: level for level, pair in enumerate(ADVERBS, 1) for adverb in "|".join(pair).split("|")}
ADVERB = re.compile(rf"\b({'|'.join(sorted(INTENSITIES, key=len, reverse=True))})\b")


class Phrasebook:
    """Finds the dataset's wording for a clause that has the same words, give or take fillers and order."""

    def __init__(self, program: Program) -> None:
        self.in_order: dict[tuple[str, ...], str] = {}
        meanings: dict[frozenset[str], dict[object, str]] = defaultdict(dict)
        for parameter, continuous in zip(program.parameters, program.continuous, strict=True):
            for before, after in permutations(parameter.limits[:2] if continuous else parameter.grid, 2):
                change = Change(parameter, before, after)
                meaning = (parameter.name, after if change.direction == "replace" else change.direction)
                for plain in wordings(change):
                    for wording in (plain.lower(), with_synonyms(plain, program.synonyms).lower()):
                        key = _content(filled(wording, ""))
                        self.in_order.setdefault(key, wording)
                        meanings[frozenset(key)].setdefault(meaning, wording)
        # Order matters in "replace the slats with a panel".
        self.any_order = {key: found.popitem()[1] for key, found in meanings.items() if len(found) == 1}

    def reword(self, instruction: str) -> str:
        """The instruction as the dataset would put it. Raises `ValueError` if any of it is not understood."""
        if len(instruction) > LONGEST_INSTRUCTION or not (parts := clauses(instruction)):
            raise ValueError(
                f"An instruction needs some words, in at most {LONGEST_INSTRUCTION} characters: try 'raise the seat'."
            )
        return ", ".join(map(self._reword_clause, parts))

    def _reword_clause(self, clause: str) -> str:
        said = ADVERB.findall(clause)
        key = _content(ADVERB.sub("", clause))
        wording = self.in_order.get(key) or self.any_order.get(frozenset(key))
        if wording is None or len(said) > 1:
            known = {" ".join(key): filled(wording, "") for key, wording in self.in_order.items()}
            close = " or ".join(repr(known[match]) for match in get_close_matches(" ".join(key), known, n=2, cutoff=0))
            raise ValueError(
                f"Cannot follow {clause!r}: this editor knows only the dataset's wordings, such as {close}."
            )
        fitting = adverbs(wording, INTENSITIES[said[0]]) if said else [""]
        return filled(wording, said[0] if said and said[0] in fitting else fitting[0])


@cache
def phrasebook(program: Program) -> Phrasebook:
    return Phrasebook(program)


def _content(clause: str) -> tuple[str, ...]:
    return tuple(word for word in words(clause) if word not in FILLERS)
