import json
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from accelerate import Accelerator
from transformers import AutoModel

from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.models import PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.training.features import cached_features
from shapewalk_hf.training.loop import Schedule, StepBatches, latest_checkpoint, train

SCHEDULE = Schedule(steps=60, batch_size=8, learning_rate=0.05, checks=6)


class Line:
    def __len__(self):
        return 40

    def batch(self, indices, rng):
        x = torch.tensor(indices[:, None] / 40 + rng.normal(0, 0.01, (len(indices), 1)), dtype=torch.float32)
        return {"x": x, "y": 3 * x}


class Regressor(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(1, 16), torch.nn.BatchNorm1d(16), torch.nn.Dropout(0.1), torch.nn.Linear(16, 1)
        )

    def forward(self, x, y):
        return SimpleNamespace(loss=(self.layers(x) - y).square().mean())


def trained(folder, **options):
    model = Regressor()
    return model, train(
        model, Line(), Line(), SCHEDULE, accelerator=Accelerator(cpu=True), output_dir=folder, **options
    )


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    def interrupt(step):
        if step == 25:
            raise KeyboardInterrupt

    whole, progress = trained(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "cut", on_step=interrupt)
    resumed, _ = trained(tmp_path / "cut", resume_from=latest_checkpoint(tmp_path / "cut"))
    assert progress.best_loss < 0.5 * progress.history[0][1]
    assert all(torch.equal(value, resumed.state_dict()[name]) for name, value in whole.state_dict().items())
    assert [path.name for path in (tmp_path / "cut").iterdir()] == ["checkpoint-60"]


def test_processes_share_each_batch_and_an_epoch_covers_every_example():
    shares = [[StepBatches(Line(), SCHEDULE, rank, 2).indices(step) for rank in range(2)] for step in range(5)]
    assert sorted(np.ravel(shares)) == list(range(40))
    assert set(np.ravel(shares[3])) == set(StepBatches(Line(), SCHEDULE, 0, 1).indices(3))


def test_features_are_computed_once_for_each_key():
    computed = []

    def compute(shard):
        computed.append(shard)
        return torch.full((2, 1), len(computed))

    cached_features(Accelerator(cpu=True), "", ["a", "b"], compute)
    assert cached_features(Accelerator(cpu=True), "", ["a", "c"], compute).ravel().tolist() == [1, 1, 3, 3]


@pytest.mark.parametrize("model", ["autoencoder", "regressor", "reader"])
def test_a_script_learns_and_does_not_overwrite_its_run(model, launch, tiny_bert, tmp_path):
    arguments = (f"training/train_{model}.py", "--preset", "tiny", "--output_dir", tmp_path)
    first = launch(*arguments, *["--text_encoder", tiny_bert] * (model == "reader"))
    assert first.returncode == 0, first.stderr
    history = json.loads((tmp_path / "training.json").read_text())["history"]
    assert history[-1][1] < history[0][1]
    assert AutoModel.from_pretrained(tmp_path).config.model_type.endswith(model)
    assert "holds an earlier run" in launch(*arguments).stderr


def test_two_processes_train_an_editor_that_opens_and_edits(launch, tiny_bert, tmp_path):
    PointAutoencoder(PointAutoencoderConfig(input_points=64, output_points=64)).save_pretrained(tmp_path / "ae")
    arguments = ["--preset", "tiny", "--output_dir", tmp_path / "editor", "--autoencoder", tmp_path / "ae"]
    done = launch("training/train_editor.py", *arguments, "--text_encoder", tiny_bert, processes=2)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "editor/training.json").read_text())["processes"] == 2

    editor, chair = ShapeEditor.from_pretrained(tmp_path / "editor"), Shape.default("chair")
    assert not torch.equal(editor.edit(chair, "raise the seat").latent, editor.edit(chair, "lower the seat").latent)
