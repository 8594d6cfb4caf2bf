"""The reader's training clauses: model-written ones, and patterns filled from a model-written lexicon."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from shapewalk_hf.language.templates import ADVERBS
from shapewalk_hf.understanding.fragments import fragments
from shapewalk_hf.understanding.frames import ASIDE, OTHER, UNSAID, Frame
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.lexicon import CORPUS, lexicon, rows
from shapewalk_hf.understanding.quantities import with_plain_quantity
from shapewalk_hf.understanding.spelling import tidied

COMMON_SUBJECTS = {
    "whole": 5,
    UNSAID: 6,
    OTHER: 4,
    "legs": 5,
    "seat": 4,
    "back": 4,
    "arms": 3,
    "top": 3,
    "slats": 2,
    "body": 2,
    "neck": 2,
}
COMMON_ATTRIBUTES = {"thickness": 3, "width": 2, "height": 2, "level": 2, "length": 1.5, "size": 1.5, OTHER: 2}
DEGREES = [*(adverb for pair in ADVERBS for adverb in pair[1].split("|")), "a tad", "way", "even", "a little bit"]
OPENINGS = ("please", "now", "just", "also", "maybe", "ok", "i think", "actually", "honestly", "hey", "imo", "next")
ENDINGS = ("please", "pls", "thanks", "for me", "now", "too", "as well", "if possible", "if you can", "on this one")
ENDINGS_OF_DEGREE = (
    "a bit",
    "a lot",
    "quite a lot",
    "fairly",
    "slightly",
    "a touch",
    "overall",
    "than this",
    "than the other one",
    "than now",
)
OPPOSITE = {"more": "less", "less": "more"}


def as_read(text: str) -> str:
    """A clause as the reader will meet it."""
    return with_plain_quantity(" ".join(fragment.text for fragment in fragments(tidied(text))))


def written_clauses() -> dict[str, Frame]:
    return {
        as_read(clause): Frame(*labels)
        for path in sorted(CORPUS.glob("*_clauses.tsv"))
        for *labels, clauses in rows(path)
        for clause in clauses.split("|")
    }


class Grammar:
    """Draws labelled clauses. Common words are drawn more often."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.words = rng, defaultdict(list, lexicon())
        self.patterns = defaultdict[str, list[tuple[str, str]]](list)
        for attribute, direction, pattern in rows(CORPUS / "patterns.tsv"):
            self.patterns[attribute].append((direction, pattern))
        self.subjects = [UNSAID, *dict.fromkeys(label for kind, label in self.words if kind in ("singular", "plural"))]
        self.written = list(written_clauses().items())

    def clauses(self, count: int) -> Iterator[tuple[str, Frame]]:
        while count:
            if found := self._varied() if self.rng.random() < 0.3 else self._filled():
                text, frame = found
                if self.rng.random() < 0.12:
                    text = f"{self.rng.choice([*OPENINGS * 8, *self.words['opening', 'any']])} {text}"
                if self.rng.random() < 0.15:
                    graded = frame.direction in OPPOSITE and frame.attribute not in ("presence", "count")
                    text = f"{text} {self.rng.choice(ENDINGS + 2 * ENDINGS_OF_DEGREE * graded)}"
                if self.rng.random() < 0.2:
                    text = f"{text} {self.rng.choice(self.words['tail', 'any'])}"
                count -= 1
                yield as_read(text), frame

    def _word(self, kind: str, label: str) -> str:
        words = self.words[kind, label]
        return words[int(len(words) * self.rng.random() ** (1 if label.startswith(OTHER) else 1.7))]

    def _varied(self) -> tuple[str, Frame] | None:
        """A written clause with another name for its part."""
        text, frame = self.rng.choice(self.written)
        for kind in ("plural", "singular"):
            for name in sorted(self.words[kind, frame.subject], key=len, reverse=True):
                if frame.attribute != ASIDE and re.search(rf"(?<=the |its ){re.escape(name)}(?![\w'-])", text):
                    return re.sub(
                        rf"(?<=the |its ){re.escape(name)}\b", self._word(kind, frame.subject), text, count=1
                    ), frame
        return text, frame

    def _filled(self) -> tuple[str, Frame] | None:
        rng = self.rng
        subject = rng.choices(self.subjects, [COMMON_SUBJECTS.get(name, 1) for name in self.subjects])[0]
        kind = rng.choices(["*", "presence", "count", UNSAID, "idiom", "verb"], [10, 4, 1.2, 0.9, 2.5, 2.5])[0]
        attribute = kind if kind in ("presence", "count", UNSAID) else self._attribute(subject)
        if kind == "verb":
            attribute = "presence" if rng.random() < 0.3 else attribute
            direction, pattern = rng.choice(
                [row for row in self.patterns["*"] if "{verb}" in row[1]] + 15 * [("same", "{verb}")]
            )
        else:
            direction, pattern = rng.choice(self.patterns["*" if kind == "*" else attribute] or [("", "")])
        way = UNSAID if attribute == OTHER else rng.choice(list(OPPOSITE))
        slot = re.search(r"\{(plain|comparative|quality|verb)\}", pattern)
        word_kind = slot and {"plain": "adjective", "comparative": "adjective"}.get(slot[1], slot[1])
        if not pattern or (word_kind and not self.words[word_kind, f"{attribute} {way}"]):
            return None
        if attribute in ("presence", "count") and (
            subject == "whole" or "{amount}" in pattern or (subject == UNSAID and rng.random() < 0.7)
        ):
            return None
        slots = self._subject_slots(subject, attribute == "presence" and way == "more")
        if word_kind:
            word = self._word(word_kind, f"{attribute} {way}")
            slots |= {"plain": word.partition("/")[0], "comparative": word.partition("/")[2], "quality": word}
            slots["verb"] = word.replace("{}", slots["object"])
        slots |= {"little": rng.choice(DEGREES) * (rng.random() < 0.35), "n": str(rng.randint(2, 8)), "size": "45 cm"}
        slots["amount"] = "10 degrees" if attribute in ("lean", "splay") else rng.choice(["5 cm", "20%"])
        if not set(re.findall(r"\{(\w+)\}", pattern)) <= slots.keys():
            return None
        direction = {"same": way, "opposite": OPPOSITE.get(way, way)}.get(direction, direction)
        text = pattern.format(**slots).replace("them is", "they are").replace("them are", "they are")
        return text, Frame(subject, attribute, UNSAID if attribute == OTHER and direction != "keep" else direction)

    def _attribute(self, subject: str) -> str:
        """Mostly one that the subject has, but any must be read right to be refused right."""
        every = list(dict.fromkeys(label.split()[0] for kind, label in self.words if kind == "adjective"))
        own = {
            name
            for category in ("chair", "table", "vase")
            for name in meanings_of(category).attributes("whole" if subject == UNSAID else subject)
        }
        own |= {OTHER, "shortness"}
        return self.rng.choices(
            every, [COMMON_ATTRIBUTES.get(name, 1) * (1 if name in own else 0.2) for name in every]
        )[0]

    def _subject_slots(self, subject: str, new: bool) -> dict[str, str]:
        rng = self.rng
        if subject == UNSAID:
            pronoun, verb = rng.choice(
                [("it", "is")] * 5 + [("them", "are")] * 2 + [("this", "is"), ("this one", "is"), ("", "")]
            )
            return {"the": pronoun, "object": pronoun, "is": verb} | ({} if pronoun else {"bare": ""})
        singular, plural = (len(self.words[kind, subject]) for kind in ("singular", "plural"))
        many = (
            rng.random() < (0.8 if subject.endswith("s") and singular else plural / (plural + 2 * singular)) and plural
        )
        noun = self._word("plural" if many else "singular", subject)
        determiners = (
            ["the"] * 7
            + [""]
            + (
                ["this", "my"]
                if subject == "whole"
                else ["its", f"the {rng.choice(['chair', 'table', 'vase', 'target'])}'s"]
            )
        )
        slots = {
            "the": f"{rng.choice(determiners)} {noun}",
            "a": f"{rng.choice(['', '', 'some'])} {noun}" if many else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}",
            "bare": noun,
            "is": "are" if many else "is",
        }
        return (
            slots
            | {"object": slots["a" if new else "the"]}
            | ({"plural": self._word("plural", subject)} if plural else {})
        )
