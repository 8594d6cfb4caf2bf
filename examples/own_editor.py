"""Train a network of your own on the cached features, and run the benchmark on it.

accelerate launch examples/own_editor.py [--help]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from shapewalk_hf import evaluate
from shapewalk_hf.evaluation.markdown import summary
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.text import BERT, TextEncoder
from shapewalk_hf.training.edits import load_edits
from shapewalk_hf.training.loop import latest_checkpoint, train
from shapewalk_hf.training.optimising import Schedule


class Output(NamedTuple):
    loss: Tensor | None
    latent: Tensor


class GatedEditor(nn.Module):
    """The text gates the shape's features. `forward` takes what a batch holds."""

    def __init__(self, latent_size: int, text_size: int, width: int = 256) -> None:
        super().__init__()
        self.shape, self.step = nn.Linear(latent_size, width), nn.Linear(width, latent_size)
        self.gate = nn.Sequential(nn.BatchNorm1d(text_size), nn.Linear(text_size, width), nn.ReLU())

    def forward(self, latent: Tensor, text: Tensor, passages: Tensor, target: Tensor | None = None) -> Output:
        edited = latent + self.step(self.shape(latent) * self.gate(text))
        return Output(None if target is None else nn.functional.mse_loss(edited, target), edited)


class Entrant(NamedTuple):
    """The benchmark needs an `autoencoder` and a `move`."""

    network: GatedEditor
    autoencoder: Autoencoder
    words: TextEncoder

    def move(self, latents: Tensor, instructions: Sequence[str]) -> Tensor:
        text, passages = self.words.read(instructions, "pooled")
        return self.network(latents.to(text.device), text, passages).latent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output_dir", type=Path, default=Path("outputs/own_editor"))
    parser.add_argument("--train_chains", type=int, default=1000)
    parser.add_argument("--test_chains", type=int, default=20)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--text_encoder", default=BERT)
    options, accelerator = parser.parse_args(), Accelerator()
    torch.manual_seed(0)

    autoencoder, amounts = load_autoencoder("shapewalk-mlp"), {"realistic": options.train_chains}
    edits, validation = load_edits(accelerator, autoencoder, num_chains=amounts, text_encoder=options.text_encoder)
    network = GatedEditor(edits.latents.shape[1], edits.texts.shape[1])
    train(
        network,
        edits,
        validation,
        Schedule(steps=options.steps, batch_size=128, learning_rate=1e-3),
        accelerator=accelerator,
        output_dir=options.output_dir,
        resume_from=latest_checkpoint(options.output_dir),
    )
    entrant = Entrant(network.eval(), autoencoder, TextEncoder(options.text_encoder, accelerator.device))
    accelerator.print(summary(evaluate({"gated": entrant}, num_chains=options.test_chains)))
