import json
import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from accelerate import Accelerator
from accelerate.commands.config.config_args import load_config_from_file
from transformers import AutoConfig, AutoModel

from shapewalk_hf import Shape, ShapeEditor, evaluate
from shapewalk_hf.evaluation.results import Results
from shapewalk_hf.models import PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.models.autoencoder import Autoencoder, AutoencoderConfig
from shapewalk_hf.training import reproduce, train_editor
from shapewalk_hf.training.features import cached_features
from shapewalk_hf.training.loop import StepBatches, latest_checkpoint, train
from shapewalk_hf.training.optimising import Muon, Schedule
from shapewalk_hf.training.runs import command_line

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
            torch.nn.Linear(1, 64),
            torch.nn.BatchNorm1d(64),
            torch.nn.Dropout(0.1),
            torch.nn.Linear(64, 64),
            torch.nn.Linear(64, 1),
        )

    def forward(self, x, y):
        return SimpleNamespace(loss=(self.layers(x) - y).square().mean())


def trained(folder, schedule=SCHEDULE, **options):
    model = Regressor()
    return model, train(
        model, Line(), Line(), schedule, accelerator=Accelerator(cpu=True), output_dir=folder, **options
    )


@pytest.mark.parametrize("changes", [{}, {"ema": 0.9, "muon": True, "accumulation": 2}])
def test_an_interrupted_run_resumes_to_the_same_weights(changes, tmp_path):
    schedule = replace(SCHEDULE, **changes)

    def interrupt(step):
        if step == 25:
            raise KeyboardInterrupt

    whole, progress = trained(tmp_path / "whole", schedule)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "cut", schedule, on_step=interrupt)
    resumed, _ = trained(tmp_path / "cut", schedule, resume_from=latest_checkpoint(tmp_path / "cut"))
    assert progress.best_loss < 0.5 * progress.history[0][1]
    assert all(torch.equal(value, resumed.state_dict()[name]) for name, value in whole.state_dict().items())
    assert [path.name for path in (tmp_path / "cut").iterdir()] == ["checkpoint-60"]


def test_workers_change_nothing(tmp_path):
    (alone, _), (helped, _) = (trained(tmp_path / str(workers), workers=workers) for workers in (0, 2))
    assert all(torch.equal(value, helped.state_dict()[name]) for name, value in alone.state_dict().items())


def test_accumulation_changes_nothing_and_the_average_is_what_is_kept(tmp_path):
    def weight(**changes):
        model = Regressor()
        model.layers = torch.nn.Linear(1, 1)
        schedule, folder = replace(SCHEDULE, steps=20, checks=1, **changes), tmp_path / "-".join(["run", *changes])
        train(model, Line(), Line(), schedule, accelerator=Accelerator(cpu=True), output_dir=folder)
        return model.layers.weight.item()

    plain = weight()
    assert weight(accumulation=2) == pytest.approx(plain, abs=1e-5) and weight(ema=0.99) < plain - 1e-3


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
def test_a_script_learns_and_does_not_overwrite_its_run(model, tiny_bert, tmp_path, monkeypatch):
    def script(*more):
        text = [f"--text_encoder={tiny_bert}"] * (model == "reader")
        monkeypatch.setattr("sys.argv", ["script", "--preset=tiny", f"--output_dir={tmp_path}", *text, *more])
        runpy.run_path(Path(__file__).parents[1] / f"training/train_{model}.py", run_name="__main__")

    script()
    history = json.loads((tmp_path / "training.json").read_text())["history"]
    assert history[-1][1] < history[0][1]
    assert AutoModel.from_pretrained(tmp_path).config.model_type.endswith(model)
    with pytest.raises(SystemExit, match="holds an earlier run"):
        script()
    with pytest.raises(SystemExit, match="Cannot resume with --seed 1"):
        script("--seed=1", "--resume_from_checkpoint")


def test_two_processes_train_an_editor_that_opens_and_edits(launch, tiny_bert, tmp_path):
    PointAutoencoder(PointAutoencoderConfig(input_points=64, output_points=64)).save_pretrained(tmp_path / "ae")
    arguments = ["--preset", "tiny", "--output_dir", tmp_path / "editor", "--autoencoder", tmp_path / "ae"]
    done = launch("training/train_editor.py", *arguments, "--text_encoder", tiny_bert, processes=2)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "editor/training.json").read_text())["processes"] == 2

    editor, chair = ShapeEditor.from_pretrained(tmp_path / "editor"), Shape.default("chair")
    assert not torch.equal(editor.edit(chair, "raise the seat").latent, editor.edit(chair, "lower the seat").latent)


