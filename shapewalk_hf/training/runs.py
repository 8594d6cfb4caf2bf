"""What every training script does around the loop: options, pictures and saving."""

import argparse
import json
import os
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from PIL.Image import Image

from shapewalk_hf.cards import training_card
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.errors import check_whole
from shapewalk_hf.hub import check_can_push
from shapewalk_hf.models import LatentEditorModel, Reader
from shapewalk_hf.models.base import quietly
from shapewalk_hf.models.publishing import push_model
from shapewalk_hf.models.stored import CONFIG, PIPELINE_INDEX
from shapewalk_hf.storage import filling, writing
from shapewalk_hf.training.loop import Examples, train
from shapewalk_hf.training.optimising import Schedule
from shapewalk_hf.training.resuming import check_same_options, checkpoint_to_resume, record_options

OVERRIDES = {
    "steps": "max_steps",
    "batch_size": "batch_size",
    "learning_rate": "learning_rate",
    "accumulation": "gradient_accumulation_steps",
    "clip": "max_grad_norm",
    "ema": "ema_decay",
    "seed": "seed",
}

INCIDENTAL = {
    "output_dir",
    "resume_from_checkpoint",
    "push_to_hub",
    "report_to",
    "num_workers",
    "mixed_precision",
    "gradient_checkpointing",
}
# These say how fast, how long or where a run goes on. Any other would make it a mix of two runs.
FREE_ON_RESUMING = INCIDENTAL | {*OVERRIDES.values()} - {"seed"}


class Preset(NamedTuple):
    """Options of the model's config, the schedule, and how much of each kind of data to train on."""

    config: dict[str, Any]
    schedule: Schedule
    amounts: Mapping[str, int] = {}


