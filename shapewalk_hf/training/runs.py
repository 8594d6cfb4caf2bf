"""What every training script does around the loop: options, resuming and saving."""

import argparse
import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from transformers import PreTrainedModel

from shapewalk_hf.data.registration import NAME
from shapewalk_hf.errors import check_whole
from shapewalk_hf.storage import writing
from shapewalk_hf.training.loop import Examples, Schedule, latest_checkpoint, train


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
    if of_category:
        parser.add_argument("--category", default="chair", help="of the shapes to train on")
    parser.add_argument("--max_steps", type=int, help="instead of the preset's")
    parser.add_argument("--batch_size", type=int, help="over all processes, instead of the preset's")
    parser.add_argument("--learning_rate", type=float, help="instead of the preset's")
    parser.add_argument("--seed", type=int, default=0, help="of the weights and the order of examples")
    parser.add_argument("--num_workers", type=int, default=0, help="processes that prepare batches")
    parser.add_argument("--resume_from_checkpoint", nargs="?", const="latest", help="a checkpoint folder, or 'latest'")
    parser.add_argument("--push_to_hub", metavar="ORG/NAME", help="upload the result to this private repository")
    return parser


class Run:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.output_dir = options, options.output_dir
        for name in ("max_steps", "batch_size"):
            if getattr(options, name) is not None:
                check_whole(name, getattr(options, name), 1)
        self.resume_from = self._checkpoint(options.resume_from_checkpoint)
        self.accelerator = Accelerator()
        set_seed(options.seed)

    def _checkpoint(self, wanted: str | None) -> Path | None:
        latest = latest_checkpoint(self.output_dir)
        if wanted == "latest" and latest:
            return latest
        chosen = None if wanted in (None, "latest") else Path(str(wanted))
        if chosen and not (chosen / "progress.json").is_file():
            raise ValueError(f"Cannot resume from {chosen}: it is not a checkpoint folder. Try 'latest'.")
        if (latest or (self.output_dir / "config.json").exists()) and not (
            chosen and latest and chosen.samefile(latest)
        ):
            raise ValueError(
                f"{self.output_dir} holds an earlier run. Add --resume_from_checkpoint, or choose another --output_dir."
            )
        return chosen

    def train(
        self,
        model: PreTrainedModel,
        examples: Examples,
        validation: Examples,
        schedule: Schedule,
        objective: torch.nn.Module | None = None,
    ) -> None:
        """Train with the options' overrides, then save the best weights and a record of the run.

        `objective` is a module round the model that gives the loss, if the model's own is not all of it.
        """
        options, accelerator, started = self.options, self.accelerator, time.monotonic()
        overrides = {
            "steps": options.max_steps,
            "batch_size": options.batch_size,
            "learning_rate": options.learning_rate,
            "seed": options.seed,
        }
        schedule = replace(schedule, **{name: value for name, value in overrides.items() if value is not None})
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
        )
        if accelerator.is_main_process:
            record = {
                "preset": options.preset,
                "schedule": asdict(schedule),
                "examples": len(examples),
                "device": accelerator.device.type,
                "processes": accelerator.num_processes,
                "threads": torch.get_num_threads(),
                "resumed": bool(self.resume_from),
                "minutes": round((time.monotonic() - started) / 60, 1),
                "history": progress.history,
            }
            self._save(accelerator.unwrap_model(model, keep_fp32_wrapper=False), record)
            print(f"Saved to {self.output_dir}; best validation loss {progress.best_loss:.5g}.")
        accelerator.end_training()

    def _save(self, model: PreTrainedModel, record: dict[str, object]) -> None:
        with writing(self.output_dir / "training.json") as scratch:
            scratch.write_text(json.dumps(record) + "\n")
            model.save_pretrained(scratch.parent)
            for name in ("model.safetensors", "config.json"):  # The config comes last: it marks a whole model.
                (scratch.parent / name).replace(self.output_dir / name)
        if self.options.push_to_hub:
            model.push_to_hub(self.options.push_to_hub, private=True)
