"""Freeze the first long test chains as a new version of the benchmark. A released version never changes."""

import datasets

from shapewalk_hf.errors import run_script
from shapewalk_hf.evaluation.chains import CATEGORY, FOLDER, freeze


def main() -> None:
    if (path := FOLDER / "chains.parquet").exists():
        raise FileExistsError(f"{path} is frozen. Raise VERSION in evaluation/chains.py first.")
    freeze(datasets.load_dataset("shapewalk", "realistic", category=CATEGORY, split="test", streaming=True), path)


if __name__ == "__main__":
    run_script(main)
