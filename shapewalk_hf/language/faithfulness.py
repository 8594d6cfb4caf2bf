"""Does a paraphrase still name the same part, direction, count and strength?

Entailment models pass "thinner" for "thicker" too often to be trusted with this, so it is decided by rule:
apart from grammar words and listed synonyms, a paraphrase must have exactly its source's words.
"""

from collections import Counter

from shapewalk_hf.language.clauses import clauses, words
from shapewalk_hf.language.templates import ADVERB, AFTER, BEFORE, INTENSITIES, NUMBERS, WITHIN, filled

PROBE = "slightly"  # Stands in a template's gap while it is paraphrased.
GRAMMAR = {"the", "a", "an", "of", "to", "on", "for", "it", "its", "is", "are", "be", "should", "must", "make", "your"}
SYNONYMS = (
    ("add", "attach", "install", "put", "include", "added"),
    ("remove", "detach", "removed", "eliminate"),
    ("increase", "boost", "enlarge", "increased"),
    ("decrease", "reduce", "lessen", "decreased", "reduced"),
    ("raise", "lift", "elevate", "raised"),
    ("move", "shift", "place", "push", "slide", "moved"),
    ("tilt", "lean", "tilted"),
    ("turn", "rotate"),
    ("change", "switch"),
    ("larger", "bigger"),
    ("wider", "broader"),
    ("thinner", "slimmer"),
    *((f"{way}wards", f"{way}ward") for way in ("in", "out", "for", "back", "up", "down")),
    *((str(number), name) for number, name in enumerate(NUMBERS)),
)
_PLAINEST = {word: group[0] for group in SYNONYMS for word in group}


def probe(template: str) -> str:
    """The clause that is given to the paraphraser."""
    return filled(template, PROBE)


def faithful_wording(template: str, paraphrase: str) -> str | None:
    """A paraphrase of `probe(template)` as a wording with a gap for its adverb, if it keeps the meaning."""
    parts = clauses(paraphrase)
    if len(parts) != 1 or _meaning(parts[0]) != _meaning(probe(template)):
        return None
    if not (found := ADVERB.search(parts[0])):
        return parts[0]
    start, rest = parts[0][: found.start()], parts[0][found.end() :]
    following = next(iter(words(rest)), None)
    if words(start)[-1:] in (["the"], ["a"], ["of"], ["to"]):
        return None
    comparative = following in ("more", "less") or (bool(start) and str(following).endswith("er"))
    return f"{start}{AFTER if following is None else BEFORE if comparative else WITHIN}{rest}"


def _meaning(clause: str) -> tuple[list[int], Counter[str]]:
    content = (_PLAINEST.get(word, word) for word in words(ADVERB.sub("", clause)) if word not in GRAMMAR)
    return [INTENSITIES[adverb] for adverb in ADVERB.findall(clause)], Counter(content)
