"""Train the scaffolder whole and with each of the supplement's three ablations, and score them.

Run it again to go on after an interruption. Other options go to train_scaffolder.
"""

import argparse
from pathlib import Path

from shapewalk_hf.errors import run_script
from shapewalk_hf.evaluation.creation import as_table, caption_cases, evaluate_creation
from shapewalk_hf.models.stored import holds_model
from shapewalk_hf.training import train_scaffolder
from shapewalk_hf.training.resuming import check_same_options, record_options
from shapewalk_hf.training.runs import INCIDENTAL

VARIANTS = {"whole": [], "flat": ["--no-hierarchical"], "words": ["--attention=word"], "unrefined": ["--no-refiner"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output_dir", type=Path, default=Path("outputs/ablations"), help="for the four models")
    parser.add_argument("--count", type=int, default=300, help="test captions to score on")
    options, passed = parser.parse_known_args()
    training = vars(train_scaffolder.parser().parse_args(passed))
    training = {name: value for name, value in training.items() if name not in INCIDENTAL}
    if any(holds_model(options.output_dir / name) for name in VARIANTS):
        check_same_options(options.output_dir, training)
    record_options(options.output_dir, training)
    for name, switches in VARIANTS.items():
        if not holds_model(folder := options.output_dir / name):
            train_scaffolder.main([*passed, *switches, f"--output_dir={folder}", "--resume_from_checkpoint"])
    results = evaluate_creation([options.output_dir / name for name in VARIANTS], caption_cases(options.count))
    print(as_table(dict(zip(VARIANTS, results.values(), strict=True))))


if __name__ == "__main__":
    run_script(main)
