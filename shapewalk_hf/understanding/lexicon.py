"""The model-written lexicon, from which training clauses are made and in which bare names are looked up."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from shapewalk_hf.storage import ASSETS

CORPUS = ASSETS / "corpus"


def rows(path: Path) -> list[list[str]]:
    return [
        line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")
    ]


@cache
def lexicon() -> dict[tuple[str, str], list[str]]:
    """Words by kind and label, the commoner first."""
    words = defaultdict[tuple[str, str], list[str]](list)
    for kind, label, found in rows(CORPUS / "words.tsv"):
        words[kind, label] += found.split("|")
    return dict(words)


@cache
def _subjects() -> dict[str, str]:
    return {
        name: label for (kind, label), names in lexicon().items() if kind in ("singular", "plural") for name in names
    }


def subject_named(text: str) -> str | None:
    """If the text is a name and nothing else."""
    return _subjects().get(re.sub(r"^(?:(?:also|make) )?(?:(?:the|its|an?|some|both) )?", "", text))


def starts_with_verb(text: str) -> bool:
    """One that has a direction of its own, such as "recline"."""
    verbs = (
        verb
        for (kind, label), found in lexicon().items()
        if kind == "verb" and not label.startswith("presence")
        for verb in found
    )
    return any(verb.split()[:2] == [text.partition(" ")[0], "{}"] for verb in verbs)
