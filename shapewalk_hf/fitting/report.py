"""Pictures and figures of a folder's reconstruction (the paper's supplement, Figures 5 and 12)."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from sklearn.manifold import TSNE

from shapewalk_hf.data.pictures import captioned, label, side_by_side, stacked
from shapewalk_hf.fitting.folder import FittedMesh, Reconstruction
from shapewalk_hf.fitting.regression import regressed_vectors
from shapewalk_hf.fitting.sources import surface_from
from shapewalk_hf.geometry.arrays import Floats, diagonal, floor_centre
from shapewalk_hf.geometry.neighbours import chamfer_distance
from shapewalk_hf.geometry.render import Camera, Colour, render
from shapewalk_hf.storage import PathLike, writing

YELLOW: Colour = (0.96, 0.76, 0.25)
PURPLE: Colour = (0.58, 0.42, 0.85)
SHOWN, POINTS = 8, 16_384


def write_report(folder: PathLike, result: Reconstruction) -> None:
    """Writes `reconstructions.png`, `tsne.png` and `report.json`."""
    figures = {name: _figures(fitted) for name, fitted in result.fits.items()}
    columns = dict.fromkeys(column for row in figures.values() for column in row)
    values = {column: [row[column] for row in figures.values() if column in row] for column in columns}
    summary = {
        name: {column: float(statistic(found)) for column, found in values.items()}
        for name, statistic in (("mean", np.mean), ("median", np.median))
    }
    with writing(Path(folder) / "report.json") as scratch:
        scratch.write_text(json.dumps({**summary, "dropped": result.dropped, "files": figures}, indent=1) + "\n")
    with writing(Path(folder) / "reconstructions.png") as scratch:
        ranked = list(result.fits.items())
        stacked([_gallery("Best", ranked[:SHOWN]), _gallery("Worst", ranked[-SHOWN:])]).save(scratch)
    with writing(Path(folder) / "tsne.png") as scratch:
        _embedding(result, np.array(values["psnr"])).savefig(scratch, dpi=110)


def _views(fitted: FittedMesh) -> list[Image.Image]:
    """The mesh in yellow and its fit in purple, through one camera."""
    surfaces = fitted.upright(), surface_from(fitted.shape)
    camera = Camera.framing(*(surface.vertices for surface in surfaces), azimuth=22.5)
    return [
        render(*surface[:2], size=180, camera=camera, colour=colour)
        for surface, colour in zip(surfaces, (YELLOW, PURPLE), strict=True)
    ]


def _figures(fitted: FittedMesh) -> dict[str, float]:
    """Chamfer distances are in units of the mesh's radius, times 10,000."""
    mesh, rng, program = fitted.upright(), np.random.default_rng(0), fitted.shape.program
    truth = mesh.points(POINTS, rng)
    radius = np.linalg.norm(truth - (truth.min(axis=0) + truth.max(axis=0)) / 2, axis=1).max()
    clouds = {"chamfer": fitted.shape.points(POINTS, seed=0)}
    for vector in regressed_vectors(program, truth)[:1]:
        assembly = program.build(vector)
        clouds["regressor_chamfer"] = _aligned(assembly.surface.points(POINTS, rng), truth)
    camera = Camera.framing(mesh.vertices, azimuth=22.5)
    real, ours = (
        np.asarray(render(*surface[:2], size=128, camera=camera)) / 255
        for surface in (mesh, surface_from(fitted.shape))
    )
    return {
        "f_score": fitted.score,
        "visual_distance": fitted.visual_distance,
        "psnr": float(-10 * np.log10(np.square(real - ours).mean() + 1e-10)),
        **{name: float(1e4 * chamfer_distance(cloud, truth) / radius**2) for name, cloud in clouds.items()},
    }


def _aligned(points: Floats, target: Floats) -> Floats:
    """The regressor knows no size or place, so its shape is given the target's."""
    scale = diagonal(target) / diagonal(points)
    return (points - floor_centre(points)) * scale + floor_centre(target)


def _gallery(title: str, fits: Sequence[tuple[str, FittedMesh]]) -> Image.Image:
    row = side_by_side([captioned(stacked(_views(fitted)), name.replace("_", " ")) for name, fitted in fits])
    return stacked(
        [label(f"{title} by visual distance: meshes in yellow, fits in purple", row.width, size=18, centred=False), row]
    )


def _embedding(result: Reconstruction, psnr: Floats) -> Figure:
    features = np.stack([fitted.features for fitted in result.fits.values()], axis=1)  # (2, N, D)
    count, dropped = len(result.fits), np.isin(list(result.fits), result.dropped)
    tsne = TSNE(perplexity=min(30, count), init="random", random_state=0)
    real, ours = tsne.fit_transform(features.reshape(2 * count, -1)).reshape(2, count, 2)
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    kinds, quality = figure.subplots(1, 2)
    for axes in (kinds, quality):
        axes.plot(*np.stack([real, ours]).transpose(2, 0, 1), color="0.85", linewidth=0.7, zorder=0)
        axes.set(xticks=[], yticks=[])
    for points, colour, name in (
        (real, YELLOW, "mesh"),
        (ours[~dropped], PURPLE, "fit"),
        (ours[dropped], "tab:blue", "dropped fit"),
    ):
        kinds.scatter(*points.T, color=colour, s=18, label=name)
    kinds.set_title("t-SNE of rendered-view features")
    kinds.legend()
    quality.set_title("Fits, by PSNR against the mesh's view")
    figure.colorbar(quality.scatter(*ours.T, c=psnr, s=24), label="PSNR (dB)")
    return figure
