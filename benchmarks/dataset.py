"""Time and memory of the dataset: building it, the first row of a stream, and a long stream."""

import argparse
import subprocess
import sys
import tempfile
import time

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
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, code)
    return time.perf_counter() - start, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["build", "first-row", "long-stream"])
    parser.add_argument("--category", default="chair")
    parser.add_argument("--cache_dir", help="for `build`: keep the result in this new folder")
    options = parser.parse_args()

    def load(config: str, more: str) -> str:
        return f"datasets.load_dataset('shapewalk', {config!r}, category={options.category!r}, {more})"

    watched(f"next(iter({load('realistic', 'streaming=True')}['train']))")  # Compiles the kernels.
    if options.what == "build":
        with tempfile.TemporaryDirectory() as scratch:
            seconds, memory = watched(load("realistic", f"num_proc=2, cache_dir={options.cache_dir or scratch!r}"))
        print(f"Built in {seconds:.0f} s, with at most {max(memory):.0f} MB over all processes.")
    elif options.what == "first-row":
        for config in ("realistic", "random"):
            seconds, _ = watched(f"next(iter({load(config, 'streaming=True')}['train']))")
            print(f"{config}: a new process has its first row and exits in {seconds:.1f} s.")
    else:
        splits = load("realistic", "streaming=True, num_chains=260_000")
        seconds, memory = watched(
            f"print(sum(1 for split in {splits}.values() for row in split.with_format('arrow')), 'chains')"
        )
        tenths = [
            f"{max(memory[index * len(memory) // 10 : (index + 1) * len(memory) // 10]):.0f}" for index in range(10)
        ]
        print(f"Streamed in {seconds:.0f} s. Peak MB in each tenth: {', '.join(tenths)}.")


if __name__ == "__main__":
    main()
