"""Instructions that are true of an edit."""

import random
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from shapewalk_hf.language.edits import Change, Edit
from shapewalk_hf.language.templates import adverbs, every_change, filled, templates
from shapewalk_hf.programs.parameters import Amount
from shapewalk_hf.programs.program import Program
from shapewalk_hf.storage import ASSETS, reading_json

PARAPHRASES = ASSETS / "paraphrases.json"
VARIANTS = 3  # Instructions besides the rule-based one.
UNQUALIFIED = 0.25  # How often a variant does not say how much.
SYNONYM_CHANCE = 0.3
HELD_OUT_ONE_IN = 7
FEWEST_TRAINED = 2


class Wording(NamedTuple):
    """A clause, with a gap for its adverb if it takes one. One that is `held_out` is never used in training."""

    text: str
    held_out: bool


def instructions(program: Program, edit: Edit, rng: random.Random, held_out: bool = False) -> dict[str, bool]:
    """The rule-based instruction, which depends on the edit alone, then distinct variants.

    Each maps to whether it has a held-out wording; those are used only if `held_out` allows them.
    """
    options = [
        [_singular(wording, edit.singles) for wording in wordings(program, change) if held_out or not wording.held_out]
        for change in edit.changes
    ]
    intensities = [change.intensity for change in edit.changes]
    texts = {
        sentence([_qualified(found[0], level, None) for found, level in zip(options, intensities, strict=True)]): False
    }
    for attempt in range(40 * VARIANTS):
        chosen = [rng.choice(found) for found in options]
        clauses = [_qualified(wording, level, rng) for wording, level in zip(chosen, intensities, strict=True)]
        rng.shuffle(clauses)
        text = with_synonyms(sentence(clauses), program.synonyms if rng.random() < SYNONYM_CHANCE else {})
        texts.setdefault(text, any(wording.held_out for wording in chosen))
        if len(texts) > VARIANTS or (attempt + 1 >= 4 * VARIANTS and len(texts) > 1):
            break
    return texts


def wordings(program: Program, change: Change) -> tuple[Wording, ...]:
    """The templates of a change, the rule-based one first, and their paraphrases."""
    if isinstance(change.parameter, Amount):
        return _wordings(program, change.parameter.name, *((0, 1) if change.after > change.before else (1, 0)))
    return _wordings(program, change.parameter.name, change.before, change.after)


@cache
def _wordings(program: Program, name: str, before: float, after: float) -> tuple[Wording, ...]:
    held_out, texts = _held_out(program), _texts(Change(program.parameters[program.index(name)], before, after))
    return tuple(Wording(text, filled(text, "") in held_out) for text in texts)


def _texts(change: Change) -> list[str]:
    plain = templates(change)
    return list(dict.fromkeys(plain + [found for template in plain for found in _paraphrases().get(template, ())]))


@cache
def _held_out(program: Program) -> set[str]:
    """By the bare words, so that a wording is not held out while its twin with the adverb elsewhere is kept."""
    drawn, needed = set[str](), set[str]()
    for change in every_change(program):
        first, *others = (filled(text, "") for text in _texts(change))
        held = {words for words in others if zlib.crc32(words.encode()) % HELD_OUT_ONE_IN == 0}
        drawn |= held
        needed |= {first} if len({first, *others} - held) >= FEWEST_TRAINED else {first, *held}
    return drawn - needed


@cache
def _paraphrases() -> Mapping[str, list[str]]:
    with reading_json(PARAPHRASES, "paraphrases") as bank:
        return dict(bank["paraphrases"])


def sentence(clauses: Sequence[str]) -> str:
    text = clauses[0] if len(clauses) == 1 else f"{', '.join(clauses[:-1])} and {clauses[-1]}"
    return f"{text[0].upper()}{text[1:]}."


def with_synonyms(text: str, synonyms: Mapping[str, str]) -> str:
    return re.sub(r"[a-z]+", lambda word: synonyms.get(word[0], word[0]), text) if synonyms else text


def _singular(wording: Wording, singles: Sequence[str]) -> Wording:
    for plural in singles:
        wording = wording._replace(text=wording.text.replace(plural, plural.removesuffix("s")))
    return wording


def _qualified(wording: Wording, intensity: int, rng: random.Random | None) -> str:
    """A wording with an adverb of the intensity: the first, or with `rng` any or none."""
    if "{" not in wording.text:
        return wording.text
    options = adverbs(wording.text, intensity)
    return filled(
        wording.text, options[0] if rng is None else "" if rng.random() < UNQUALIFIED else rng.choice(options)
    )
