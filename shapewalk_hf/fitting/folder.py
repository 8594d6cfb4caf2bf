"""The reconstruction pipeline: a folder of meshes becomes a file of anchors."""

import multiprocessing
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from shapewalk_hf.caching import cache_folder, code_fingerprint, fingerprint
from shapewalk_hf.data.anchors import Anchor
from shapewalk_hf.documents.formats import READ_SUFFIXES, read_document, read_surface
from shapewalk_hf.errors import one_line
from shapewalk_hf.fitting.fit import fit
from shapewalk_hf.fitting.sources import surface_from
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.programs.registry import categories, get_program
from shapewalk_hf.programs.sampling import valid_on_grid
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import ASSETS, PathLike, read_rows, reading_json

DROPPED_SHARE = 0.08  # The paper's alpha.
APPEARANCE_SIZE = 24
VARIANT_SUFFIX = re.compile(r"[-_ ]\(?(\d{1,2}|[a-z]|copy)\)?$")  # As in "chair_02", "chair_b" and "chair (2)".
CREDIT_COLUMNS = ("title", "creator", "source", "licence")

Outcome = tuple[Shape, Floats, float, Shape] | str
"""A fit's shape, transform and score, and its shape on the grid; or why there is none."""


@dataclass(frozen=True)
class FittedMesh:
    """One file's fit. `features` are (2, D): how the mesh looks, and how `on_grid` does."""

    path: Path
    shape: Shape
    transform: Floats
    score: float
    on_grid: Shape
    features: Floats

    @property
    def visual_distance(self) -> float:
        return float(np.linalg.norm(self.features[0] - self.features[1]))

    def upright(self) -> Surface:
        """The mesh in the program's frame."""
        return _upright(self.path, self.transform)


@dataclass(frozen=True)
class Reconstruction:
    """What became of a folder. `fits` run from best to worst, `dropped` names the worst, and `failed` says why."""

    anchors: list[Anchor]
    fits: dict[str, FittedMesh]
    dropped: list[str]
    failed: dict[Path, str]


def mesh_files(folder: PathLike) -> list[Path]:
    paths = sorted(
        path
        for path in Path(folder).rglob("*")
        if path.suffix.lower() in READ_SUFFIXES and not any(name[0] == "." for name in path.relative_to(folder).parts)
    )
    if not paths:
        raise ValueError(f"Cannot fit {folder}: it holds no file that ends in {', '.join(READ_SUFFIXES)}.")
    return paths


def fit_folder(
    folder: PathLike,
    *,
    workers: int | None = None,
    on_file: Callable[[Path], None] = lambda path: None,
    **options: str | None,
) -> Reconstruction:
    """Fit every mesh under a folder with `fit`'s options, and drop the 8% that look least like their mesh.

    Fits are cached by file content, so an interrupted run resumes. A `manifest.csv` in the folder or
    beside it, with a `file` column, gives each anchor its credit and its family.
    """
    from shapewalk_hf.fitting.appearance import Appearance  # Slow to import.

    folder, paths = Path(folder), mesh_files(folder)
    manifest, appearance, stems = _manifest(folder), Appearance(), Counter(path.with_suffix("") for path in paths)
    fits, failed = {}, {}
    for path, result in _fit_all(paths, options, workers):
        if isinstance(result, str):
            failed[path] = result
        else:
            shape, transform, score, on_grid = result
            features = appearance.features([_upright(path, transform), surface_from(on_grid)])
            name = (path if stems[path.with_suffix("")] > 1 else path.with_suffix("")).relative_to(folder).as_posix()
            fits[name] = FittedMesh(path, shape, transform, score, on_grid, features)
        on_file(path)
    if not fits:
        raise ValueError(f"No file in {folder} could be fitted. The first said: {next(iter(failed.values()))}")

    ranked = dict(sorted(fits.items(), key=lambda item: item[1].visual_distance))
    dropped = []
    for category in sorted({fitted.shape.category for fitted in fits.values()}):
        names = [name for name, fitted in ranked.items() if fitted.shape.category == category]
        dropped += names[len(names) - round(DROPPED_SHARE * len(names)) :]
    anchors, places = [], _principal_coordinates(np.array([fitted.features[1] for fitted in fits.values()]))
    for (name, fitted), place in zip(fits.items(), places, strict=True):
        row = manifest.get(fitted.path.resolve(), {})
        family = (
            row.get("family")
            or row.get("creator")
            or VARIANT_SUFFIX.sub("", Path(name).parent.joinpath(fitted.path.stem).as_posix())
        )
        credit = {column: row[column] for column in CREDIT_COLUMNS if row.get(column)}
        anchors.append(Anchor(name, family, fitted.on_grid, fitted.score, tuple(place), credit))
    return Reconstruction([anchor for anchor in anchors if anchor.name not in dropped], ranked, dropped, failed)


def _upright(path: Path, transform: Floats) -> Surface:
    mesh = read_surface(path)
    return Surface(transformed(mesh.vertices, np.linalg.inv(transform)), mesh.faces)


def _fit_all(
    paths: Sequence[Path], options: dict[str, str | None], workers: int | None
) -> Iterator[tuple[Path, Outcome]]:
    job, workers = partial(_fit_file, options=options), min(workers or os.cpu_count() or 1, len(paths))
    if workers == 1:
        yield from zip(paths, map(job, paths), strict=True)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from zip(paths, pool.map(job, paths), strict=True)


def _fit_file(path: Path, options: dict[str, str | None]) -> Outcome:
    try:
        mesh = read_document(path)
        stored = (
            cache_folder("fits")
            / f"{fingerprint(mesh.fingerprint, sorted(options.items()), _fitter_fingerprint())}.json"
        )
        if not stored.exists():
            fit(mesh, **options).save(stored)
        shape = Shape.load(stored)
        on_grid = Shape(shape.program, valid_on_grid(shape.program, shape.to_vector()))
        with reading_json(stored, "fit") as document:
            return shape, np.array(document["transform"]), document["score"], on_grid
    except (ValueError, OSError) as error:
        return one_line(error) if path.name in str(error) else f"{path}: {one_line(error)}"


@cache
def _fitter_fingerprint() -> str:
    weights = (path.read_bytes() for path in sorted(ASSETS.glob("models/*regressor*/*")))
    return fingerprint(
        code_fingerprint("fitting", "models"), [get_program(name).fingerprint for name in categories()], *weights
    )


def _principal_coordinates(features: Floats) -> Floats:
    left, sizes, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    return np.asarray(left * sizes)[:, :APPEARANCE_SIZE]


def _manifest(folder: Path) -> dict[Path, dict[str, str]]:
    """Rows by the file that they describe."""
    for path in (folder / "manifest.csv", folder.resolve().parent / "manifest.csv"):
        if path.is_file():
            rows = read_rows(path)
            if rows and "file" not in rows[0]:
                raise ValueError(f"Cannot read {path}: its first line must be a header with a 'file' column.")
            return {(path.parent / row["file"]).resolve(): row for row in rows}
    return {}
