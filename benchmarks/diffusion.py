"""Times the diffusion editor and its mesher, and measures its autoencoder on chairs that it has not seen."""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np
from datasets import load_dataset

from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.editing.diffusion import DiffusionShapeEditor
from shapewalk_hf.fitting.fit import surface_score
from shapewalk_hf.geometry.files import Surface

CHAIRS, TIMED = 100, 8


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def main() -> None:
    editor = cast(DiffusionShapeEditor, ShapeEditor.from_pretrained("shapewalk-diffusion"))
    chains = islice(load_dataset("shapewalk", "realistic", split="test", streaming=True, seed=7), CHAIRS)
    chairs = [Shape.from_vector("chair", chain["params"][len(chain["params"]) // 2]) for chain in chains]
    solids = [chair.mesh(union=True) for chair in chairs]
    scores = [
        surface_score(editor.edit(chair, []).surface, Surface(np.array(solid.vertices), np.array(solid.faces)))
        for chair, solid in zip(chairs, solids, strict=True)
    ]
    print(f"Reconstruction F-score: median {np.median(scores):.3f}, tenth percentile {np.quantile(scores, 0.1):.3f}")

    def edit(source: Any) -> Any:
        return editor.edit(source, "raise the seat").mesh

    edit(solids[-1])
    seconds = [timed(partial(edit, solid))[0] for solid in solids[: 2 * TIMED]]
    print(f"A mesh in, one edit, a mesh out: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")

    ratios, same = [], 0
    for chair in chairs[:TIMED]:
        mesher = partial(editor.model.autoencoder.surfaces_of, editor.edit(chair, "raise the seat").latent[None])
        (quick, (ours,)), (slow, (dense,)) = timed(mesher), timed(partial(mesher, dense=True))
        ratios.append(slow / quick)
        same += np.array_equal(ours.faces, dense.faces)
        print(f"Meshing: {quick:.2f} s, dense {slow:.2f} s; {len(ours.faces):,} and {len(dense.faces):,} triangles")
    print(
        f"Coarse to fine is {np.median(ratios):.1f} times as fast, with the very same triangles for {same} of {TIMED}"
    )


if __name__ == "__main__":
    main()