class BoxConfig(AutoencoderConfig):
    model_type = "box"
    latent_size = 6


class Box(Autoencoder):
    """Somebody else's autoencoder, which keeps only the bounding box."""

    config: BoxConfig

    def __init__(self, config):
        super().__init__(config)
        self.mix = torch.nn.Parameter(torch.rand(64, 3))
        self.post_init()

    def encode(self, points):
        return torch.cat(points.aminmax(dim=1), dim=1)

    def decode(self, latent):
        return torch.lerp(latent[:, None, :3], latent[:, None, 3:], self.mix)


def test_an_editor_trains_on_any_autoencoders_latent(tiny_bert, tmp_path):
    AutoConfig.register("box", BoxConfig)
    AutoModel.register(BoxConfig, Box)
    (box := Box(BoxConfig())).save_pretrained(tmp_path / "box")
    options = [
        f"--autoencoder={tmp_path / 'box'}",
        f"--text_encoder={tiny_bert}",
        f"--output_dir={tmp_path / 'editor'}",
    ]
    train_editor.main(["--preset=tiny", "--variant=late-fusion-256-coupled", *options])
    assert ShapeEditor.from_pretrained(tmp_path / "editor").edit(Shape.default("chair"), "add arms").points.shape == (
        64,
        3,
    )
    assert evaluate(tmp_path / "editor", num_chains=2, diagnostics=False).autoencoder_hash == box.fingerprint


def test_the_reproduction_trains_and_reports(launch, tiny_bert, tmp_path):
    options = ["--preset=tiny", f"--text_encoder={tiny_bert}", f"--output_dir={tmp_path}", "--num_chains=2", "--jobs=1"]
    done = launch("training/reproduce.py", *options, "--models", "direct-gen", "ours-512x4-decoupled", "classifier")
    assert done.returncode == 0, done.stderr
    results = Results.load(tmp_path / "editing/results.json")
    assert results["direct-gen"].scores != results["ours-512x4-decoupled, oracle direction"].scores
    assert "**random**" in (tmp_path / "recognition/results.md").read_text()
    for other in ("max_steps", "num_chains"):
        with pytest.raises(ValueError, match=f"Cannot resume with --{other} 3"):
            reproduce.main([*options, f"--{other}=3"])


def test_a_researchers_own_module_trains_and_is_evaluated(launch, tiny_bert, tmp_path):
    options = ["--train_chains=20", "--test_chains=2", "--steps=40", f"--text_encoder={tiny_bert}"]
    done = launch("examples/own_editor.py", *options, f"--output_dir={tmp_path}")
    assert done.returncode == 0, done.stderr
    assert "| gated, oracle direction |" in done.stdout
    history = json.loads((tmp_path / "checkpoint-40/progress.json").read_text())["history"]
    assert history[-1][1] < history[0][1]


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("training/accelerate/*.yaml")), ids=lambda path: path.stem
)
def test_accelerate_reads_its_configs(path):
    config = load_config_from_file(str(path))
    assert (config.distributed_type == "MULTI_GPU") == (config.num_processes > 1) == path.stem.startswith("several")


@pytest.mark.parametrize("size", [(64, 96), (96, 64)])
def test_muon_steps_as_torchs_does(size):
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.zeros(size)) for _ in range(2))
    settings = {"lr": 0.01, "weight_decay": 0.1}
    optimizers = Muon([ours], settings), torch.optim.Muon([theirs], **settings, adjust_lr_fn="match_rms_adamw")
    for gradient in torch.randn(4, *size):
        ours.grad, theirs.grad = gradient, gradient.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * theirs.norm()


def test_a_card_gets_no_local_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "client/edits").mkdir(parents=True)
    words = ["--dataset", "client/edits", "--output_dir=/home/me/run", "--text_encoder", "org/bert"]
    monkeypatch.setattr("sys.argv", ["/opt/train.py", *words])
    assert command_line().endswith("training/train.py --dataset edits --output_dir=run --text_encoder org/bert")
