"""A description as a row of terms: tidied, spelled right, looked up in the glossaries, and parsed by spaCy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from shapewalk_hf.description.english import dictionary, english
from shapewalk_hf.description.glossaries import Glossaries
from shapewalk_hf.limits import LONGEST_INSTRUCTION
from shapewalk_hf.understanding.quantities import NUMBER_WORDS, UNIT, quantity_in, with_digits
from shapewalk_hf.understanding.spelling import plain, respelled

LONGEST_TERM = 5
GRAMMAR = {
    "negation": "no|not|n't|without|never|none|lack|lacks|lacking|neither|nor|minus|missing|instead of|rather than|0",
    "be": "is|are|was|were|be|being|'s|'re|looks|look|seems|should be",
    "and": "and|or|&|plus|also",
    "but": "but|while|whereas|although|though|so|because|since",
    "comma": ",|(|)|:",
    "stop": ".|!|?|;",
    "article": "a|an|the|its|their|some|any|all|both|each|every|my|our|your",
    "whole": "it|this|whole thing|everything|piece",
    "they": "they|them|these|those",
    "which": "which|that",
    "like": "like|such as|similar to|next to|beside|to match|goes with|go with",
}
_GRAMMAR = {word: kind for kind, words in GRAMMAR.items() for word in words.split("|")}
_FILLERS = "colour color coloured colored shape shaped style very really quite fairly pretty rather super extra just"
FILLERS = set(_FILLERS.split())
_ENDINGS = (("e?s$", ""), ("s$", ""), ("ies$", "y"), ("(ed|ing|er|est|ly)$", ""), ("(ed|ing|er|est)$", "e"))
_REWRITES = (
    (rf"\b({UNIT}|f(?:oo|ee)t) (?:on each|on a|per) side\b", r"\1 across"),
    (rf"\b({UNIT}|f(?:oo|ee)t) (?:off|above|from) the (?:floor|ground)\b", r"\1 high"),
    (r"\b(?:(\d)|a) drawers? (?:on|at) (?:each|either) (?:side|end)\b", lambda m: f"{2 * int(m[1] or 1)} drawers"),
    (r"(?<=[a-z\d])-(?=[a-z])", " "),
    (r"\b(arm|drawer|wheel)less\b", r"no \1s"),
    (r"\b(back|cushion|shelf)less\b", r"no \1"),
    (r"\bof this\b", "of the"),
    (r"\bseats (?=\d)", "for "),
    (r"\bun(padded|cushioned|upholstered)\b", r"not \1"),
    (r"(?<=[a-z])([.,;!?])(?=[a-z])", r"\1 "),
    (r"\b(?:a )?(?:single|lone|sole)\b", "1"),
    (r"\b(?:a )?(?:pair|couple) of\b", "2"),
    (r"\btripod\b", "3 legs"),
    (r"\bits (?=an? |got |not )", "it is "),
    (r"\s+", " "),
)


@dataclass(frozen=True)
class Term:
    """`kind` is a glossary, a key of GRAMMAR, "count", "length" or "other". `token` is spaCy's, for its last word."""

    text: str
    kind: str
    meaning: str
    token: Any

    @property
    def lemma(self) -> str:
        *first, last = self.text.split()
        singular = self.token.lemma_ if self.token.tag_ == "NNS" else re.sub(r"(?<![su])s$", "", last)
        return " ".join([*first, singular])

    @property
    def names_something(self) -> bool:
        return self.kind in ("roots", "parts")


def terms_of(texts: Iterable[str], glossaries: Glossaries) -> Iterator[list[Term]]:
    for document in english().pipe(_spelled(_tidied(text), glossaries) for text in texts):
        terms, start = [], 0
        while start < len(document):
            terms.append(term := _term_at(document, start, glossaries))
            start = term.token.i + 1
        yield _disambiguated(terms)


def _tidied(text: object) -> str:
    if not isinstance(text, str) or len(text) > LONGEST_INSTRUCTION or not re.search(r"[^\W\d_]", text):
        raise ValueError(
            f"A description is some words, in at most {LONGEST_INSTRUCTION} characters: try 'a low table'."
        )
    text = with_digits(plain(text.encode(errors="replace").decode()))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return with_digits(text)  # "Feet" are a unit only before a word such as "high".


def _spelled(text: str, glossaries: Glossaries) -> str:
    """A word that is one slip from a glossary's is taken for it, unless spaCy knows it as a word."""
    vocabulary = [*glossaries.words, *NUMBER_WORDS, *_GRAMMAR, *FILLERS]

    corrected = respelled(
        text,
        lambda word: word in glossaries.terms or word in vocabulary or _is_english(word),
        vocabulary,
        partial(_unlikeliness, glossaries=glossaries),
        long_word=7,
    )
    return text if corrected == text else _tidied(corrected)


def _unlikeliness(typed: str, meant: str, glossaries: Glossaries) -> tuple[bool, ...]:
    """Few slips are in the first letter, and most swap, double or drop one."""
    return typed[0] != meant[0], not set(typed) <= set(meant), set(typed) != set(meant), meant not in glossaries.terms


def _is_english(word: str) -> bool:
    return not dictionary().isdisjoint({word, *(re.sub(*ending, word) for ending in _ENDINGS)})


def _term_at(document: Any, start: int, glossaries: Glossaries) -> Term:
    """The longest that starts at a token."""
    for end in range(min(start + LONGEST_TERM, len(document)), start, -1):
        words, last = [token.text for token in document[start:end]], document[end - 1]
        text = " ".join(words)
        if text in _GRAMMAR:
            return Term(text, _GRAMMAR[text], text, last)
        if re.fullmatch(r"\d+(\.\d+)? (mm|cm|m|inch|ft)", text) and (length := quantity_in(text)):
            return Term(text, "length", str(length.value), last)
        for form in (text, " ".join([*words[:-1], last.lemma_])):
            if form in glossaries.terms and (form == text or last.tag_ == "NNS" or form in glossaries.relations):
                return Term(text, *glossaries.terms[form], last)
    return Term(text, "count" if re.fullmatch("[0-9]{1,3}", text) else "other", text, last)


def _disambiguated(terms: list[Term]) -> list[Term]:
    """A name that is used as a verb names nothing, and words that only link others up are dropped."""
    kept = terms[:1]
    for before, term in pairwise(terms):
        verb = before.text in ("to", "can", "could", "will", "that", "which") and term.token.pos_ == "VERB"
        adverb = term.text == "back" and before.token.lemma_ in ("lean", "tilt", "slope", "sit", "angle", "lay")
        kept.append(
            Term(term.text, "other", term.text, term.token) if term.names_something and (verb or adverb) else term
        )
    return [term for term in kept if term.text not in FILLERS]
