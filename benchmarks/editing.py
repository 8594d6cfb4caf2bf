"""Time and memory of `shapewalk-program` on one fitted chair, cut into more and more triangles."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import trimesh

from shapewalk_hf import Fit, Shape, ShapeEditor, fit
from shapewalk_hf.documents.formats import document_of

SIZES = (5_000, 50_000, 200_000, 1_000_000)
RESHAPING = ["make the legs thicker", "the seat is too narrow", "lean the back further", "make it 10% taller"]
RESTRUCTURING = ["take off the armrests", "brace the legs with stretchers", "six slats", "turn it into a stool"]


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def with_triangles(mesh: trimesh.Trimesh, count: int) -> trimesh.Trimesh:
    """Closed and evenly divided, to about `count` triangles."""
    from manifold3d import Manifold, Mesh

    solid, length = (
        Manifold(Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4"))).as_original().simplify(1e-3),
        0.05,
    )
    for _ in range(8):
        length *= ((fine := solid.refine_to_length(length)).num_tri() / count) ** 0.5
    return trimesh.Trimesh(fine.to_mesh().vert_properties, fine.to_mesh().tri_verts, process=False)


def row(editor: ShapeEditor, fitted: Fit, mesh: trimesh.Trimesh, folder: Path) -> str:
    def anew() -> Fit:
        return Fit(fitted.shape, fitted.transform, fitted.score, True, document_of(mesh))

    source = anew()
    first = seconds(lambda: editor.edit(source, "raise the seat"))
    times = [[seconds(lambda: editor.edit(source, text)) for text in texts] for texts in (RESHAPING, RESTRUCTURING)]  # noqa: B023
    saving = seconds(lambda: editor.edit(source, RESHAPING[0]).save(folder / "out.glb"))
    source = anew()
    tracemalloc.start()
    editor.edit(source, [RESHAPING[0], RESTRUCTURING[0]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    spans = [f"{1e3 * np.median(found):.0f} ({1e3 * max(found):.0f})" for found in times]
    return f"| {len(mesh.faces):,} | {first:.2f} | {' | '.join(spans)} | {saving:.2f} | {peak / 1e6:.0f} |"


def main() -> None:
    torch.set_num_threads(1)
    editor, chair = ShapeEditor.from_pretrained("shapewalk-program"), Shape.default("chair").replace(arms="post")
    solid = chair.mesh(union=True)
    fitted = fit(solid, "chair", "+y", "+z", "m")
    print("| Triangles | First edit, s | Reshaping, ms | Adding or removing, ms | Saving, s | Peak MB |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        editor.edit(fitted, ["widen the arms a bit", "no arms please"])  # Loads the text model and the kernels.
        for size in SIZES:
            editor.reader.read.cache_clear()  # type: ignore[attr-defined]
            print(row(editor, fitted, with_triangles(solid, size), Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
