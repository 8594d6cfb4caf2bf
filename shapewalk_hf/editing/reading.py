"""The trained reader, as a function from clauses to their likeliest meanings."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import torch

from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.models import Reader
from shapewalk_hf.models.text import TextEncoder
from shapewalk_hf.programs.program import Program
from shapewalk_hf.understanding.clauses import Readings
from shapewalk_hf.understanding.frames import Frame
from shapewalk_hf.understanding.quantities import with_plain_quantity
from shapewalk_hf.understanding.spelling import Speller, tidied

READINGS = 12


class ClauseReader:
    def __init__(self, model: Reader) -> None:
        self.model, self.labels = model.eval(), [names.split() for names in model.config.labels]
        self.read = lru_cache(maxsize=4096)(self._readings)

    @cached_property
    def encoder(self) -> TextEncoder:
        return TextEncoder(self.model.config.text_encoder, self.model.device)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.model.config.vocabulary.split(), self.encoder.tokenizer.get_vocab())

    def tidied(self, instruction: str, program: Program) -> str:
        return tidied(instruction, lambda text: self.speller(text, phrasebook(program).words))

    def __call__(self, clauses: Sequence[str]) -> list[Readings]:
        return [list(self.read(with_plain_quantity(clause))) for clause in clauses]

    @torch.no_grad()
    def _readings(self, clause: str) -> Readings:
        tokens = self.encoder.tokens([clause])[None].to(self.model.device, self.model.dtype)
        logits = self.model(tokens, torch.ones_like(tokens[..., 0], dtype=torch.bool)).logits
        joint = torch.einsum("i,j,k->ijk", *(scores[0].float().softmax(dim=0) for scores in logits))
        chances, places = joint.flatten().topk(READINGS)
        numbers = torch.stack(torch.unravel_index(places, joint.shape), dim=1).tolist()
        frames = [Frame(*(names[number] for names, number in zip(self.labels, row, strict=True))) for row in numbers]
        return list(zip(frames, chances.tolist(), strict=True))
