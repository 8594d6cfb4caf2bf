"""Pictures of results."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from shapewalk_hf.evaluation.results import Results, Row
from shapewalk_hf.evaluation.scoring import METRICS

MOST_COLUMNS = 4


def _plain(name: str) -> str:
    """Matplotlib reads dollars as mathematics, and leaves out a label that starts with an underscore."""
    return " " + name.replace("$", r"\$")


def error_curves(results: Results) -> Figure:
    """Of each editor and control, after each edit."""
    figure, rows = Figure(figsize=(12, 4.5), layout="constrained"), [row for row in results.rows if not row.condition]
    colours = colormaps["tab20" if len(rows) > 10 else "tab10"]
    for axes, metric in zip(figure.subplots(1, 2), rows[0].curves, strict=True):
        for index, row in enumerate(rows):
            values = np.array(row.curves[metric])
            style = {"color": colours(index % colours.N), "linestyle": "--" if row.control else "-"}
            axes.plot(np.arange(len(values)) + 1, np.where(values > 0, values, np.nan), label=_plain(row.name), **style)
        axes.set(xlabel="Edits", ylabel=METRICS[metric], yscale="log", xticks=[1, 5, 10, 15, 20])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def magnitude_grids(rows: Sequence[Row]) -> Figure:
    """For each true intensity, the share of edits in each bin of predicted length."""
    columns = min(len(rows), MOST_COLUMNS)
    lines = -(-len(rows) // columns)
    figure = Figure(figsize=(3.2 * columns + 0.8, 3.3 * lines), layout="constrained")
    for index, row in enumerate(rows):
        counts, axes = np.array(row.magnitudes), figure.add_subplot(lines, columns, index + 1)
        edges, ticks = (0.5, len(counts) + 0.5) * 2, range(1, len(counts) + 1)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        image = axes.imshow(shares, "Blues", origin="lower", extent=edges, vmin=0, vmax=1)
        axes.set(
            title=_plain(row.name), xlabel="Predicted magnitude", ylabel="True intensity", xticks=ticks, yticks=ticks
        )
    figure.colorbar(image, ax=figure.axes, shrink=0.7, label="Share of the row")
    return figure
