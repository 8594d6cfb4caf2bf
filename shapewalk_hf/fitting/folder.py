"""The reconstruction pipeline: a folder of meshes becomes a file of anchors."""

import csv
import multiprocessing
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from shapewalk_hf.caching import cache_folder, code_fingerprint, fingerprint
from shapewalk_hf.data.anchors import Anchor
from shapewalk_hf.errors import one_line
from shapewalk_hf.fitting.fit import Fit, fit
from shapewalk_hf.geometry.arrays import Floats, transformed
from shapewalk_hf.geometry.files import READ_SUFFIXES, Surface, read_surface
from shapewalk_hf.programs.sampling import valid_on_grid
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike, reading_json

DROPPED_SHARE = 0.08  # The paper's alpha.
APPEARANCE_SIZE = 24
CREDIT_COLUMNS = ("title", "creator", "source", "licence")


@dataclass(frozen=True)
class Reconstruction:
    """What became of a folder: `dropped` looked least like their meshes, and `failed` maps files to errors."""

    anchors: list[Anchor]
    dropped: list[str]
    failed: dict[Path, str]


def mesh_files(folder: PathLike) -> list[Path]:
    paths = sorted(
        path
        for path in Path(folder).rglob("*")
        if path.suffix.lower() in READ_SUFFIXES and not path.name.startswith(".")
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
    from shapewalk_hf.fitting.appearance import Appearance  # Workers import this module, and need no torch.

    folder, appearance, manifest = Path(folder), Appearance(), _manifest(Path(folder))
    fitted, features, failed = [], [], {}
    for path, result in _fit_all(mesh_files(folder), options, workers):
        if isinstance(result, str):
            failed[path] = result
        else:
            shape, transform, score = _read_fit(result)
            mesh, on_grid = read_surface(path), Shape(shape.program, valid_on_grid(shape.program, shape.to_vector()))
            upright = Surface(transformed(mesh.vertices, np.linalg.inv(transform)), mesh.faces)
            features.append(appearance.features([upright, Surface(on_grid.assembly.vertices, on_grid.assembly.faces)]))
            fitted.append((path, on_grid, score))
        on_file(path)
    if not fitted:
        raise ValueError(f"No file in {folder} could be fitted. The first said: {next(iter(failed.values()))}")

    originals, fits = np.stack(features, axis=1)
    worst = np.argsort(-np.linalg.norm(originals - fits, axis=1))[: round(DROPPED_SHARE * len(fitted))]
    anchors = []
    for (path, shape, score), place in zip(fitted, _principal_coordinates(fits), strict=True):
        name, row = path.relative_to(folder).with_suffix("").as_posix(), manifest.get(path.resolve(), {})
        family = row.get("family") or row.get("creator") or re.sub(r"[-_ ]\(?(\d{1,2}|[a-z]|copy)\)?$", "", name)
        credit = {column: row[column] for column in CREDIT_COLUMNS if row.get(column)}
        anchors.append(Anchor(name, family, shape, score, tuple(place), credit))
    kept = [anchor for index, anchor in enumerate(anchors) if index not in worst]
    return Reconstruction(kept, [anchors[index].name for index in worst], failed)


def _fit_all(
    paths: Sequence[Path], options: dict[str, str | None], workers: int | None
) -> Iterator[tuple[Path, Path | str]]:
    job, workers = partial(_fit_file, options=options), min(workers or os.cpu_count() or 1, len(paths))
    if workers == 1:
        yield from zip(paths, map(job, paths), strict=True)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from zip(paths, pool.map(job, paths), strict=True)


def _fit_file(path: Path, options: dict[str, str | None]) -> Path | str:
    """Where the fit is stored, or why there is none."""
    try:
        key = fingerprint(
            path.read_bytes(), sorted(options.items()), code_fingerprint("geometry", "programs", "fitting")
        )
        stored = cache_folder("fits") / f"{key}.json"
        if not stored.exists():
            result: Fit = fit(path, **options)
            result.save(stored)
    except (ValueError, OSError) as error:
        return one_line(error)
    return stored


def _read_fit(path: Path) -> tuple[Shape, Floats, float]:
    with reading_json(path, "fit") as document:
        return Shape.load(path), np.array(document["transform"]), document["score"]


def _principal_coordinates(features: Floats) -> Floats:
    left, sizes, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    return np.asarray(left * sizes)[:, :APPEARANCE_SIZE]


def _manifest(folder: Path) -> dict[Path, dict[str, str]]:
    """Rows by the file that they describe."""
    for path in (folder / "manifest.csv", folder.resolve().parent / "manifest.csv"):
        if path.is_file():
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = [
                    {str(key).strip().lower(): str(value or "").strip() for key, value in row.items()}
                    for row in csv.DictReader(file)
                ]
            if rows and "file" not in rows[0]:
                raise ValueError(f"Cannot read {path}: it needs a comma-separated header with a 'file' column.")
            return {(path.parent / row["file"]).resolve(): row for row in rows}
    return {}
