"""Many distinct, valid variants of one mesh, as a folder that `datasets` loads."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from shapewalk_hf.editing.program_result import ProgramResult, starting_point
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.fitting.sources import Source
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.language.instructions import instructions
from shapewalk_hf.language.intensity import moved
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.programs.validity import looks_different
from shapewalk_hf.storage import PathLike, check_new_folder, write_json, writing

MOST_VARIANTS = 100_000
MOST_CHANGES = 4
NOTCHES = (1.5, 6.0)
ATTEMPTS = 300  # In a row that give nothing new.
STRUCTURE_ODDS = 0.5
PLAIN_ODDS = 4.0  # For an amount that random shapes vary too, against one that is an ornament.


def variants(
    start: ProgramResult, seed: int = 0, vary: Sequence[str] = (), lock: Sequence[str] = ()
) -> Iterator[ProgramResult]:
    """Each changes a few parameters of `start`. `vary` and `lock` take names, patterns such as `leg_*`, and parts."""
    check_whole("seed", seed, 0)
    base, program, rng = start.shape, start.shape.program, np.random.default_rng(seed)
    locked = _named(program, lock)
    free = program.existing(base.to_vector()) & ~locked & (_named(program, vary) if vary else True)
    if not free.any():
        raise ValueError(f"Nothing is left to vary. This {base.category} has: {', '.join(base.existing_params)}.")
    odds = free * np.where(
        program.continuous, [PLAIN_ODDS if getattr(p, "usual", None) else 1 for p in program.parameters], STRUCTURE_ODDS
    )
    seen, failures = {base}, 0
    while (failures := failures + 1) < ATTEMPTS:
        count = min(int(rng.integers(1, MOST_CHANGES + 1)), int(free.sum()))
        chosen = rng.choice(len(odds), count, replace=False, p=odds / odds.sum())
        shape = Shape(program, _changed(program, base.to_vector(), chosen, rng))
        untouched = (shape.to_vector() == base.to_vector())[locked].all()
        if untouched and shape not in seen and not shape.problems() and _every_change_shows(start, shape):
            seen.add(shape)
            failures = 0
            yield replace(start, shape=shape)


def _named(program: Program, names: Sequence[str]) -> Bools:
    chosen = np.zeros(len(program.names), bool)
    for name in [names] if isinstance(names, str) else names:
        matches = np.array(
            [fnmatchcase(parameter.name, name) or parameter.part == name for parameter in program.parameters]
        )
        if not matches.any():
            raise unknown(f"{program.category} parameter or part", name, [*program.names, *program.labels])
        chosen |= matches
    return chosen


def _changed(program: Program, vector: Floats, indices: Ints, rng: np.random.Generator) -> Floats:
    for index in indices.tolist():
        parameter = program.parameters[index]
        if program.continuous[index]:
            vector[index] = round(moved(parameter, vector[index], rng.choice([-1, 1]) * rng.uniform(*NOTCHES)), 4)
        else:
            vector[index] = rng.choice(parameter.grid)
    return vector.clip(*program.limits[:2])


def _every_change_shows(start: ProgramResult, shape: Shape) -> bool:
    """An instruction names each."""
    before, after = start.shape.to_vector(), shape.to_vector()
    changes = Edit.between(shape.program, before, after).changes
    undone = (shape.replace(**{change.parameter.name: change.values[0]}) for change in changes)
    shows = all(looks_different(other.assembly, shape.assembly) for other in undone)
    return shows and start.rig.differs(start.shape, shape) and not start.rig.falls_apart(shape)


def write_variants(
    source: Source,
    folder: PathLike,
    count: int,
    *,
    seed: int = 0,
    vary: Sequence[str] = (),
    lock: Sequence[str] = (),
    on_variant: Callable[[], None] = lambda: None,
) -> None:
    """Writes GLB files and a `metadata.jsonl` into a new folder. For `fit`'s options, pass a fit."""
    check_whole("count", count, 1, MOST_VARIANTS)
    check_new_folder(folder)
    start = starting_point(source)
    if start.surface.faces is None:
        raise ValueError("Variants are meshes, so the source must be one. For a cloud, vary its fit's shape.")
    program, origin, found = start.shape.program, start.shape.to_vector(), variants(start, seed, vary, lock)
    with writing(Path(folder).resolve()) as scratch:
        scratch.mkdir()
        with (scratch / "metadata.jsonl").open("w", encoding="utf-8") as rows:
            for number in range(count):
                if (variant := next(found, None)) is None:
                    raise ValueError(
                        f"Those parameters give only {number} distinct, valid variants. Vary more, or ask for fewer."
                    )
                variant.save(path := scratch / f"variant_{number:05}.glb")
                vector = variant.shape.to_vector()
                edit = Edit.between(program, origin, vector)
                row = {
                    "file_name": path.name,
                    "params": vector.tolist(),
                    "edit_vector": (vector - origin).tolist(),
                    "edit": edit.record(),
                    "instructions": list(instructions(program, edit, random.Random(f"{seed} {number}"))),
                    "face_labels": _labels_as_loaded(variant, path).tolist(),
                }
                rows.write(json.dumps(row) + "\n")
                on_variant()
        about = {"category": program.category, "seed": seed, "labels": program.labels, "parameters": program.layout()}
        write_json(scratch / "shapewalk.json", "variants", about | {"source_params": origin.tolist()})


def _labels_as_loaded(variant: ProgramResult, path: Path) -> Ints:
    """In the order of the faces of `trimesh.load_scene(path).to_mesh()`, which is what `datasets` gives."""
    from trimesh import load_scene

    ours, theirs = variant.surface, load_scene(path).to_mesh().triangles_center
    middles = ours.vertices[ours.faces].mean(axis=1)
    return variant.face_labels[PointTree(theirs - middles[0]).nearest_in(PointTree(middles - middles[0]))[1]]
