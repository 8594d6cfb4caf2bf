"""Everything that the dataset can say about a category, and a lookup that forgives small differences."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from itertools import product

from shapewalk_hf.language.clauses import clauses, words
from shapewalk_hf.language.instructions import with_synonyms, wordings
from shapewalk_hf.language.templates import ADVERB, INTENSITIES, adverbs, every_change, filled
from shapewalk_hf.programs.program import Program

FILLERS = {"a", "an", "the", "its", "it", "make", "should", "be", "some", "can", "could", "you", "also", "now"}
LONGEST_INSTRUCTION = 2000


class Phrasebook:
    """Finds the dataset's wording for a clause that has the same words, give or take fillers and order."""

    def __init__(self, program: Program) -> None:
        self.in_order: dict[tuple[str, ...], str] = {}
        meanings: dict[frozenset[str], dict[object, str]] = defaultdict(dict)
        for change in every_change(program):
            meaning = (change.parameter.name, change.after if change.direction == "replace" else change.direction)
            found = wordings(program, change)
            for (text, held_out), synonyms in product(found, ({}, program.synonyms)):
                wording = with_synonyms(text, synonyms).lower()
                # An editor has never seen a held-out wording, so it is given the rule-based one.
                key, trained = _content(filled(wording, "")), found[0].text.lower() if held_out else wording
                self.in_order.setdefault(key, trained)
                meanings[frozenset(key)].setdefault(meaning, trained)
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
