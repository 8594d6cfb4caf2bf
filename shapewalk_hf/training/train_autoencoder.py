"""Train the PC-AE on the shapes of ShapeWalk chains, sampled afresh at every step."""

from dataclasses import dataclass

import numpy as np
import torch

from shapewalk_hf.errors import run_script
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.models import PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.training.chain_data import ChainSet, load_chains
from shapewalk_hf.training.loop import Batch, Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser

FRAME_REACH = 12  # How many edits away the shape that sets the frame may be.
SCALE_JITTER = 0.04


PRESETS = {
    "tiny": Preset(
        {"encoder_widths": [16, 32], "decoder_widths": [32], "input_points": 128, "output_points": 128},
        Schedule(steps=20, batch_size=8, learning_rate=3e-3, checks=2, validation_size=16),
        {"realistic": 20},
    ),
    "compact": Preset(
        {"input_points": 1024, "output_points": 2048, "linear_weight": 0.05},
        Schedule(steps=20_000, batch_size=32, learning_rate=2e-3, validation_size=512),
        {"realistic": 8000, "random": 2500},
    ),
    "paper": Preset(
        {},
        Schedule(steps=400_000, batch_size=32, learning_rate=5e-4, weight_decay=0.0, checks=350),
        {"realistic": 26_000},
    ),
}


@dataclass(frozen=True)
class Clouds:
    """Each shape in the frame of a shape near it in its chain, as an editor that keeps one frame will meet it."""

    chains: ChainSet
    config: PointAutoencoderConfig

    def __len__(self) -> int:
        return len(self.chains.vectors)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        counts = (self.config.input_points, self.config.output_points)
        clouds = [self.chains.points(index, self._frame(index, rng), counts, rng) for index in indices.tolist()]
        points, target = (torch.from_numpy(np.stack(column)) for column in zip(*clouds, strict=True))
        return {"points": points, "target": target}

    def _frame(self, index: int, rng: np.random.Generator) -> Floats:
        chain = self.chains.chain_of(index)
        away = int(rng.integers(-FRAME_REACH, FRAME_REACH + 1)) if rng.random() < 0.7 else 0
        framing = self.chains.vertices(min(max(index + away, chain[0]), chain[-1]))
        return self.config.frame(framing * np.exp(SCALE_JITTER * rng.standard_normal()))


def main() -> None:
    options = options_parser(__doc__, PRESETS, "outputs/autoencoder").parse_args()
    run, preset = Run(options), PRESETS[options.preset]
    with run.accelerator.local_main_process_first():
        splits = load_chains(options.dataset, options.category, preset.amounts)
    model = PointAutoencoder(PointAutoencoderConfig(**preset.config))
    examples, validation = (Clouds(chains, model.config) for chains in splits)
    run.train(model, examples, validation, preset.schedule)


if __name__ == "__main__":
    run_script(main)
