"""The training loop. A batch depends only on the seed and the step, so resuming and sharding need no state."""

import json
import math
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm.auto import tqdm

from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models.stored import saving
from shapewalk_hf.training.optimising import Schedule, WeightAverage, optimizers_for

Batch = dict[str, Tensor]
# Forked workers share the gigabytes of chains and latents. Any others are each sent a copy.
WORKER_START = "fork" if sys.platform == "linux" else None


class Examples(Protocol):
    def __len__(self) -> int: ...

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        """The model's keyword arguments for these examples. All randomness comes from `rng`."""


@dataclass
class Progress:
    """`history` has the step, training loss and validation loss of each check."""

    step: int = 0
    history: list[tuple[int, float, float]] = field(default_factory=list)

    @property
    def best_loss(self) -> float:
        return min((loss for *_, loss in self.history), default=math.inf)


class StepBatches(Dataset[list[Batch]]):
    """Item s is one process's share of the batch at step s, cut into its passes. Each epoch is a new shuffle."""

    def __init__(self, examples: Examples, schedule: Schedule, rank: int, processes: int) -> None:
        shares = processes * schedule.accumulation
        if schedule.batch_size % shares or schedule.batch_size < 2 * shares:
            raise ValueError(
                f"Cannot share a batch of {schedule.batch_size} among {processes} processes with "
                f"{schedule.accumulation} passes each: use a multiple of {shares}, and at least {2 * shares}."
            )
        self.examples, self.schedule, self.rank, self.processes = examples, schedule, rank, processes

    def indices(self, step: int) -> Ints:
        size, count = self.schedule.batch_size, len(self.examples)
        epoch, place = divmod(step, max(count // size, 1))
        order = _shuffle(count, self.schedule.seed, epoch)
        return np.resize(order[place * size : (place + 1) * size], size)[self.rank :: self.processes]

    def __getitem__(self, step: int) -> list[Batch]:
        rng = np.random.default_rng([self.schedule.seed, step, self.rank])
        return [self.examples.batch(some, rng) for some in np.split(self.indices(step), self.schedule.accumulation)]


@lru_cache(maxsize=2)
def _shuffle(count: int, seed: int, epoch: int) -> Ints:
    return np.random.default_rng([seed, epoch]).permutation(count)


def in_order(items: Dataset[Any], numbers: Sequence[int], workers: int, pinned: bool = False) -> DataLoader[Any]:
    """With a generator of its own, the loader leaves alone the one that weights and dropout use."""
    return DataLoader(
        items,
        None,
        sampler=numbers,
        num_workers=workers,
        pin_memory=pinned,
        generator=torch.Generator(),
        multiprocessing_context=WORKER_START if workers else None,
    )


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
    on_check: Callable[[int], None] = lambda step: None,
) -> Progress:
    """Train a module whose output has a `loss`, and leave it with the weights of least validation loss.

    At each of `schedule.checks` checks, `on_check` sees the weights that are checked, the losses go to the
    accelerator's trackers, and `output_dir/checkpoint-STEP` replaces the one before.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    prepared, *optimizers = accelerator.prepare(model, *optimizers_for(model, schedule))
    average = WeightAverage(weights, schedule.ema)
    if schedule.ema:
        accelerator.register_for_checkpointing(average)
    progress, best = Progress(), _weights(model)
    if resume_from:
        accelerator.load_state(str(resume_from))
        progress, best = (
            Progress(**json.loads((resume_from / "progress.json").read_text())),
            load_file(resume_from / "best.safetensors"),
        )

    batches = StepBatches(examples, schedule, accelerator.process_index, accelerator.num_processes)
    pinned = accelerator.device.type == "cuda"
    loader = in_order(batches, range(progress.step, schedule.steps), workers, pinned)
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
    for passes in bar:
        for batch in passes:
            with nullcontext() if batch is passes[-1] else accelerator.no_sync(prepared):
                loss = prepared(**send_to_device(batch, accelerator.device, non_blocking=pinned)).loss
                accelerator.backward(loss / len(passes))
            losses.append(loss.detach())
        accelerator.clip_grad_norm_(weights, schedule.clip)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = schedule.rate(progress.step)
            optimizer.step()
            optimizer.zero_grad()
        average.update(progress.step)
        progress.step += 1
        if progress.step == schedule.steps or progress.step % math.ceil(schedule.steps / schedule.checks) == 0:
            with average.applied():
                checked = _validation_loss(model, validation, schedule, accelerator)
                if not math.isfinite(checked):
                    raise ValueError(f"Training diverged by step {progress.step}. Lower --learning_rate.")
                best = _weights(model) if checked < progress.best_loss else best
                on_check(progress.step)
            figures = {"train": torch.stack(losses).mean().item(), "validation": checked}
            progress.history.append((progress.step, figures["train"], checked))
            bar.set_postfix(figures)
            accelerator.log(figures | {"learning_rate": schedule.rate(progress.step - 1)}, step=progress.step)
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
    size = schedule.batch_size // schedule.accumulation // accelerator.num_processes
    for start in range(0, len(chosen), size)[accelerator.process_index :: accelerator.num_processes]:
        indices = chosen[start : start + size]
        batch = examples.batch(indices, np.random.default_rng(start))
        total += model(**send_to_device(batch, accelerator.device)).loss * len(indices)
    model.train()
    return float(accelerator.reduce(total, "sum")) / len(chosen)


def _save_checkpoint(accelerator: Accelerator, output_dir: Path, progress: Progress, best: dict[str, Tensor]) -> None:
    partial = output_dir / ".partial-checkpoint"
    with saving(output_dir):
        accelerator.save_state(str(partial))
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        with saving(output_dir):
            save_file(best, partial / "best.safetensors")
        (partial / "progress.json").write_text(json.dumps(vars(progress)))
        earlier = list(output_dir.glob("checkpoint-*"))
        partial.rename(output_dir / f"checkpoint-{progress.step}")
        for folder in earlier:
            shutil.rmtree(folder)
    accelerator.wait_for_everyone()
