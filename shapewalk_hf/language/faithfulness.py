"""Does a paraphrase still name the same part, direction, count and strength?

Entailment models pass "thinner" for "thicker" too often to be trusted with this, so it is decided by rule:
apart from grammar words and listed synonyms, a paraphrase must have exactly its source's words.
"""

from shapewalk_hf.language.clauses import clauses, words
from shapewalk_hf.language.templates import ADVERB, AFTER, BEFORE, INTENSITIES, NUMBERS, WITHIN, filled

PROBE = "slightly"  # Stands in a template's gap while it is paraphrased.
GRAMMAR = {"the", "a", "an", "of", "to", "on", "for", "it", "its", "is", "are", "be", "should", "must", "make"}
SYNONYMS = (
    ("add", "attach", "install", "put", "include", "added"),
    ("remove", "removed", "eliminate"),
    ("increase", "boost", "enlarge", "increased"),
    ("decrease", "reduce", "lessen", "decreased", "reduced"),
    ("raise", "lift", "elevate", "raised"),
    ("move", "shift", "push", "slide", "moved"),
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
    if len(parts) != 1 or not _says_the_same(parts[0], probe(template).lower()):
        return None
    if not (found := ADVERB.search(parts[0])):
        return parts[0]
    start, rest = parts[0][: found.start()], parts[0][found.end() :]
    following = next(iter(words(rest)), None)
    if words(start)[-1:] in (["the"], ["a"], ["of"], ["to"]):
        return None
    comparative = following in ("more", "less") or (bool(start) and str(following).endswith("er"))
    return f"{start}{AFTER if following is None else BEFORE if comparative else WITHIN}{rest}"


def _says_the_same(clause: str, source: str) -> bool:
    if [INTENSITIES[word] for word in ADVERB.findall(clause)] != [INTENSITIES[word] for word in ADVERB.findall(source)]:
        return False
    ours, theirs = (words(ADVERB.sub("", text)) for text in (clause, source))
    if any(ours.count(word) != theirs.count(word) for word in ("to", "a")):  # "Change the posts" is not "change to".
        return False
    said, meant = ([_PLAINEST.get(word, word) for word in found if word not in GRAMMAR] for found in (ours, theirs))
    # Only "the height of the seat" and "the seat should be raised" may put words in another order.
    return sorted(said) == sorted(meant) if {"of", "should", "must"} & (set(ours) - set(theirs)) else said == meant
