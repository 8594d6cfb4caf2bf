"""Copy a trained model into the package, in half precision, under a bundled name."""

import argparse
import shutil
from pathlib import Path

import torch

from shapewalk_hf.editing.loading import load_pretrained
from shapewalk_hf.storage import BUNDLED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what a training script wrote")
    parser.add_argument("name", help="such as shapewalk-mlp")
    options = parser.parse_args()
    load_pretrained(options.folder, dtype=torch.float16).save_pretrained(BUNDLED / options.name)
    shutil.copy(options.folder / "training.json", BUNDLED / options.name)
