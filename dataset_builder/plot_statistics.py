"""Count a dataset's chains, shapes and edits, and plot them as in the paper's supplement, Figure 6."""

import argparse
import hashlib
import json
from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

import datasets
import numpy as np
from matplotlib.figure import Figure

from shapewalk_hf.data.export import load_exported
from shapewalk_hf.data.registration import NAME
from shapewalk_hf.storage import writing


def count(splits: datasets.DatasetDict) -> tuple[dict[str, Any], dict[str, Counter[int]]]:
    """Figures for each split, and histograms over all of them."""
    histograms: dict[str, Counter[int]] = defaultdict(Counter)
    figures, shapes = {}, {}
    for name, split in splits.items():
        lengths, anchors, derived = [], set(), 0
        shapes[name] = set[bytes]()
        for chain in split.select_columns(["params", "edits", "anchors", "derived"]):
            lengths.append(len(chain["params"]))
            shapes[name] |= {
                hashlib.blake2b(row.tobytes(), digest_size=12).digest() for row in np.array(chain["params"])
            }
            anchors |= set(chain["anchors"])
            derived += sum(chain["derived"])
            histograms["Edit intensity"].update(edit["intensity"] for edit in chain["edits"])
            histograms["Parameters in an edit"].update(len(edit["parameters"]) for edit in chain["edits"])
        histograms["Shapes in a chain"].update(lengths)
        figures[name] = {
            "chains": len(lengths),
            "distinct_shapes": len(shapes[name]),
            "mean_length": round(float(np.mean(lengths)), 1),
            "chains_reaching": {edits: sum(length > edits for length in lengths) for edits in (10, 15, 20)},
            "real_anchors": len(anchors),
            "derived_ends": derived,
        }
    sizes = histograms["Parameters in an edit"]
    overall = {
        "single_parameter_share": round(sizes[1] / sizes.total(), 3),
        "shapes_in_two_splits": sum(len(a & b) for a, b in combinations(shapes.values(), 2)),
    }
    return figures | overall, histograms


def plot(histograms: dict[str, Counter[int]]) -> Figure:
    figure = Figure(figsize=(12, 3.2), layout="constrained")
    titles = ("Shapes in a chain", "Edit intensity", "Parameters in an edit")
    for axes, title, scale in zip(figure.subplots(1, 3), titles, ("linear", "linear", "log"), strict=True):
        axes.bar(*zip(*histograms[title].items(), strict=True), color="#548fe3")
        axes.set(xlabel=title, ylabel="Chains" if title == titles[0] else "Edits", yscale=scale)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="where the plot goes")
    parser.add_argument("--dataset", help="an exported folder, instead of the default realistic chairs")
    options = parser.parse_args()
    figures, histograms = count(
        load_exported(options.dataset) if options.dataset else datasets.load_dataset(NAME, num_proc=2)
    )
    with writing(options.picture) as scratch:
        plot(histograms).savefig(scratch, dpi=100)
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
