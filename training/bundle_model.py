"""Copy a trained model into the package, in half precision, under a bundled name."""

import argparse
import shutil
from pathlib import Path

import torch

from shapewalk_hf.editing.diffusion_pipeline import ShapeDiffusionPipeline
from shapewalk_hf.models.loading import load_model
from shapewalk_hf.models.stored import BUNDLED, PIPELINE_INDEX

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what a training script wrote")
    parser.add_argument("name", help="such as shapewalk-mlp")
    options = parser.parse_args()
    load = ShapeDiffusionPipeline.from_pretrained if (options.folder / PIPELINE_INDEX).exists() else load_model
    load(options.folder, dtype=torch.float16).save_pretrained(BUNDLED / options.name)
    shutil.copy(options.folder / "training.json", BUNDLED / options.name)