def options_parser(
    description: str | None, presets: Iterable[str], output_dir: str, on_chains: bool = True, of_category: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--preset", choices=list(presets), default="compact", help="sizes and schedule")
    parser.add_argument(
        "--output_dir", type=Path, default=Path(output_dir), help="where the model and its checkpoint go"
    )
    if on_chains:
        parser.add_argument(
            "--dataset", default=NAME, help="the built-in chains, or a folder or Hub id of exported ones"
        )
        parser.add_argument("--num_chains", type=int, help="built-in chains, instead of the preset's")
    if of_category:
        parser.add_argument("--category", default="chair", help="of the shapes to train on")
    parser.add_argument("--max_steps", type=int, help="instead of the preset's")
    parser.add_argument("--batch_size", type=int, help="over all processes, instead of the preset's")
    parser.add_argument("--learning_rate", type=float, help="instead of the preset's")
    parser.add_argument(
        "--gradient_accumulation_steps", type=int, help="passes that a batch is cut into, to save memory"
    )
    parser.add_argument("--gradient_checkpointing", action="store_true", help="recompute activations, to save memory")
    parser.add_argument("--max_grad_norm", type=float, help="where gradients are clipped, instead of the preset's")
    parser.add_argument(
        "--ema_decay", type=float, help="of the average of the weights, instead of the preset's; 0 for none"
    )
    parser.add_argument("--mixed_precision", choices=["no", "fp16", "bf16"], help="instead of Accelerate's setting")
    parser.add_argument("--report_to", nargs="+", metavar="TRACKER", default=[], help="such as tensorboard or wandb")
    parser.add_argument("--seed", type=int, default=0, help="of the weights and the order of examples")
    parser.add_argument("--num_workers", type=int, default=0, help="processes that prepare batches")
    parser.add_argument("--resume_from_checkpoint", nargs="?", const="latest", help="a checkpoint folder, or 'latest'")
    parser.add_argument("--push_to_hub", metavar="ORG/NAME", help="upload the result; a new repository is private")
    return parser


class Run:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.output_dir = options, options.output_dir
        for name in ("max_steps", "batch_size", "gradient_accumulation_steps", "num_chains", "num_edits"):
            if getattr(options, name, None) is not None:
                check_whole(name, getattr(options, name), 1)
        if not 0 <= (options.ema_decay or 0) < 1:
            raise ValueError(f"Cannot use --ema_decay {options.ema_decay}: give 0, or a number just under 1.")
        if options.push_to_hub:
            check_can_push(options.push_to_hub)
        self.resume_from = checkpoint_to_resume(self.output_dir, options.resume_from_checkpoint)
        self.defining = {name: value for name, value in vars(options).items() if name not in FREE_ON_RESUMING}
        if self.resume_from:
            check_same_options(self.resume_from.parent, self.defining)
        self.accelerator = Accelerator(
            mixed_precision=options.mixed_precision, log_with=options.report_to or None, project_dir=self.output_dir
        )
        if len(self.accelerator.log_with) < len(options.report_to):
            raise ValueError(f"Cannot report to {' and '.join(options.report_to)}: install it with pip first.")
        set_seed(options.seed)

    def preset(self, presets: Mapping[str, Preset]) -> Preset:
        """The chosen one. `--num_chains` scales all of its amounts."""
        preset, wanted = presets[self.options.preset], getattr(self.options, "num_chains", None)
        share = wanted / sum(preset.amounts.values()) if wanted else 1
        return preset._replace(amounts={name: round(share * amount) for name, amount in preset.amounts.items()})

    def train(
        self,
        model: Any,
        examples: Examples,
        validation: Examples,
        schedule: Schedule,
        objective: torch.nn.Module | None = None,
        picture: Callable[[], Image] | None = None,
    ) -> None:
        """Train with the options' overrides, then save the best weights, a record of the run and its card.

        Args:
            model: A model or a pipeline.
            objective: A module round what is trained that gives the loss, if the model's own is not all of it.
            picture: Draws samples, at each check.
        """
        options, accelerator, started = self.options, self.accelerator, time.monotonic()
        overrides = {field: getattr(options, option) for field, option in OVERRIDES.items()}
        schedule = replace(schedule, **{name: value for name, value in overrides.items() if value is not None})
        if options.gradient_checkpointing:
            if hasattr(model, "denoiser"):
                model.denoiser.enable_gradient_checkpointing()
            else:
                model.activation_checkpointing_enable()
        if accelerator.is_main_process:
            record_options(self.output_dir, self.defining)
        accelerator.init_trackers("logs", asdict(schedule) | {"betas": str(schedule.betas)})
        set_seed(options.seed, device_specific=True)
        progress = train(
            objective or model,
            examples,
            validation,
            schedule,
            accelerator=accelerator,
            output_dir=self.output_dir,
            resume_from=self.resume_from,
            workers=options.num_workers,
            on_check=lambda step: self._show(picture(), step) if picture and accelerator.is_main_process else None,
        )
        if saving := accelerator.is_main_process:
            record = {
                "command": command_line(),
                "preset": options.preset,
                "schedule": asdict(schedule),
                "examples": len(examples),
                "hardware": hardware(accelerator),
                "processes": accelerator.num_processes,
                "resumed": bool(self.resume_from),
                "minutes": round((time.monotonic() - started) / 60, 1),
                "history": progress.history,
            }
            accelerator.unwrap_model(objective or model, keep_fp32_wrapper=False)
            self._save(model, record)
            print(f"Saved to {self.output_dir}; best validation loss {progress.best_loss:.5g}.")
        accelerator.end_training()
        if saving and options.push_to_hub:
            print(f"Pushed to {push_model(self.output_dir, options.push_to_hub)}.")

    def _show(self, picture: Image, step: int) -> None:
        with writing(self.output_dir / "samples" / f"{step:07}.png") as scratch:
            picture.save(scratch)
        for tracker in self.accelerator.trackers:
            if tracker.name == "tensorboard":
                tracker.log_images({"samples": np.array(picture)[None]}, step=step, dataformats="NHWC")
            elif tracker.name == "wandb":
                tracker.log_images({"samples": [picture]}, step=step)

    def _save(self, model: Any, record: dict[str, object]) -> None:
        edits = isinstance(model, LatentEditorModel | Reader) or hasattr(model, "denoiser")
        category = getattr(getattr(model, "denoiser", model).config, "category", "chair") if edits else None
        card = training_card(self.output_dir.resolve().name, type(model).__name__, record, category)
        with filling(self.output_dir, last=(CONFIG, PIPELINE_INDEX)) as scratch, quietly():
            (scratch / "training.json").write_text(json.dumps(record) + "\n")
            (scratch / "README.md").write_text(card, encoding="utf-8")
            model.save_pretrained(scratch)


def command_line() -> str:
    """As this process was started, with each local path cut to its last name: a card is published."""
    parts = (word.partition("=") if word.startswith("--") else ("", "", word) for word in sys.argv[1:])
    words = [
        flag + equals + (Path(value).name or value if _is_local(value) else value) for flag, equals, value in parts
    ]
    return shlex.join(["accelerate", "launch", f"training/{Path(sys.argv[0]).name}", *words])


def _is_local(word: str) -> bool:
    """A Hub id has a slash too, but names nothing here."""
    return word.startswith(("/", "~", ".")) or os.path.lexists(word)


def hardware(accelerator: Accelerator) -> str:
    device, threads = accelerator.device, torch.get_num_threads()
    each = torch.cuda.get_device_name(device) if device.type == "cuda" else f"{device.type.upper()} ({threads} threads)"
    return f"{accelerator.num_processes} x {each}, mixed precision: {accelerator.mixed_precision}"
