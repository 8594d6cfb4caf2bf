"""The tab on which a shape is opened, edited and downloaded. All that a visitor typed is shown in text boxes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from shapewalk_hf.errors import one_line
from shapewalk_hf.fitting.sources import METRES
from shapewalk_hf.programs.parameters import Amount, Choice, Parameter, Switch, Value
from shapewalk_hf.programs.registry import categories
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.studio.widgets import IN_TURN, viewer
from shapewalk_hf.studio.workbench import PROGRAM_EDITOR, Workbench

FORMATS = (".glb", ".obj", ".stl", ".ply", ".json")
EXAMPLE_SEEDS = (1, 2, 3)
IDLE_SECONDS = 4 * 3600


def examples() -> dict[str, Callable[[], Shape]]:
    found: dict[str, Callable[[], Shape]] = {}
    for category in categories():
        found[category] = partial(Shape.default, category)
        found |= {f"{category} {seed + 1}": partial(Shape.random, category, seed) for seed in EXAMPLE_SEEDS}
    return found


class EditingTab:
    def __init__(self, page: gr.Blocks, editors: Sequence[str]) -> None:
        self.bench, self.changes = gr.State(None, time_to_live=IDLE_SECONDS), gr.State(0)
        with gr.Row(equal_height=True):
            example = gr.Dropdown(list(examples()), value="chair", label="Pick a shape", filterable=False, scale=2)
            description = gr.Textbox(
                label="Or describe one", placeholder="a low round table", max_lines=1, submit_btn=True, scale=4
            )
            units = gr.Dropdown([("as in the file", ""), *METRES], value="", label="Unit", filterable=False, scale=2)
            upload = gr.UploadButton("Or upload a mesh", file_count="multiple", scale=2)
        with gr.Row():
            with gr.Column(scale=3):
                with gr.Row():
                    self.original, self.result = viewer("Original"), viewer("Result")
                with gr.Row(equal_height=True):
                    self.instruction = gr.Textbox(
                        label="Instruction", placeholder="thicker legs, and add armrests", max_lines=1, scale=6
                    )
                    apply, undo = gr.Button("Apply", variant="primary", min_width=80), gr.Button("Undo", min_width=80)
                self.problem = gr.Textbox(label="Not done", interactive=False, visible=False, elem_classes="problem")
                self.log = gr.Textbox(label="What was understood", interactive=False, lines=3, max_lines=12)
                with gr.Row(equal_height=True):
                    suffix = gr.Radio(FORMATS, value=FORMATS[0], label="Download as", scale=6)
                    download = gr.Button("Make the file", scale=2)
                self.file = gr.File(label="Download", visible=False)
            with gr.Column(scale=1, min_width=300):
                editor = gr.Dropdown(list(editors), value=PROGRAM_EDITOR, label="Editor", filterable=False)
                with gr.Column(elem_classes="parameters"):
                    self._parameters()

        self._on([page.load, example.input], lambda _, name: Workbench.of(examples()[name](), name), example)
        self._on([description.submit], lambda _, text: Workbench.of_description(text), description)
        self._on(
            [upload.upload],
            lambda _, paths, unit: Workbench.of_upload(list(map(Path, paths)), unit or None),
            upload,
            units,
        )
        self._on([apply.click, self.instruction.submit], Workbench.edit, self.instruction, editor)
        self._on([undo.click], Workbench.undo)
        download.click(self._download, [self.bench, suffix], [self.file, self.problem], **IN_TURN)

    def _on(
        self, triggers: Sequence[Any], action: Callable[..., Workbench | None], *inputs: Any, **options: Any
    ) -> None:
        """`action` changes the visitor's workbench, or gives a new one. If it fails, the old one stays as it was."""

        def handle(bench: Workbench | None, changes: int, *values: Any) -> dict[Any, Any]:
            shown = {self.changes: changes + 1, self.problem: gr.update(value="", visible=False)}
            try:
                current = action(bench or Workbench.of(Shape.default("chair"), "chair"), *values) or bench
            except (ValueError, OSError) as error:
                return shown | {self.problem: gr.update(value=one_line(error), visible=True)}
            if current is None:
                return shown | {self.problem: gr.update(value="This page has expired. Open a shape.", visible=True)}
            shown |= {self.original: current.view(0)} if current is not bench else {}
            shown |= {self.instruction: ""} if self.instruction in inputs else {}
            hidden = gr.update(value=None, visible=False)
            return shown | {
                self.bench: current,
                self.result: current.view(-1),
                self.log: current.log,
                self.file: hidden,
            }

        outputs = [
            self.bench,
            self.changes,
            self.original,
            self.result,
            self.instruction,
            self.problem,
            self.log,
            self.file,
        ]
        options |= IN_TURN | {"show_progress_on": self.result}
        gr.on(triggers, handle, [self.bench, self.changes, *inputs], outputs, **options)

    def _download(self, bench: Workbench | None, suffix: str) -> tuple[Any, Any]:
        try:
            if bench is None:
                raise ValueError("Open a shape first.")
            return gr.update(value=bench.download(suffix), visible=True), gr.update(visible=False)
        except (ValueError, OSError) as error:
            return gr.update(visible=False), gr.update(value=one_line(error), visible=True)

    def _parameters(self) -> None:
        """A control for each parameter that exists on the shape, one part at a time."""
        part = gr.State("")

        @gr.render([self.bench, part], [self.changes.change, part.change], show_progress="hidden")
        def controls(bench: Workbench | None, chosen: str) -> None:
            if bench is None or (shape := bench.shape) is None:
                gr.Markdown("A latent editor's result has no parameters. Undo to get them back.", visible=bool(bench))
                return
            values = shape.existing_params
            parameters = [parameter for parameter in shape.program.parameters if parameter.name in values]
            parts = list(dict.fromkeys(parameter.part for parameter in parameters))
            picker = gr.Radio(parts, value=chosen if chosen in parts else parts[0], label="Parameters of the")
            picker.input(lambda name: name, picker, part, api_visibility="private")
            for parameter in (parameter for parameter in parameters if parameter.part == picker.value):
                control = _control(parameter, values[parameter.name])
                trigger = control.release if isinstance(control, gr.Slider) else control.input
                self._on([trigger], partial(_set, parameter.name), control, key=control.key)


def _set(name: str, bench: Workbench, value: Value) -> None:
    bench.set(name, value)


def _control(parameter: Parameter, value: Value) -> gr.Slider | gr.Checkbox | gr.Radio:
    unit = f" ({parameter.unit})" if isinstance(parameter, Amount) and parameter.unit else ""
    # By its key a control and its event outlive a redraw, so a move that is made during one is not lost.
    shared: dict[str, Any] = {"key": f"{parameter.name} {parameter.limits}", "preserved_by_key": None}
    shared |= {"label": parameter.name.replace("_", " ") + unit, "interactive": True}
    if isinstance(parameter, Switch):
        return gr.Checkbox(bool(value), **shared)
    if isinstance(parameter, Choice):
        return gr.Radio(list(parameter.options), value=value, **shared)
    low, high, step = parameter.limits
    return gr.Slider(low, high, round(float(value), 4), step=step, buttons=[], **shared)
