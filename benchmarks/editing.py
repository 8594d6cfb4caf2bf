"""The Python calls that fit, edit and create."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.inputs import armchair, chair_file, shapes
from benchmarks.timing import header, median_seconds, row, seconds
from shapewalk_hf import Fit, ShapeEditor, ShapeScaffolder, create, fit
from shapewalk_hf.documents.formats import document_of
from shapewalk_hf.transfer import rigging

RESHAPING = ["make the legs thicker", "the seat is too narrow", "lean the back further", "make it 10% taller"]
RESTRUCTURING = ["take off the armrests", "brace the legs with stretchers", "six slats", "turn it into a stool"]
DESCRIPTIONS = ["a tall round table", "a green armchair with a low back", "square desk, two drawers", "a small stool"]


def file_to_file(editor: ShapeEditor, path: Path, text: str, out: Path) -> None:
    rigging._fits.clear()  # As for a file that it has not met.
    editor.edit(path, text).save(out)


def calls(path: Path, out: Path) -> None:
    header("Call", "The first, s", "Then, median s")
    for category in ("chair", "table", "vase"):
        first, *rest = ((shape.mesh(union=True), category, "+y", "+z") for shape in shapes(category, 8))
        row(f"`fit` a generated {category}", seconds(fit, *first), median_seconds(fit, rest))
    for name in ("shapewalk-program", "shapewalk-mlp", "shapewalk-diffusion"):
        editor, texts = ShapeEditor.from_pretrained(name), ["raise the seat", "widen the seat", "lower the seat"] * 2
        times = [seconds(file_to_file, editor, path, text, out) for text in texts]
        row(f"`{name}`, file to file", times[0], float(np.median(times[1:])))
    for name, maker in (("create", create), ("shapewalk-scaffolder", ShapeScaffolder.from_pretrained().create)):
        times = [seconds(lambda text, maker=maker: maker(text).save(out), text) for text in DESCRIPTIONS]
        row(f"`{name}`, to a file", times[0], float(np.median(times[1:])))


def size(editor: ShapeEditor, fitted: Fit, triangles: int, out: Path) -> None:
    def anew() -> Fit:
        return Fit(fitted.shape, fitted.transform, fitted.score, True, document_of(mesh))

    editor.reader.read.cache_clear()  # type: ignore[attr-defined]
    mesh = armchair(triangles)
    first = seconds(editor.edit, source := anew(), "raise the seat")
    times = [
        1e3 * median_seconds(editor.edit, [(source, text) for text in some]) for some in (RESHAPING, RESTRUCTURING)
    ]
    saving = seconds(lambda: editor.edit(source, RESHAPING[0]).save(out))
    source = anew()
    tracemalloc.start()
    editor.edit(source, [RESHAPING[0], RESTRUCTURING[0]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(f"{len(mesh.faces):,}", first, *times, saving, peak / 1e6)


def main(mesh: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        calls(chair_file(mesh, Path(scratch)), out := Path(scratch, "out.glb"))
        editor, fitted = ShapeEditor.from_pretrained("shapewalk-program"), fit(armchair(5000), "chair", "+y", "+z", "m")
        editor.edit(fitted, ["widen the arms a bit", "no arms please"])  # Loads the text model and the kernels.
        print()
        header("Triangles", "First edit, s", "Reshaping, ms", "Adding or removing, ms", "Saving as GLB, s", "Peak MB")
        for triangles in (5_000, 50_000, 1_000_000):
            size(editor, fitted, triangles, out)
