"""Train the edit classifier, which tells the source of an edit from its target by the instruction."""

from collections.abc import Sequence

from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.errors import run_script
from shapewalk_hf.models import EditClassifier, EditClassifierConfig
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.text import encoder_name
from shapewalk_hf.training import train_editor
from shapewalk_hf.training.instructed import add_edit_options, edits_for
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser

PRESETS = {
    "tiny": train_editor.PRESETS["tiny"],
    "compact": Preset(
        {"reading": "tokens", "modulated_blocks": 2, "modulated_width": 192, "condition_width": 160, "points": 32_768},
        Schedule(steps=12_000, batch_size=256, learning_rate=2e-3, weight_decay=0.2, validation_size=16384),
        {"realistic": DEFAULT_CHAINS},
    ),
    "paper": Preset({}, train_editor.PAPER_SCHEDULE, {"realistic": DEFAULT_CHAINS}),
}


def main(arguments: Sequence[str] | None = None) -> None:
    options = add_edit_options(options_parser(__doc__, PRESETS, "outputs/classifier")).parse_args(arguments)
    run = Run(options)
    preset = run.preset(PRESETS)
    autoencoder = load_autoencoder(options.autoencoder)
    train, validation, config = edits_for(run, preset, autoencoder)
    model = EditClassifier(
        EditClassifierConfig(
            autoencoder=encoder_name(options.autoencoder),
            autoencoder_hash=autoencoder.fingerprint,
            latent_size=autoencoder.config.latent_size,
            **config,
        )
    )
    model.adapt(train.latents, train.texts)
    run.train(model, train, validation, preset.schedule)


if __name__ == "__main__":
    run_script(main)
