"""Train a latent editor on cached latents and text features: ours, or one of the paper's."""

import argparse
from collections.abc import Sequence

from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.errors import run_script
from shapewalk_hf.evaluation.tables import is_table
from shapewalk_hf.models import LatentEditorConfig, LatentEditorModel
from shapewalk_hf.models.latent_editor.configuration import PAPER_VARIANTS
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.training.instructed import add_edit_options, edits_for
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.rollouts import RolloutLoss, Rollouts
from shapewalk_hf.training.runs import Preset, Run, options_parser

ROLLOUT_STEPS = 4
# As many steps as the paper's 60 epochs over its 316,236 edits.
PAPER_SCHEDULE = Schedule(
    steps=148_200, batch_size=128, learning_rate=1e-4, warmup=8 / 60, betas=(0.9, 0.999), checks=60
)
PRESETS = {
    "tiny": Preset(
        {"reading": "tokens", "modulated_blocks": 1, "modulated_width": 16, "condition_width": 16},
        Schedule(steps=20, batch_size=16, learning_rate=1e-3, checks=2, validation_size=64),
        {"realistic": 20},
    ),
    "compact": Preset(
        {"reading": "tokens", "modulated_blocks": 4, "modulated_width": 320},
        Schedule(steps=20_000, batch_size=128, learning_rate=1.5e-3, weight_decay=0.1),
        {"realistic": DEFAULT_CHAINS, "random": DEFAULT_CHAINS // 2},
    ),
    "paper": Preset(PAPER_VARIANTS["ours-512x4-decoupled"], PAPER_SCHEDULE, {"realistic": DEFAULT_CHAINS}),
}


def parser() -> argparse.ArgumentParser:
    options = add_edit_options(options_parser(__doc__, PRESETS, "outputs/editor"))
    options.add_argument(
        "--variant", choices=list(PAPER_VARIANTS), help="one of the paper's networks, on its schedule unless tiny"
    )
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    if options.variant and options.preset != "tiny":
        options.preset = "paper"
    run = Run(options)
    preset = run.preset(PRESETS)
    if options.variant:
        preset = preset._replace(config=PAPER_VARIANTS[options.variant])
    autoencoder = load_autoencoder(options.autoencoder)
    train, validation, config = edits_for(run, preset, autoencoder)
    model = LatentEditorModel(
        LatentEditorConfig(autoencoder=autoencoder.config, dataset_wording=not is_table(options.dataset), **config)
    )
    model.autoencoder.load_state_dict(autoencoder.state_dict())
    model.autoencoder.requires_grad_(False)
    model.adapt(train.latents, train.texts)
    if model.config.modulated_blocks:
        steps = 1 if is_table(options.dataset) else ROLLOUT_STEPS
        run.train(model, Rollouts(train, steps), Rollouts(validation, steps), preset.schedule, RolloutLoss(model))
    else:
        run.train(model, train, validation, preset.schedule)


if __name__ == "__main__":
    run_script(main)
