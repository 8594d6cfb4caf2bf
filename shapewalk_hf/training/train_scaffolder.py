"""Train the text-to-shape network on the captions config. The switches are the supplement's three ablations."""

import argparse
from collections import Counter
from collections.abc import Sequence

import numpy as np

from shapewalk_hf.errors import run_script
from shapewalk_hf.models import Scaffolder, ScaffolderConfig
from shapewalk_hf.models.scaffolder.configuration import ATTENTIONS
from shapewalk_hf.models.scaffolder.text import encoded
from shapewalk_hf.training.captioned import CaptionedShapes, load_rows, parsed_captions
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser
from shapewalk_hf.training.scaffolding import ScaffoldingLoss

PRESETS = {
    "tiny": Preset(
        {"width": 16, "root_size": 8, "readings": 2, "resolution": 16, "refiner_width": 8},
        Schedule(steps=20, batch_size=8, learning_rate=3e-3, checks=2, validation_size=16),
        {"captions": 40},
    ),
    "compact": Preset(
        {},
        Schedule(steps=8000, batch_size=32, learning_rate=2e-3, clip=1.0, checks=10, validation_size=512, muon=True),
        {"captions": 15_000},
    ),
    # The supplement gives no sizes. This is ours for a GPU, on as many shapes as ten times Text2Shape's.
    "paper": Preset(
        {"width": 384, "root_size": 128, "readings": 16, "resolution": 64, "refiner_width": 256},
        Schedule(steps=200_000, batch_size=128, learning_rate=1e-3, clip=1.0, checks=100, muon=True),
        {"captions": 150_000},
    ),
}
RAREST_MEANING = 3


def parser() -> argparse.ArgumentParser:
    options = options_parser(__doc__, PRESETS, "outputs/scaffolder", of_category=False)
    options.add_argument(
        "--hierarchical", action=argparse.BooleanOptionalAction, default=True, help="or a flat decoder"
    )
    options.add_argument("--attention", choices=ATTENTIONS, default="graph", help="what parts attend to")
    options.add_argument("--refiner", action=argparse.BooleanOptionalAction, default=True, help="a field for detail")
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    run = Run(options)
    preset = run.preset(PRESETS)
    with run.accelerator.local_main_process_first():
        splits = load_rows(options.dataset, preset.amounts["captions"])
    parsed = [parsed_captions(run.accelerator, rows, options.attention) for rows in splits]
    counts = Counter(meaning for items in parsed[0] for item in items for meaning in item)
    vocabulary = "|".join(sorted(meaning for meaning, count in counts.items() if count >= RAREST_MEANING))
    switches = {name: getattr(options, name) for name in ("hierarchical", "attention", "refiner")}
    model = Scaffolder(config := ScaffolderConfig(vocabulary=vocabulary, **switches, **preset.config))
    train, validation = (
        CaptionedShapes(rows, np.stack(np.split(np.stack([encoded(items, config) for items in found]), len(rows))))
        for rows, found in zip(splits, parsed, strict=True)
    )
    run.train(model, train, validation, preset.schedule, ScaffoldingLoss(model))


if __name__ == "__main__":
    run_script(main)
