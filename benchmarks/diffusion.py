"""Times the diffusion editor and its mesher, and measures its autoencoder on chairs that it has not seen."""

from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
from datasets import load_dataset
from torch import Tensor

from benchmarks.timing import seconds
from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.editing.diffusion import DiffusionShapeEditor
from shapewalk_hf.fitting.fit import surface_score
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.neighbours import squared_distances

CHAIRS, TIMED = 100, 5


def main(mesh: Path | None) -> None:
    editor = cast(DiffusionShapeEditor, ShapeEditor.from_pretrained("shapewalk-diffusion"))
    chains = islice(load_dataset("shapewalk", "realistic", split="test", streaming=True, seed=7), CHAIRS)
    chairs = [Shape.from_vector("chair", chain["params"][len(chain["params"]) // 2]) for chain in chains]
    solids = [chair.mesh(union=True) for chair in chairs]
    scores = [
        surface_score(editor.edit(chair, []).surface, Surface(np.array(solid.vertices), np.array(solid.faces)))
        for chair, solid in zip(chairs, solids, strict=True)
    ]
    print(f"Reconstruction F-score: median {np.median(scores):.3f}, tenth percentile {np.quantile(scores, 0.1):.3f}")

    times = [seconds(lambda solid: editor.edit(solid, "raise the seat").mesh, solid) for solid in solids[:17]][1:]
    print(f"A mesh in, one edit, a mesh out: median {np.median(times):.2f} s, longest {max(times):.2f} s")

    meshes: list[Surface] = []

    def mesher(latent: Tensor, dense: bool) -> None:
        meshes.extend(editor.model.autoencoder.surfaces_of(latent[None], dense=dense))

    latents = [editor.edit(chair, "raise the seat").latent for chair in chairs[:TIMED]]
    quick, slow = np.median([[seconds(mesher, latent, dense) for dense in (False, True)] for latent in latents], axis=0)
    shared = [
        np.mean(squared_distances(dense.vertices, ours.vertices)[0] < 1e-8)
        for ours, dense in zip(meshes[::2], meshes[1::2], strict=True)
    ]
    print(f"Meshing: {quick:.2f} s, and {slow:.2f} s on the dense grid: {slow / quick:.1f} times as fast")
    print(f"It has at least {min(shared):.2%} of the dense mesh's vertices")
