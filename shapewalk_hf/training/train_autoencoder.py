"""Train an autoencoder on the shapes of ShapeWalk chains, sampled afresh at every step."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.errors import run_script
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models import PartAutoencoder, PartAutoencoderConfig, PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.models.autoencoder import Autoencoder, AutoencoderOutput
from shapewalk_hf.models.part_autoencoder.forms import learn_forms
from shapewalk_hf.models.point_autoencoder.configuration import SHAPENET_FRAME
from shapewalk_hf.models.regressor import coding
from shapewalk_hf.models.regressor.modeling import read_heads
from shapewalk_hf.programs.program import Program
from shapewalk_hf.training.chain_data import load_chains
from shapewalk_hf.training.loop import Batch
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.runs import Preset, Run, options_parser
from shapewalk_hf.training.shapes import FramedShapes

SHAPES_FOR_FORMS = 30_000
PARAMETER_WEIGHT = 0.07
LATENT_COST = 0.03  # Empties the directions that nothing reads, where the noise of sampling would gather.

PRESETS = {
    "tiny": Preset(
        {
            "resolution": 16,
            "channels": [8, 8],
            "bottleneck_widths": [32, 32],
            "decoder_widths": [32],
            "modes": 4,
            "input_points": 256,
            "output_points": 256,
        },
        Schedule(steps=20, batch_size=8, learning_rate=3e-3, checks=2, validation_size=16),
        {"realistic": 20},
    ),
    "compact": Preset(
        {},
        Schedule(steps=26_000, batch_size=64, learning_rate=2e-3, weight_decay=0.05, validation_size=1024),
        {"realistic": 26_000, "random": 13_000},
    ),
    "paper": Preset(
        dict(SHAPENET_FRAME),
        Schedule(steps=400_000, batch_size=32, learning_rate=5e-4, weight_decay=0.0, checks=350),
        {"realistic": 26_000},
    ),
}


@dataclass(frozen=True)
class Clouds:
    shapes: FramedShapes
    model: Autoencoder

    def __len__(self) -> int:
        return len(self.shapes)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        rows = [self._example(index, rng) for index in indices.tolist()]
        return {name: torch.from_numpy(np.stack([row[name] for row in rows])) for name in rows[0]}

    def _example(self, index: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        program, (vector, shape, vertices) = self.shapes.chains.program, self.shapes.draw(index, rng)
        return {
            "points": Surface(vertices, shape.faces).points(self.model.config.input_points, rng).astype("f4"),
            "values": coding.encode(program, vector, shape.vertices).astype("f4"),
            "exists": program.existing(vector).astype("f4"),
            **self.model.targets(shape, vertices, rng),
        }


class Objective(nn.Module):
    """The model's loss, and that of a linear head which reads the program's parameters off the latent.

    The head is not kept. It makes the latent notice small parts, and move in straight lines under an edit.
    """

    def __init__(self, model: Autoencoder, program: Program, parameter_weight: float) -> None:
        super().__init__()
        self.model, self.sizes, self.parameter_weight = model, coding.head_sizes(program), parameter_weight
        self.heads = nn.Linear(model.config.latent_size, sum(self.sizes))

    def forward(self, values: Tensor, exists: Tensor, **inputs: Tensor) -> AutoencoderOutput:
        output = self.model(**inputs)
        reading = read_heads(self.heads(output.latent), self.sizes, values, exists)
        cost = LATENT_COST * output.latent.float().square().mean()
        return AutoencoderOutput(loss=output.loss + self.parameter_weight * (reading.loss + cost))


def main() -> None:
    options = options_parser(__doc__, PRESETS, "outputs/autoencoder").parse_args()
    run, paper = Run(options), options.preset == "paper"
    preset = run.preset(PRESETS)
    with run.accelerator.local_main_process_first():
        train, validation = load_chains(options.dataset, options.category, preset.amounts)
    config = (PointAutoencoderConfig if paper else PartAutoencoderConfig)(**preset.config)
    shapes = FramedShapes(train, config, varied=not paper)
    model: Autoencoder
    if paper:
        model = PointAutoencoder(config)
    else:
        rng = np.random.default_rng(options.seed)
        drawn = (shapes.draw(index, rng)[1:] for index in rng.permutation(len(shapes))[:SHAPES_FOR_FORMS])
        model = PartAutoencoder.with_forms(learn_forms(drawn, config.modes), **preset.config)
    objective = Objective(model, train.program, 0.0 if paper else PARAMETER_WEIGHT)
    run.train(model, Clouds(shapes, model), Clouds(FramedShapes(validation, config), model), preset.schedule, objective)


if __name__ == "__main__":
    run_script(main)
