"""A text graph as a picture: the shape in the middle, its parts round it, and attributes under each."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from shapewalk_hf.description.graph import TextGraph

ROOT, PART, ABSENT, INK = "#fdc591", "#b9d2f5", "#e6e6e6", "#2d323c"


def draw_graph(graph: TextGraph) -> Image.Image:
    count = len(graph.nodes) - 1
    angles = 2 * np.pi * np.arange(count) / max(count, 1) + np.pi / 8
    places = np.concatenate([np.zeros((1, 2)), np.stack([np.cos(angles), np.sin(angles)], axis=1)])
    figure = Figure(figsize=(6 + count / 4, 4.5 + count / 4), dpi=100, layout="tight")
    axes = figure.add_subplot(xlim=(-1.4, 1.4), ylim=(-1.5, 1.2))
    axes.set_axis_off()
    centred: dict[str, Any] = {"ha": "center", "color": INK, "parse_math": False}
    for head, name, tail in graph.relations:
        arrow = {"arrowstyle": "-|>", "color": "#8a909c", "shrinkA": 26, "shrinkB": 26}
        axes.annotate("", places[tail], places[head], arrowprops=arrow)
        middle = places[head] + (0.5 if name == "have" else 0.35) * (places[tail] - places[head])
        axes.text(middle[0], middle[1], name, va="center", size=9, backgroundcolor="white", **centred)
    for index, (node, (x, y)) in enumerate(zip(graph.nodes, places, strict=True)):
        fill = ABSENT if node.negated else PART if index else ROOT
        axes.text(
            x, y, str(node), va="center", size=13, bbox={"boxstyle": "round,pad=0.5", "fc": fill, "lw": 0}, **centred
        )
        axes.text(
            x,
            y - 0.14,
            "\n".join(node.attributes),
            va="top",
            size=10,
            style="italic",
            backgroundcolor="white",
            **centred,
        )
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
