"""Text as the reader expects it: lower case, plain punctuation, digits, and typos put right."""

import re
import unicodedata
from collections.abc import Container, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shapewalk_hf.understanding.quantities import NUMBER_WORDS, with_digits

COMMON = 1200  # Only these words are corrected to: a rare one is as likely to be a wrong guess.
_PLAIN = str.maketrans(
    {
        "\u2018": "'",
        "\u2019": "'",
        "\u201c": '"',
        "\u201d": '"',
        "\u2013": ",",
        "\u2014": ",",
        "\u2212": "-",
        "\u2033": '"',
    }
)
_CONTRACTIONS = re.compile(r"\b(do|does|did|is|are|was|were|has|have|should|would|could|need)nt\b")


def plain(text: str) -> str:
    text = re.sub(r"(\d)([\u00bc-\u00be])", r"\1 \2", text.translate(_PLAIN))
    text = unicodedata.normalize("NFKC", text).lower().replace("w/o", "without").replace("w/", "with ")
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    return _CONTRACTIONS.sub(r"\1n't", re.sub(r"[\r\n]+", "; ", text))


def tidied(text: str) -> str:
    return with_digits(plain(text))


class Speller:
    """Replaces a word that is in no dictionary with the commonest of `vocabulary` that one slip would explain."""

    def __init__(self, vocabulary: Sequence[str], dictionary: Container[str]) -> None:
        self.vocabulary, self.known, self.dictionary = (
            [*vocabulary[:COMMON], *NUMBER_WORDS],
            set(vocabulary),
            dictionary,
        )

    def __call__(self, text: str, own_words: Container[str]) -> str:
        return re.sub(
            r"(?<![\w'])[a-z]{3,}(?![\w'])",
            lambda word: word[0] if word[0] in own_words else self._spelled(word[0]),
            text,
        )

    def _spelled(self, word: str) -> str:
        if word in self.known or word in self.dictionary:
            return word
        slips = 1 + (len(word) > 7)
        found = process.extract(word, self.vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
        # Letters that are swapped, doubled or undoubled are likelier slips than others.
        best = min(found, key=lambda match: (match[1], set(match[0]) != set(word), match[2]), default=None)
        return best[0] if best else word
