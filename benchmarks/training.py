"""Time 50 epochs of Ours 512x4 over 316,000 edits, or kill a run midway and compare its weights once resumed."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from safetensors.torch import load_file

from shapewalk_hf.training.loop import latest_checkpoint
from shapewalk_hf.training.train_editor import PAPER_SCHEDULE

STEPS = 50 * 316_000 // PAPER_SCHEDULE.batch_size


def started(folder: Path, steps: int, more: list[str]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "shapewalk_hf.training.train_editor", "--variant=ours-512x4-decoupled"]
    return subprocess.Popen(
        [*command, f"--max_steps={steps}", f"--output_dir={folder}", "--resume_from_checkpoint", *more]
    )


def finish(process: subprocess.Popen[bytes]) -> None:
    if process.wait():
        sys.exit("Training failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to train_editor.")
    parser.add_argument("what", choices=["time", "resume"])
    parser.add_argument("--steps", type=int, default=STEPS)
    options, more = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        whole, cut, start = Path(scratch, "whole"), Path(scratch, "cut"), time.perf_counter()
        finish(started(whole, options.steps, more))
        print(f"{options.steps:,} steps: {(time.perf_counter() - start) / 60:.1f} minutes, with loading the features.")
        if options.what == "resume":
            process = started(cut, options.steps, more)
            while not (last := latest_checkpoint(cut)) or int(last.name.split("-")[1]) < options.steps / 2:
                if process.poll() is not None:
                    sys.exit("The run ended before it could be killed.")
                time.sleep(0.05)
            process.kill()
            process.wait()
            finish(started(cut, options.steps, more))
            ours, theirs = (load_file(folder / "model.safetensors") for folder in (whole, cut))
            differing = sum(not torch.equal(ours[name], theirs[name]) for name in ours)
            print(f"Killed after {last.name} and resumed: {differing} of {len(ours)} tensors differ.")


if __name__ == "__main__":
    main()
