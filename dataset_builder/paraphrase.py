"""Rebuild the paraphrase bank with a T5 model, filtered for meaning, fluency and adequacy (paper, section 3.2)."""

import argparse
from collections.abc import Callable, Sequence

import torch
from tqdm.auto import tqdm
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from shapewalk_hf.language.faithfulness import faithful_wording, probe
from shapewalk_hf.language.instructions import PARAPHRASES, sentence
from shapewalk_hf.language.templates import BEFORE, every_change, templates
from shapewalk_hf.programs.parameters import Count
from shapewalk_hf.programs.registry import categories, get_program
from shapewalk_hf.storage import write_json

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LEAST_ADEQUACY = 0.9  # Parrot's threshold on the probability of entailment.
MOST_SURPRISE = 0.3  # How many more nats a token than its source a fluent paraphrase may cost.


def sources(category: str) -> list[str]:
    """For each change its rule-based wording and its first comparison; for a count, only the totals."""
    chosen = []
    for change in every_change(get_program(category)):
        found = templates(change)
        if isinstance(change.parameter, Count) and change.after:
            chosen += [text for text in found if text.startswith("use ")][:1]
        else:
            chosen += found[:1] + [text for text in found if BEFORE in text][:1]
    return chosen


@torch.no_grad()
def in_batches[Item, Result](
    title: str, items: Sequence[Item], size: int, work: Callable[[Sequence[Item]], list[Result]]
) -> list[Result]:
    return [result for start in tqdm(range(0, len(items), size), title) for result in work(items[start : start + size])]


def paraphrases(texts: Sequence[str], name: str, prompt: str, beams: int) -> list[list[str]]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name).to(DEVICE)

    def work(batch: Sequence[str]) -> list[list[str]]:
        tokens = tokenizer([prompt + text for text in batch], padding=True, return_tensors="pt").to(DEVICE)
        found = model.generate(
            **tokens, num_beams=beams, num_return_sequences=beams, max_new_tokens=tokens.input_ids.shape[1] + 1
        )
        decoded = tokenizer.batch_decode(found, skip_special_tokens=True)
        return [decoded[start : start + beams] for start in range(0, len(decoded), beams)]

    return in_batches("Paraphrasing", texts, 16, work)


def surprises(texts: Sequence[str], name: str) -> list[float]:
    """A language model's mean loss on each text."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name).to(DEVICE)

    def work(batch: Sequence[str]) -> list[float]:
        tokens = tokenizer(tokenizer.bos_token + batch[0], return_tensors="pt").input_ids.to(DEVICE)
        return [model(tokens, labels=tokens).loss.item()]

    return in_batches("Fluency", texts, 1, work)


def entailments(pairs: Sequence[tuple[str, str]], name: str) -> list[float]:
    """How surely each source entails its paraphrase."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSequenceClassification.from_pretrained(name).to(DEVICE),
    )
    label = next(index for index, text in model.config.id2label.items() if text.lower() == "entailment")

    def work(batch: Sequence[tuple[str, str]]) -> list[float]:
        tokens = tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt").to(DEVICE)
        return list(model(**tokens).logits.softmax(dim=1)[:, label].tolist())

    return in_batches("Adequacy", pairs, 16, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("model", help="a T5 paraphraser: a Hub id or a folder")
    parser.add_argument("--prompt", default="paraphrase: ", help="what the model expects before a sentence")
    parser.add_argument("--beams", type=int, default=8, help="candidates for each wording")
    parser.add_argument("--fluency_model", default="distilbert/distilgpt2", help="a causal language model")
    parser.add_argument("--adequacy_model", default="facebook/bart-large-mnli", help="an entailment model")
    parser.add_argument("--output", default=PARAPHRASES, help="by default the bank that the package reads")
    options = parser.parse_args()

    def spoken(wording: str) -> str:
        return sentence([probe(wording)])

    wordings = sorted(
        {text for category in categories() for text in sources(category)}, key=lambda text: (len(text), text)
    )
    known = {
        text.lower()
        for name in categories()
        for change in every_change(get_program(name))
        for text in templates(change)
    }
    candidates = paraphrases([spoken(text) for text in wordings], options.model, options.prompt, options.beams)
    faithful = {
        (text, faithful_wording(text, found))
        for text, beams in zip(wordings, candidates, strict=True)
        for found in beams
    }
    pairs = sorted((text, found) for text, found in faithful if found and found not in known)
    counts = {"sources": len(wordings), "candidates": len(wordings) * options.beams, "faithful_and_new": len(pairs)}

    texts = sorted({text for pair in pairs for text in pair})
    surprise = dict(zip(texts, surprises([spoken(text) for text in texts], options.fluency_model), strict=True))
    pairs = [(text, found) for text, found in pairs if surprise[found] < surprise[text] + MOST_SURPRISE]
    counts["fluent"] = len(pairs)

    bank: dict[str, list[str]] = {}
    adequacy = entailments([(spoken(text), spoken(found)) for text, found in pairs], options.adequacy_model)
    for (text, found), score in zip(pairs, adequacy, strict=True):
        if score >= LEAST_ADEQUACY:
            bank.setdefault(text, []).append(found)
    counts["adequate"] = sum(map(len, bank.values()))
    models = {name: getattr(options, name) for name in ("model", "fluency_model", "adequacy_model")}
    write_json(options.output, "paraphrases", {"written_by": models, "paraphrases": bank})
    print(counts)


if __name__ == "__main__":
    main()
