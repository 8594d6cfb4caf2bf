"""Cuts an instruction into pieces that each say one thing."""

import re
from typing import NamedTuple

from shapewalk_hf.understanding.quantities import only_says_how_much

_PAIRS = re.compile(
    r"\b(front and (?:back|rear)|back and front|left and right|top and bottom|up and down"
    r"|between (?:the )?\w+(?: \w+)? and|(?:nice|go ahead|try) and)\b"
)
_BREAK = re.compile(
    r"[,;:!?&()]|\.(?!\d)| - |\s\+\s(?!\d)"
    r"|\b(?:and|but|then|plus|while|whilst|though|although|however|yet|as well as)\b"
    r"|\balso(?= (?:make|add|give|remove)\b)"
)
_REASON = re.compile(
    r"\b(because|cause|cos|since|so that|so(?= \S+ \S)"
    r"|as(?= (?:it|it's|they|i) )(?! (?:it is|it's|they are) \w+$)"
    r"|(?:in order )?to(?= (?:fit|match|suit|keep|stop|help|save|hold|get|make|give)\b))"
)
# After these, "so" is a degree and "to" starts what is wanted.
_NO_REASON = re.compile(
    r"\b(wants?|like|needs?|have|has|got|ought|you|possible|going|able|love|try|or|not|n't|is|are|be|it's|looks?)\s*$"
)
_PURPOSE = re.compile(r"\s*(it|its|it's|i|they|my|our|the|we|you|there|a|people|kids|\d+|\w+s)\b")
_WISH = re.compile(
    r"\b(want|need(?:s|ed)?|(?:'d|would) (?:like|love|prefer)|prefer|wish|should|must|ha(?:s|ve) to|please)\b"
)
_PERSONAL = re.compile(r"\b(i|i'm|i've|me|my|we|we're|we've|us|our|she|he|her|his)\b")
_STATEMENT = re.compile(
    r"(?:the|my|our|i|we|it|its|this|that|they|there|she|he|very|compared|for|in|as|when)\b"
    r"|(?!(?:make|can|could|would|let|do|don't)\b).*\b(?:is|are|was|were|has|needs|feels?|looks|keeps)\b"
)
_EVERYTHING_BUT = re.compile(r"\b(?:everything|all) (?:but|except(?: for)?) ((?:the|its) \w+)([^,.;]*)")
_EXCEPT = re.compile(r"\b(?:except(?: for)?|apart from|other than|but not(?= the \w+\W*$)) ((?:the|its) [\w ]+)")
_SOFT_BREAK = re.compile(r" (?=(?:with|without|keeping|by \w+ing)\b)")
_SWAPS = (
    re.compile(
        r".*\b(?:swap|replace|switch|exchange|trade|change)(?: out)? "
        r"(?P<old>.+?) (?:out )?(?:for|with|by|to|into) (?P<new>.+)"
    ),
    re.compile(r"(?P<new>.+) (?:instead of|rather than|in place of) (?P<old>.+)"),
)


class Fragment(NamedTuple):
    """A `reason` explains a request, and counts only where there is no other."""

    text: str
    reason: bool = False

    @property
    def commands(self) -> bool:
        return not _STATEMENT.match(self.text) and " would be " not in self.text

    @property
    def states(self) -> bool:
        """Is it a statement, which may be mere background?"""
        return bool(_STATEMENT.match(self.text)) and not (
            _WISH.search(self.text) and not self.text.startswith(("my ", "our "))
        )


def fragments(text: str) -> list[Fragment]:
    """Of tidied text."""
    found: list[Fragment] = []
    text = _EVERYTHING_BUT.sub(r"everything\2, leave \1 alone", text)
    text = _EXCEPT.sub(r", leave \1 alone", text)
    for piece in _BREAK.split(_PAIRS.sub(lambda pair: pair[0].replace("and", "\0"), text.replace("\0", " "))):
        for part, reason in _with_reason(piece.replace("\0", "and")):
            part = " ".join(re.sub(r"[^\w%.'+-]|_", " ", part).split()).strip("'")
            if found and part and only_says_how_much(part):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {part}")
            elif re.search(r"\w", part):
                about_people = (
                    Fragment(part).states
                    and _PERSONAL.match(part)
                    and not re.match(r"i (don't|do not|think|find|hate)", part)
                )
                found.append(Fragment(part, reason or bool(about_people)))
    return found


def _with_reason(piece: str) -> list[tuple[str, bool]]:
    for match in _REASON.finditer(piece):
        before, after = piece[: match.start()], piece[match.end() :]
        if not _NO_REASON.search(before) or match[1] in ("because", "since", "so that"):
            follows = match[1] == "so" and (not _PURPOSE.match(after) or bool(_WISH.search(after)))
            return [(before, False), (after, not follows)]
    return [(piece, False)]


def halves(clause: str) -> tuple[str, str] | None:
    """Two requests, perhaps: "taller with thinner legs", but not "replace the slats with a panel"."""
    first, *rest = _SOFT_BREAK.split(clause, maxsplit=1)
    needs_with = re.search(r"\b(replace|swap|switch|substitute|exchange|trade|brace|pad|away)", first)
    return (first, rest[0].removeprefix("by ")) if rest and not needs_with else None


def swap_in(clause: str) -> tuple[str, str] | None:
    """What comes and what goes."""
    match = next(filter(None, (pattern.fullmatch(clause) for pattern in _SWAPS)), None)
    return (match["new"], match["old"]) if match else None
