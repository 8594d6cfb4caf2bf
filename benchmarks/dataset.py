"""`load_dataset`: the first row, building and reopening, and streams of points."""

import tempfile
import time
from functools import partial
from itertools import islice
from pathlib import Path

import datasets
from torch.utils.data import DataLoader

from benchmarks.inputs import FIRST_SEED
from benchmarks.timing import header, process_seconds, row, seconds
from shapewalk_hf import collate

load = partial(datasets.load_dataset, "shapewalk", seed=FIRST_SEED)


def shapes_a_second(config: str, points: int) -> float:
    stream = load(config, split="train", streaming=True, num_points=points).with_format("torch")
    batches = iter(DataLoader(stream, batch_size=4, num_workers=2, collate_fn=collate))
    list(islice(batches, 4))
    start, count = time.perf_counter(), sum(int(batch["shape_mask"].sum()) for batch in islice(batches, 80))
    return count / (time.perf_counter() - start)


def main(mesh: Path | None) -> None:
    datasets.disable_progress_bars()
    header("", "realistic", "random")
    configs = ("realistic", "random")
    first = (
        "import shapewalk_hf, datasets; next(iter(datasets.load_dataset('shapewalk', {!r}, streaming=True)['test']))"
    )
    for points in (256, 4096):
        title = f"Shapes a second with {points:,} points, in the torch format, through a DataLoader with two workers"
        row(title, *(shapes_a_second(config, points) for config in configs))
    row("A new process streams one row, s", *(process_seconds("-c", first.format(config)) for config in configs))
    with tempfile.TemporaryDirectory() as scratch:
        build = partial(load, num_chains=500, cache_dir=scratch)
        for title in ("Building 500 chains in one process, s", "Opening them again, s"):
            row(title, *(seconds(build, config) for config in configs))
