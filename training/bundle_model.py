"""Copy a trained model into the package, in half precision, under a bundled name."""

import argparse
import shutil
from pathlib import Path

from transformers import AutoModel

from shapewalk_hf.models.base import BUNDLED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what a training script wrote")
    parser.add_argument("name", help="such as shapewalk-mlp")
    options = parser.parse_args()
    AutoModel.from_pretrained(options.folder).half().save_pretrained(BUNDLED / options.name)
    shutil.copy(options.folder / "training.json", BUNDLED / options.name)
