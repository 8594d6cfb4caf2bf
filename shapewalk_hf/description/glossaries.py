"""The five word lists of the text graph: built in from the editors' vocabulary, or counted in any corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from typing import Any

from shapewalk_hf.description.english import english
from shapewalk_hf.storage import PathLike, reading_json, write_json
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.lexicon import CORPUS, lexicon, rows

CATEGORIES = ("chair", "table")
RARE = 10
ROOT_WORDS = {"chair", "table", "desk", "stool", "vase"}
LONGEST_BORROWED = 3  # The editors' longer names are whole phrases, which the graph takes apart.


@dataclass(frozen=True)
class Glossaries:
    """Each maps a term to its meaning, which synonyms share: "armrest" to "arms", and "tall" to "height more"."""

    roots: Mapping[str, str]
    parts: Mapping[str, str]
    relations: Mapping[str, str]
    adjectives: Mapping[str, str]
    common: Mapping[str, str]

    @classmethod
    def from_corpus(cls, texts: Iterable[str], rare: int = RARE) -> Glossaries:
        """The lemmas that stand in each role more than `rare` times. A word can be in several lists.

        One that the built-in lists know keeps its meaning; any other means itself.
        """
        counts: dict[str, Counter[str]] = {field.name: Counter() for field in fields(cls)}
        for document in english().pipe(text.lower() for text in texts):
            for token in document:
                if token.is_alpha and (role := _role(token)):
                    counts[role][token.lemma_ if role != "adjectives" else token.text] += 1
        roots, parts = counts["roots"].copy(), counts["parts"].copy()
        # A part is often the subject of a sentence too, but a whole shape is seldom what something else has.
        for word in roots | parts:
            winner, loser = ("parts", "roots") if 4 * parts[word] > roots[word] else ("roots", "parts")
            counts[winner][word] += counts[loser].pop(word, 0)
        known = asdict(default_glossaries())
        lists = {name: sorted(word for word, count in found.items() if count > rare) for name, found in counts.items()}
        return cls(**{name: {word: known[name].get(word, word) for word in found} for name, found in lists.items()})

    @classmethod
    def load(cls, path: PathLike) -> Glossaries:
        with reading_json(path, "glossaries") as document:
            lists = {field.name: dict(document[field.name].items()) for field in fields(cls)}
            if not all(isinstance(meaning, str) for terms in lists.values() for meaning in terms.values()):
                raise ValueError("each meaning must be text.")
            return cls(**lists)

    def save(self, path: PathLike) -> None:
        write_json(path, "glossaries", asdict(self))

    @cached_property
    def terms(self) -> dict[str, tuple[str, str]]:
        """Each term's list and meaning. Of several lists, the later one here wins."""
        order = ("common", "relations", "parts", "adjectives", "roots")
        return {term: (name, meaning) for name in order for term, meaning in getattr(self, name).items()}

    @cached_property
    def words(self) -> list[str]:
        """Of all terms, those in the most terms first."""
        return [word for word, _ in Counter(word for term in self.terms for word in term.split()).most_common()]


@cache
def default_glossaries() -> Glossaries:
    lists: dict[str, dict[str, str]] = {field.name: {} for field in fields(Glossaries)}
    subjects = {subject for category in CATEGORIES for subject in meanings_of(category).subjects} - {"whole", "foot"}
    for (kind, label), found in lexicon().items():
        for term in (word.partition("/")[0].replace("-", " ") for word in found):
            words = term.split()
            if len(words) > LONGEST_BORROWED or ROOT_WORDS.intersection(words) or {"of", "two", "four"} & set(words):
                continue
            if kind in ("singular", "plural") and (label in subjects or label == "other"):
                lists["parts"].setdefault(term, term if label == "other" else label)
            elif kind == "adjective" and label != "other unsaid" and not label.startswith("count"):
                lists["adjectives"].setdefault(
                    term, label.replace("level", "height").replace("shortness more", "height less")
                )
    for kind, meaning, found_here in rows(CORPUS / "description_words.tsv"):
        for term in found_here.split("|"):
            for terms in lists.values():
                terms.pop(term, None)
            lists[kind if kind == "common" else f"{kind}s"][term] = meaning or term
    return Glossaries(**lists)


def _role(token: Any) -> str | None:
    """Of a word in a parsed sentence."""
    if token.pos_ in ("NOUN", "PROPN"):
        if token.dep_ == "compound":
            return "common"
        while token.dep_ == "conj":
            token = token.head
        if token.dep_ in ("ROOT", "nsubj", "nsubjpass", "attr"):
            return "roots"
        return "parts" if token.head.lemma_ in ("have", "with", "without", "on") else "common"
    if token.pos_ == "ADJ" or token.dep_ in ("amod", "acomp"):
        return "adjectives"
    return "relations" if token.pos_ in ("VERB", "ADP") else None
