"""Ship the results that `shapewalk evaluate` or the reproduction wrote as the benchmark's baselines."""

import argparse
from dataclasses import replace

from shapewalk_hf.errors import run_script
from shapewalk_hf.evaluation.chains import FOLDER, frozen_chains
from shapewalk_hf.evaluation.results import Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", help="results.json files")
    first, *others = parts = list(map(Results.load, parser.parse_args().results))
    if len(first.chain_ids) < len(frozen_chains()) or any(replace(other, rows=first.rows) != first for other in others):
        raise ValueError("Baselines must be of all the frozen chains, and of one autoencoder.")
    rows = {row.name: row for part in parts for row in part.rows}
    replace(first, rows=sorted(rows.values(), key=lambda row: row.control)).save(
        FOLDER / "baselines.json", summary=False
    )


if __name__ == "__main__":
    run_script(main)
