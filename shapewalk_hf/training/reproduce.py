"""Train every editor of the paper and its edit classifier, and evaluate them: its Tables 1 and 2, and its supplement's.

Run it again to go on after an interruption.
"""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from accelerate import Accelerator

from shapewalk_hf.data.registration import NAME
from shapewalk_hf.errors import check_whole, run_script
from shapewalk_hf.evaluation.benchmark import evaluate
from shapewalk_hf.evaluation.recognition import evaluate_classifier
from shapewalk_hf.evaluation.report import write_report
from shapewalk_hf.models.latent_editor.configuration import PAPER_VARIANTS
from shapewalk_hf.models.loading import load_autoencoder
from shapewalk_hf.models.text import BERT
from shapewalk_hf.storage import check_new_folder
from shapewalk_hf.training import train_classifier, train_editor
from shapewalk_hf.training.edits import load_edits
from shapewalk_hf.training.resuming import check_same_options, record_options

CLASSIFIER = "classifier"


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    names = [*PAPER_VARIANTS, CLASSIFIER]
    options.add_argument("--output_dir", type=Path, default=Path("outputs/paper"), help="for models and reports")
    options.add_argument("--models", nargs="+", choices=names, default=names, metavar="NAME", help="which to train")
    options.add_argument("--preset", choices=["paper", "tiny"], default="paper", help="schedule and amount of data")
    options.add_argument("--dataset", default=NAME, help="the built-in chains, or exported ones")
    options.add_argument("--autoencoder", default="shapewalk-mlp", help="a trained one, or an editor that holds one")
    options.add_argument("--text_encoder", default=BERT, help="a BERT-like model: a Hub id or a folder")
    options.add_argument("--max_steps", type=int, help="instead of the preset's")
    options.add_argument("--num_chains", type=int, help="evaluate on only the first so many")
    options.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="models that train at once")
    return options


def _passed(options: argparse.Namespace) -> dict[str, object]:
    return {key: getattr(options, key) for key in ("preset", "dataset", "autoencoder", "text_encoder", "max_steps")}


def _train(name: str, options: argparse.Namespace) -> None:
    torch.set_num_threads(max(torch.get_num_threads() // options.jobs, 1))
    arguments = [f"--{key}={value}" for key, value in _passed(options).items() if value is not None]
    arguments += [f"--output_dir={options.output_dir / name}", "--resume_from_checkpoint"]
    if name == CLASSIFIER:
        train_classifier.main(arguments)
    else:
        train_editor.main([*arguments, f"--variant={name}"])


def main(arguments: Sequence[str] | None = None) -> None:
    options, accelerator = parser().parse_args(arguments), Accelerator()
    check_whole("jobs", options.jobs, 1)
    if accelerator.num_processes > 1:
        raise ValueError("This trains whole models side by side, so start it in one process, with --jobs.")
    folders = {name: options.output_dir / name for name in options.models}
    if any(options.output_dir.glob("*/config.json")):  # A finished model would stand for one trained otherwise.
        check_same_options(options.output_dir, _passed(options))
    if any(options.output_dir.glob("*/results.md")):
        check_same_options(options.output_dir, {"num_chains": options.num_chains})
    record_options(options.output_dir, _passed(options) | {"num_chains": options.num_chains})
    if untrained := [name for name, folder in folders.items() if not (folder / "config.json").exists()]:
        check_new_folder(options.output_dir / "editing")  # A report would be left without them.
        amounts, autoencoder = train_editor.PRESETS[options.preset].amounts, load_autoencoder(options.autoencoder)
        load_edits(accelerator, autoencoder, options.dataset, num_chains=amounts, text_encoder=options.text_encoder)
        with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:  # Each finds the features cached.
            list(pool.map(_train, untrained, [options] * len(untrained)))

    if (classifier := folders.pop(CLASSIFIER, None)) and not (report := options.output_dir / "recognition").exists():
        write_report(evaluate_classifier(classifier, options.num_chains), report)
    if folders and not (report := options.output_dir / "editing").exists():
        write_report(evaluate(folders, num_chains=options.num_chains), report)
    print(f"The models and reports are in {options.output_dir}.")


if __name__ == "__main__":
    run_script(main)
