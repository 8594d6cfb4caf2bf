"""The tab that steps through chains of the dataset."""

import tempfile
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import gradio as gr
from trimesh import Scene

from shapewalk_hf.data.chains import CONFIGS, Chains
from shapewalk_hf.data.recipe import DEFAULT_CHAINS
from shapewalk_hf.data.row_chain import Chain
from shapewalk_hf.geometry.arrays import diagonal
from shapewalk_hf.programs.registry import categories
from shapewalk_hf.studio.widgets import IN_TURN, viewer
from shapewalk_hf.studio.workbench import glb_file

_supply = cache(Chains)


@lru_cache(maxsize=32)
def _row(config: str, category: str, number: int) -> dict[str, Any]:
    return _supply(config, category)[number]


class ChainsTab:
    def __init__(self, tab: gr.Tab) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        with gr.Row():
            config = gr.Radio(CONFIGS, value=CONFIGS[0], label="Config")
            category = gr.Radio(list(categories()), value="chair", label="Category")
            number = gr.Number(0, label="Chain", precision=0, minimum=0, maximum=DEFAULT_CHAINS - 1)
        with gr.Row():
            before, after = viewer("Before"), viewer("After")
        with gr.Row(equal_height=True):
            back = gr.Button("Previous", min_width=80)
            step = gr.Slider(1, 2, 1, step=1, label="Edit", scale=6, buttons=[])
            onward = gr.Button("Next", variant="primary", min_width=80)
        with gr.Row():
            words = gr.Textbox(label="Instructions", interactive=False, lines=4)
            change = gr.Textbox(label="What changes", interactive=False, lines=4)
        inputs, outputs = [config, category, number, step], [step, before, after, words, change]
        moves = (
            ([tab.select, step.release], lambda at: at),
            ([config.input, category.input, number.change], lambda at: 1),
            ([back.click], lambda at: at - 1),
            ([onward.click], lambda at: at + 1),
        )
        for triggers, move in moves:
            gr.on(
                triggers,
                partial(self._shown, move),
                inputs,
                outputs,
                **IN_TURN,
            )

    def _shown(
        self, move: Callable[[int], int], config: str, category: str, number: int | None, step: int
    ) -> tuple[Any, ...]:
        row = _row(config, category, number or 0)
        shapes = Chain.from_row(row).shapes
        step = min(max(move(int(step)), 1), len(shapes) - 1)
        before, after = shapes[step - 1 : step + 1]
        size = max(diagonal(shape.assembly.vertices) for shape in (before, after))
        views = [glb_file(Scene(shape.mesh()), size, self._folder(side)) for side, shape in enumerate((before, after))]
        changes = (
            f"{name}: {before.params[name]} → {after.params[name]}" for name in row["edits"][step - 1]["parameters"]
        )
        slider = gr.update(value=step, maximum=max(len(shapes) - 1, 2))
        return slider, *views, "\n".join(row["instructions"][step - 1]), "\n".join(changes)

    def _folder(self, side: int) -> Path:
        """Gradio copies a file before the next event runs, so two are enough."""
        (folder := Path(self.scratch.name, str(side))).mkdir(exist_ok=True)
        return folder
