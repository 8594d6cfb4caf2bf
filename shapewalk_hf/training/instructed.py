"""What the scripts that train on edits share: their options, and their data."""

import argparse
from typing import Any

from shapewalk_hf.evaluation.tables import EditTable, is_table
from shapewalk_hf.models import VecSetAutoencoder
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.text import BERT, encoder_name
from shapewalk_hf.training.edits import Edits, load_edits
from shapewalk_hf.training.runs import Preset, Run


def add_edit_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--autoencoder", default="shapewalk-mlp", help="a trained one, or an editor that holds one")
    parser.add_argument("--text_encoder", default=BERT, help="a BERT-like model: a Hub id or a folder")
    table = parser.add_argument_group("with a .csv or .tsv table as --dataset")
    table.add_argument("--shapes", help="the folder of its shapes, if not the table's own")
    table.add_argument("--up", help="their upward axis, such as +y; worked out for each if not given")
    table.add_argument("--front", help="the axis that they face, as in --front=-z")
    return parser


def edits_for(run: Run, preset: Preset, autoencoder: Autoencoder) -> tuple[Edits, Edits, dict[str, Any]]:
    """The train and validation edits, and the preset's config with what they settle."""
    options, text_encoder = run.options, encoder_name(run.options.text_encoder)
    if isinstance(autoencoder, VecSetAutoencoder):
        raise ValueError(f"Cannot use {options.autoencoder} here: its latent is a set. Use train_diffusion.py.")
    dataset = options.dataset
    if is_table(dataset):
        dataset = EditTable.read(dataset, options.shapes, options.category, options.up, options.front)
    train, validation = load_edits(
        run.accelerator,
        autoencoder,
        dataset,
        category=options.category,
        num_chains=preset.amounts,
        text_encoder=text_encoder,
        reading=preset.config.get("reading", "pooled"),
    )
    settled = {"category": train.category, "text_encoder": text_encoder, "text_size": train.texts.shape[1]}
    return train, validation, preset.config | settled
