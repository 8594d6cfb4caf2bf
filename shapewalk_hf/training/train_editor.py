"""Train the decoupled MLP editor on cached latents and text features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.errors import run_script
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.language.clauses import passages
from shapewalk_hf.models import LatentEditorConfig, LatentEditorModel, PointAutoencoder
from shapewalk_hf.models.base import model_type
from shapewalk_hf.models.text import TextEncoder, encoder_name
from shapewalk_hf.training.chain_data import ChainSet, load_chains
from shapewalk_hf.training.features import shape_latents, text_features
from shapewalk_hf.training.loop import Batch, Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser

RULE_BASED_SHARE = 0.4  # Of the instructions drawn; the rest are any of the edit's.

PRESETS = {
    "tiny": Preset(
        {"direction_widths": [32], "magnitude_widths": [16], "by_clause": True},
        Schedule(steps=20, batch_size=16, learning_rate=1e-3, checks=2),
        {"realistic": 20},
    ),
    "compact": Preset(
        {"direction_widths": [512, 512, 512], "dropout": 0.0, "by_clause": True},
        Schedule(steps=20_000, batch_size=256, learning_rate=2e-3, weight_decay=0.1, validation_size=16384),
        {"realistic": 8000, "random": 2500},
    ),
    "paper": Preset(
        {}, Schedule(steps=195_000, batch_size=128, learning_rate=1e-4, warmup=8 / 60, checks=60), {"realistic": 26_000}
    ),
}


class Wordings(NamedTuple):
    """`passages[e, k]` lists those of edit e's instruction k, padded with -1. It has `counts[e]` instructions."""

    passages: Ints
    counts: Ints


@dataclass(frozen=True)
class Edits:
    """Single steps. The last row of `texts` is zero, for padding."""

    latents: Tensor
    sources: Ints
    texts: Tensor
    wordings: Wordings

    def __len__(self) -> int:
        return len(self.sources)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        chosen = rng.integers(self.wordings.counts[indices]) * (rng.random(len(indices)) > RULE_BASED_SHARE)
        rows, sources = self.wordings.passages[indices, chosen], self.sources[indices]
        return {
            "latent": self.latents[sources],
            "text": self.texts[rows].sum(dim=1),
            "target": self.latents[sources + 1],
        }


def index_wordings(splits: tuple[ChainSet, ...], by_clause: bool) -> tuple[list[str], list[Wordings]]:
    """Every distinct passage, shortest first, and where each split's instructions stand among them."""
    parts = {
        text: passages(text, by_clause)
        for text in {text for chains in splits for texts in chains.instructions for text in texts}
    }
    distinct = sorted(
        {part for found in parts.values() for part in found}, key=lambda part: (part.count(" "), len(part), part)
    )
    rows, longest = {part: row for row, part in enumerate(distinct)}, max(map(len, parts.values()))
    wordings = []
    for chains in splits:
        counts = np.array([len(texts) for texts in chains.instructions])
        table = np.full((len(counts), counts.max(), longest), -1)
        for edit, texts in enumerate(chains.instructions):
            for place, text in enumerate(texts):
                table[edit, place, : len(parts[text])] = [rows[part] for part in parts[text]]
        wordings.append(Wordings(table, counts))
    return distinct, wordings


def load_autoencoder(name: str) -> PointAutoencoder:
    """A trained autoencoder, or the one inside an editor."""
    if model_type(name) == LatentEditorConfig.model_type:
        return LatentEditorModel.from_pretrained(name).autoencoder
    return PointAutoencoder.from_pretrained(name)


def main() -> None:
    parser = options_parser(__doc__, PRESETS, "outputs/editor")
    parser.add_argument(
        "--autoencoder", default="shapewalk-mlp", help="a trained autoencoder, or an editor that holds one"
    )
    parser.add_argument(
        "--text_encoder", default=LatentEditorConfig().text_encoder, help="a BERT-like model: a Hub id or a folder"
    )
    options = parser.parse_args()
    run, preset = Run(options), PRESETS[options.preset]
    accelerator = run.accelerator
    text_name = encoder_name(options.text_encoder)
    with accelerator.local_main_process_first():
        autoencoder = load_autoencoder(options.autoencoder).to(accelerator.device).eval()
        text_encoder = TextEncoder(text_name, accelerator.device)
        splits = load_chains(options.dataset, options.category, preset.amounts)

    config = LatentEditorConfig(
        autoencoder=autoencoder.config,
        category=splits[0].category,
        text_encoder=text_name,
        text_size=text_encoder.network.config.hidden_size,
        **preset.config,
    )
    model = LatentEditorModel(config)
    model.autoencoder.load_state_dict(autoencoder.state_dict())
    model.autoencoder.requires_grad_(False)

    distinct, wordings = index_wordings(splits, config.by_clause)
    features = text_features(accelerator, distinct, text_encoder)
    model.whitening.fit(features[np.unique(wordings[0].passages[wordings[0].passages >= 0])])
    texts = torch.cat([model.whitening(features), torch.zeros(1, config.text_size)])
    examples, validation = (
        Edits(shape_latents(accelerator, chains, autoencoder), chains.sources, texts, found)
        for chains, found in zip(splits, wordings, strict=True)
    )
    run.train(model, examples, validation, preset.schedule)


if __name__ == "__main__":
    run_script(main)
