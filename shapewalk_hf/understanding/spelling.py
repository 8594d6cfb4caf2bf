"""Text as the reader expects it: lower case, plain punctuation, digits, and typos put right."""

import re
import unicodedata
from collections.abc import Callable, Container, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shapewalk_hf.understanding.quantities import NUMBER_WORDS, with_digits, with_totals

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


def tidied(instruction: str, spelled: Callable[[str], str] = str) -> str:
    return with_totals(with_digits(spelled(plain(instruction))))


def respelled(
    text: str,
    is_word: Callable[[str], bool],
    vocabulary: Sequence[str],
    unlikeliness: Callable[[str, str], tuple[bool, ...]],
    long_word: int,
) -> str:
    """What is no word becomes the vocabulary's that is one slip away, or two if it has `long_word` letters.

    Between equals, `unlikeliness` of what was typed and what may be meant decides, and then the vocabulary's order.
    """

    def spelled(found: re.Match[str]) -> str:
        if is_word(word := found[0]):
            return word
        slips = 1 + (len(word) >= long_word)
        close = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return min(close, key=lambda hit: (hit[1], unlikeliness(word, hit[0]), hit[2]), default=(word,))[0]

    return re.sub(r"(?<![\w'])[a-z]{3,}(?![\w'])", spelled, text)


class Speller:
    """Replaces a word that is in no dictionary with the commonest of `vocabulary` that one slip would explain."""

    def __init__(self, vocabulary: Sequence[str], dictionary: Container[str]) -> None:
        self.vocabulary, self.known, self.dictionary = (
            [*vocabulary[:COMMON], *NUMBER_WORDS],
            set(vocabulary),
            dictionary,
        )

    def __call__(self, text: str, own_words: Container[str]) -> str:
        return respelled(
            text,
            lambda word: word in own_words or word in self.known or word in self.dictionary,
            self.vocabulary,
            lambda typed, meant: (set(typed) != set(meant),),  # Most slips swap, double or undouble a letter.
            long_word=8,
        )
