"""spaCy's English model, which is an optional extra."""

from functools import cache
from typing import Any

MODEL = "en_core_web_sm"


@cache
def english() -> Any:
    try:
        import spacy
    except ImportError as error:
        raise OSError(
            f'Descriptions need spaCy. In your clone, run: pip install ".[create]" && python -m spacy download {MODEL}'
        ) from error
    try:
        return spacy.load(MODEL, exclude=["ner"])
    except OSError as error:
        raise OSError(f"Descriptions need spaCy's English model. Run: python -m spacy download {MODEL}") from error


@cache
def dictionary() -> frozenset[str]:
    """The lemmatiser's words and irregular forms, and the stop words."""
    tables = [english().get_pipe("lemmatizer").lookups.get_table(name) for name in ("lemma_index", "lemma_exc")]
    return frozenset(english().Defaults.stop_words).union(*(words for table in tables for words in table.values()))
