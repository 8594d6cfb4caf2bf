"""Runs train_diffusion, and has each process write down the edits that it drew and its weights after the last step."""

import os

import torch

from shapewalk_hf.training import loop, runs, train_diffusion

seen, indices = [], loop.StepBatches.indices


def watched_indices(self, step):
    seen.extend((drawn := indices(self, step)).tolist())
    return drawn


def watched_train(objective, *arguments, output_dir, **options):
    def write(step):
        torch.save(
            {"seen": seen, "weights": objective.denoiser.state_dict()}, output_dir / f"rank-{os.environ['RANK']}.pt"
        )

    return loop.train(objective, *arguments, output_dir=output_dir, on_step=write, **options)


loop.StepBatches.indices, runs.train = watched_indices, watched_train
train_diffusion.main()
