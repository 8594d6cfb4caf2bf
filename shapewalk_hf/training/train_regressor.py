"""Train the DGCNN that gives `fit` its first guess, on random program shapes. It sees no real mesh and no anchor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from shapewalk_hf.errors import run_script
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.models import Regressor, RegressorConfig
from shapewalk_hf.models.regressor import coding
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.programs.sampling import random_style, styled_vector
from shapewalk_hf.training.loop import Batch
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser

POOL = 4000  # Styled vectors, which examples recombine.

PRESETS = {
    "tiny": Preset(
        {"points": 64, "neighbours": 4, "edge_widths": [8], "trunk_widths": [16]},
        Schedule(20, 8, 3e-3, checks=2, validation_size=16),
    ),
    "compact": Preset(
        {"points": 384, "neighbours": 8, "pooled_width": 128, "trunk_widths": [256, 256]},
        Schedule(3500, 32, 5e-3, checks=7, validation_size=512),
    ),
    "paper": Preset({}, Schedule(200_000, 32, 3e-3, checks=100)),
}


@dataclass(frozen=True)
class RandomShapes:
    """An endless supply, wider than the styles: real designs mix their parts and stray from their ranges."""

    program: Program
    config: RegressorConfig
    seed: int

    def __len__(self) -> int:
        return POOL

    @cached_property
    def pool(self) -> Floats:
        rng = np.random.default_rng(self.seed)
        return np.array([styled_vector(self.program, random_style(self.program, rng), rng) for _ in range(POOL)])

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        columns = zip(*(self._example(self.pool[index], rng) for index in indices), strict=True)
        return dict(
            zip(
                ("points", "target", "exists"),
                (torch.from_numpy(np.array(column, np.float32)) for column in columns),
                strict=True,
            )
        )

    def _example(self, vector: Floats, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        program = self.program
        if program.exchangeable and rng.random() < 0.4:
            vector = np.where(
                program.exchangeable[rng.integers(len(program.exchangeable))], self.pool[rng.integers(POOL)], vector
            )
        low, high, step = program.limits
        noise = (0.15 * np.abs(vector) + step * (rng.random(len(step)) < 0.3)) * rng.standard_t(4, len(step))
        vector = program.canonical((vector + rng.uniform(0.3, 1.3) * noise * program.continuous).clip(low, high))
        assembly = program.build(vector)
        points = assembly.surface.points(self.config.points, rng)
        return (
            self.config.normalised(points),
            coding.encode(program, vector, assembly.vertices),
            program.existing(vector) * 1.0,
        )


def main() -> None:
    options = options_parser(__doc__, PRESETS, "outputs/regressor", on_chains=False).parse_args()
    run, preset, program = Run(options), PRESETS[options.preset], get_program(options.category)
    config = RegressorConfig(
        category=program.category,
        parameters=" ".join(program.names),
        head_sizes=coding.head_sizes(program),
        **preset.config,
    )
    run.train(Regressor(config), RandomShapes(program, config, 0), RandomShapes(program, config, 1), preset.schedule)


if __name__ == "__main__":
    run_script(main)
