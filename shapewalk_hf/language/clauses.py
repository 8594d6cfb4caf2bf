"""Instructions as plain lower-case words and clauses, whatever their punctuation."""

import re
import unicodedata

# Pairs that the programs' vocabulary joins with "and" inside one clause.
CLAUSE_BREAK = re.compile(r"[,;.!](?!\d)|(?<!front )(?<!left )\band\b|\band\b(?! (?:back|rear|right)\b)|\bthen\b")
COURTESIES = {"please"}


def words(text: str) -> list[str]:
    found = re.findall(
        r"\d+(?:[.,]\d+)?|[^\W\d_]+(?:['-][^\W\d_]+)*|[%+-]", unicodedata.normalize("NFKC", text).lower()
    )
    return [word for word in found if word not in COURTESIES]


def clauses(text: str) -> list[str]:
    return [" ".join(found) for part in CLAUSE_BREAK.split(" ".join(text.lower().split())) if (found := words(part))]


def passages(text: str, by_clause: bool) -> list[str]:
    """What a text model reads of an instruction: each clause, or all of it at once."""
    return clauses(text) if by_clause else [", ".join(clauses(text))]
