"""Train the 3DShape2VecSet autoencoder on the shapes of ShapeWalk chains, with exact occupancy."""

from collections.abc import Sequence
from typing import Any

from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.errors import run_script
from shapewalk_hf.models import VecSetAutoencoder, VecSetConfig
from shapewalk_hf.models.vecset.configuration import CENTRED_FRAME
from shapewalk_hf.training.chain_data import load_chains
from shapewalk_hf.training.occupancy import Occupancies
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser
from shapewalk_hf.training.shapes import FramedShapes

COMPACT = {
    "local": True,
    "num_latents": 160,
    "spare_lattice": [4, 4, 3],
    "width": 96,
    "depth": 2,
    "heads": 3,
    "expansion": 2,
    "drop_path": 0.0,
    "kl_weight": 4e-3,
    "surface_level": -1.0,
}
PRESETS = {
    "tiny": Preset(
        COMPACT | {"num_latents": 32, "spare_lattice": [2, 2, 2], "input_points": 256, "width": 24, "local_width": 16},
        Schedule(steps=20, batch_size=4, learning_rate=3e-3, checks=2, validation_size=8),
        {"realistic": 20},
    ),
    "compact": Preset(
        COMPACT,
        Schedule(steps=13_000, batch_size=8, learning_rate=2.5e-3, clip=1.0, validation_size=256, checks=10, muon=True),
        {"realistic": DEFAULT_CHAINS, "random": DEFAULT_CHAINS // 2},
    ),
    "paper": Preset(
        dict(CENTRED_FRAME),
        Schedule(steps=200_000, batch_size=512, learning_rate=2e-4, warmup=5 / 200, checks=200),
        {"realistic": DEFAULT_CHAINS},
    ),
}
LOCAL_QUERIES: dict[str, Any] = {"volume": 192, "near": 832, "near_weight": 1.0}


def main(arguments: Sequence[str] | None = None) -> None:
    options = options_parser(__doc__, PRESETS, "outputs/vecset").parse_args(arguments)
    run = Run(options)
    preset = run.preset(PRESETS)
    with run.accelerator.local_main_process_first():
        train, validation = load_chains(options.dataset, options.category, preset.amounts)
    model = VecSetAutoencoder(config := VecSetConfig(**preset.config))
    queries = LOCAL_QUERIES if config.local else {}
    run.train(
        model,
        Occupancies(FramedShapes(train, config, varied=True), config, **queries),
        Occupancies(FramedShapes(validation, config), config, **queries),
        preset.schedule,
    )


if __name__ == "__main__":
    run_script(main)
