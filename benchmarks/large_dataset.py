"""Time and memory of building the default dataset, and of a long stream."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

IMPORTS = "import shapewalk_hf, datasets; datasets.disable_progress_bars()"


def watched(code: str) -> tuple[float, list[float]]:
    """The seconds that a new Python process takes, and its megabytes over time, its children's included."""
    start, process, memory = time.perf_counter(), psutil.Popen([sys.executable, "-c", f"{IMPORTS}; {code}"]), []
    while process.poll() is None:
        try:
            memory.append(
                sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]) / 1e6
            )
            process.wait(0.5)
        except psutil.TimeoutExpired, psutil.NoSuchProcess:
            continue
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, code)
    return time.perf_counter() - start, memory


def main(mesh: Path | None) -> None:
    def load(options: str) -> str:
        return f"datasets.load_dataset('shapewalk', 'realistic', {options})"

    watched(f"next(iter({load('streaming=True')}['train']))")  # Compiles the kernels.
    with tempfile.TemporaryDirectory() as scratch:
        seconds, memory = watched(load(f"num_proc=2, cache_dir={scratch!r}"))
    print(f"Built in {seconds:.0f} s, with at most {max(memory):.0f} MB over all processes.")
    splits = load("streaming=True, num_chains=260_000")
    seconds, memory = watched(f"sum(1 for split in {splits}.values() for row in split.with_format('arrow'))")
    tenths = [f"{max(some):.0f}" for some in np.array_split(memory, 10)]
    print(f"Streamed 260,000 chains in {seconds:.0f} s. Peak MB in each tenth: {', '.join(tenths)}.")
