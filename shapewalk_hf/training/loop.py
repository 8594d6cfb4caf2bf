"""The training loop. A batch depends only on the seed and the step, so resuming and sharding need no state."""

import json
import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm.auto import tqdm

from shapewalk_hf.geometry.arrays import Ints

Batch = dict[str, Tensor]


class Examples(Protocol):
    def __len__(self) -> int: ...

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        """The model's keyword arguments for these examples. All randomness comes from `rng`."""


@dataclass(frozen=True)
class Schedule:
    """AdamW with a linear warm-up and a cosine decay. `batch_size` is over all processes."""

    steps: int
    batch_size: int
    learning_rate: float
    warmup: float = 0.03
    final_rate: float = 0.01
    weight_decay: float = 0.01
    betas: tuple[float, float] = (0.9, 0.99)
    clip: float = 3.0
    checks: int = 20
    validation_size: int = 4096
    seed: int = 0

    def rate(self, step: int) -> float:
        progress = (step + 1) / self.steps
        rise = (
            progress / self.warmup
            if progress < self.warmup
            else (1 + math.cos(math.pi * (progress - self.warmup) / (1 - self.warmup))) / 2
        )
        return self.learning_rate * (self.final_rate + (1 - self.final_rate) * rise)


@dataclass
class Progress:
    """`history` has the step, training loss and validation loss of each check."""

    step: int = 0
    history: list[tuple[int, float, float]] = field(default_factory=list)

    @property
    def best_loss(self) -> float:
        return min((loss for *_, loss in self.history), default=math.inf)


class StepBatches(Dataset[Batch]):
    """Item s is one process's share of the batch at step s. Each epoch is a new shuffle."""

    def __init__(self, examples: Examples, schedule: Schedule, rank: int, processes: int) -> None:
        if schedule.batch_size % processes or schedule.batch_size < 2 * processes:
            raise ValueError(
                f"Cannot share a batch of {schedule.batch_size} among {processes} processes: "
                "use a multiple, 2 or more each."
            )
        self.examples, self.schedule, self.rank, self.processes = examples, schedule, rank, processes

    def indices(self, step: int) -> Ints:
        size, count = self.schedule.batch_size, len(self.examples)
        epoch, place = divmod(step, max(count // size, 1))
        order = _shuffle(count, self.schedule.seed, epoch)
        return np.resize(order[place * size : (place + 1) * size], size)[self.rank :: self.processes]

    def __getitem__(self, step: int) -> Batch:
        return self.examples.batch(self.indices(step), np.random.default_rng([self.schedule.seed, step, self.rank]))


@lru_cache(maxsize=2)
def _shuffle(count: int, seed: int, epoch: int) -> Ints:
    return np.random.default_rng([seed, epoch]).permutation(count)


def train(
    model: nn.Module,
    examples: Examples,
    validation: Examples,
    schedule: Schedule,
    *,
    accelerator: Accelerator,
    output_dir: Path,
    resume_from: Path | None = None,
    workers: int = 0,
    on_step: Callable[[int], None] = lambda step: None,
) -> Progress:
    """Train a module whose output has a `loss`, and leave it with the weights of least validation loss.

    At each of `schedule.checks` checks, `output_dir/checkpoint-STEP` replaces the one before.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, betas=schedule.betas, weight_decay=schedule.weight_decay, fused=True)
    prepared, optimizer = accelerator.prepare(model, optimizer)
    progress, best = Progress(), _weights(model)
    if resume_from:
        accelerator.load_state(str(resume_from))
        progress, best = (
            Progress(**json.loads((resume_from / "progress.json").read_text())),
            load_file(resume_from / "best.safetensors"),
        )

    batches = StepBatches(examples, schedule, accelerator.process_index, accelerator.num_processes)
    # With a generator of its own, the loader leaves the one that dropout uses alone.
    loader = DataLoader(
        batches,
        batch_size=None,
        sampler=range(progress.step, schedule.steps),
        num_workers=workers,
        generator=torch.Generator(),
    )
    bar = tqdm(
        loader,
        "Training",
        schedule.steps,
        initial=progress.step,
        mininterval=1,
        disable=not accelerator.is_local_main_process,
    )
    losses = []
    prepared.train()
    for batch in bar:
        optimizer.param_groups[0]["lr"] = schedule.rate(progress.step)
        loss = prepared(**send_to_device(batch, accelerator.device)).loss
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(weights, schedule.clip)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())
        progress.step += 1
        if progress.step == schedule.steps or progress.step % math.ceil(schedule.steps / schedule.checks) == 0:
            checked = _validation_loss(model, validation, schedule, accelerator)
            if not math.isfinite(checked):
                raise ValueError(f"Training diverged by step {progress.step}. Lower --learning_rate.")
            best = _weights(model) if checked < progress.best_loss else best
            progress.history.append((progress.step, torch.stack(losses).mean().item(), checked))
            bar.set_postfix(train=progress.history[-1][1], validation=checked)
            _save_checkpoint(accelerator, output_dir, progress, best)
            losses.clear()
        on_step(progress.step)
    model.load_state_dict(best)
    return progress


def latest_checkpoint(output_dir: Path) -> Path | None:
    return max(output_dir.glob("checkpoint-*"), key=lambda path: int(path.name.rpartition("-")[2]), default=None)


def _weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach().cpu().clone() for name, value in model.state_dict().items()}


@torch.no_grad()
def _validation_loss(model: nn.Module, examples: Examples, schedule: Schedule, accelerator: Accelerator) -> float:
    """The mean loss on a fixed sample, shared out among the processes."""
    if accelerator.num_processes > 1:  # BatchNorm's statistics differ by process until the next step.
        for buffer in model.buffers():
            torch.distributed.broadcast(buffer, 0)
    chosen = np.random.default_rng(0).permutation(len(examples))[: schedule.validation_size]
    total = torch.zeros((), device=accelerator.device)
    model.eval()
    for start in range(0, len(chosen), schedule.batch_size)[accelerator.process_index :: accelerator.num_processes]:
        indices = chosen[start : start + schedule.batch_size]
        batch = examples.batch(indices, np.random.default_rng(start))
        total += model(**send_to_device(batch, accelerator.device)).loss * len(indices)
    model.train()
    return float(accelerator.reduce(total, "sum")) / len(chosen)


def _save_checkpoint(accelerator: Accelerator, output_dir: Path, progress: Progress, best: dict[str, Tensor]) -> None:
    partial = output_dir / ".partial-checkpoint"
    accelerator.save_state(str(partial))
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        save_file(best, partial / "best.safetensors")
        (partial / "progress.json").write_text(json.dumps(vars(progress)))
        previous = latest_checkpoint(output_dir)
        partial.rename(output_dir / f"checkpoint-{progress.step}")
        if previous:
            shutil.rmtree(previous)
    accelerator.wait_for_everyone()
