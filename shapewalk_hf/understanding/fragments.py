"""Cuts an instruction into pieces that each say one thing."""

import re
from typing import NamedTuple

from shapewalk_hf.understanding.quantities import only_says_how_much

_PAIRS = r"(?:front|left|top|back|nice|up|side|between (?:the )?\w+(?: \w+)?|go ahead|try)"
_JOINED = re.compile(rf"\b({_PAIRS}) and (?=\w)")
_BREAK = re.compile(
    r"[,;!?&()]|\.(?!\d)| - |\s\+\s(?!\d)"
    r"|\b(?:and|but|then|also(?= (?:make|add|give|remove)\b)|plus"
    r"|while|whilst|though|although|however|yet|except|as well as)\b"
    r"|\bso\b(?= (?:please|can|could|make|let|just|add|give|\w+ (?:it|them)\b))"
)
_REASON = re.compile(
    r"\b(?:because|cause|cos|since|so that|so(?= (?:it|its|it's|i|they|my|the|we|you|there|a|people|kids|\w+s)\b)"
    r"|(?:in order )?to(?= (?:fit|match|suit|keep|stop|help|save|hold|get|make|give)\b)|as(?= (?:it|it's|they|i) ))"
)
_WANTING = re.compile(r"\b(want|like|need|needs|have|has|got|ought|you|possible|going|able|love|try)\s*$")
_SOFT_BREAK = re.compile(r" (?=(?:with|without|keeping|by \w+ing)\b)")


class Fragment(NamedTuple):
    """A `reason` explains a request, and counts only where there is no other."""

    text: str
    reason: bool = False


def fragments(text: str) -> list[Fragment]:
    """Of tidied text."""
    found: list[Fragment] = []
    for piece in _BREAK.split(_JOINED.sub(_protected, text)):
        piece = piece.replace("\0", "and")
        cut = next((m.start() for m in _REASON.finditer(piece) if not _WANTING.search(piece[: m.start()])), len(piece))
        for part, reason in ((piece[:cut], False), (_REASON.sub("", piece[cut:], count=1), True)):
            part = " ".join(re.sub(r"[^\w%.'+-]|_", " ", part).split()).strip("'")
            if found and part and only_says_how_much(part):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {part}")
            elif re.search(r"\w", part):
                found.append(Fragment(part, reason))
    return found


def _protected(match: re.Match[str]) -> str:
    first, rest = match[1], match.string[match.end() :]
    partners = {
        "front": ("back", "rear"),
        "back": ("front",),
        "left": ("right",),
        "top": ("bottom",),
        "up": ("down",),
        "side": (),
    }
    return f"{first} \0 " if first not in partners or rest.startswith(partners[first]) else match[0]


def halves(clause: str) -> tuple[str, str] | None:
    """Two requests, perhaps: "taller with thinner legs", but not "replace the slats with a panel"."""
    first, *rest = _SOFT_BREAK.split(clause, maxsplit=1)
    swaps = re.search(r"\b(replace|swap|switch|substitute|exchange|trade|brace|pad|away)", first)
    return (first, rest[0].removeprefix("by ")) if rest and not swaps else None
