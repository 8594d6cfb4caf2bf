"""The geometry checker, and the test of whether an edit can be seen."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from shapewalk_hf.geometry import contact
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.programs.program import Program

ON_THE_FLOOR = 0.002
LEAST_FOOTING = 0.01  # How far inside its feet the centre of mass must lie, in metres.
VISIBLE_MOVE = 0.0018
PROBES = 12  # Vertices of a changed part that are tested for being in the open.


def problems(program: Program, vector: Floats, assembly: Assembly) -> Iterator[str]:
    """What is wrong with a shape, cheapest test first."""
    yield from program.rules(program.values(vector))
    names, vertices = assembly.names, assembly.vertices
    volumes, centre = contact.volumes_and_centre(vertices, assembly.faces, assembly.face_starts)
    if not volumes.min() > 0:
        yield f"{names[int(volumes.argmin())]} is turned inside out"
        return
    lowest = assembly.boxes[:, 0, 1]
    if lowest.min() < -1e-6:
        yield f"{names[int(lowest.argmin())]} goes through the floor"
    elif lowest.min() > 1e-6 or contact.footing(vertices, centre, ON_THE_FLOOR) < LEAST_FOOTING:
        yield "it tips over"
    pairs = _pairs_kept_apart(program, names)
    if (clash := assembly.first_clash(pairs)) >= 0:
        yield f"{names[pairs[clash, 0]]} runs into {names[pairs[clash, 1]]}"
    pieces = assembly.pieces()
    if pieces.any():
        yield f"{names[int(pieces.argmax())]} is not joined to {names[0]}, or is buried in another part"


def valid_assembly(program: Program, vector: Floats) -> Assembly | None:
    """The geometry of a vector, if nothing is wrong with it."""
    assembly = program.build(vector)
    return None if next(problems(program, vector, assembly), None) else assembly


@lru_cache(maxsize=1024)
def _pairs_kept_apart(program: Program, names: tuple[str, ...]) -> Ints:
    pairs = [
        (i, j)
        for (i, first), (j, second) in combinations(enumerate(names), 2)
        for one, other in program.apart
        if (first.startswith(one) and second.startswith(other)) or (first.startswith(other) and second.startswith(one))
    ]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def looks_different(before: Assembly, after: Assembly) -> bool:
    """Does some surface that is not buried in another part come, go or move?"""
    if before.faces is after.faces or (
        before.names == after.names and np.array_equal(before.vertex_starts, after.vertex_starts)
    ):
        shift = after.vertices - before.vertices
        moved = np.flatnonzero(np.einsum("ij,ij->i", shift, shift) > VISIBLE_MOVE**2)
        return _any_in_the_open(before, moved) or _any_in_the_open(after, moved)
    return _any_in_the_open(before, _changed(before, after)) or _any_in_the_open(after, _changed(after, before))


def _changed(ours: Assembly, theirs: Assembly) -> Ints:
    """Our vertices that have no match, or a distant one, in their part of the same name."""
    changed = []
    for index, name in enumerate(ours.names):
        mine = ours.part_vertices(index)
        twin = theirs.part_vertices(theirs.names.index(name)) if name in theirs.names else mine[:0]
        changed.append(np.abs(mine - twin).max(axis=1) > VISIBLE_MOVE if len(twin) == len(mine) else np.ones(len(mine)))
    return np.flatnonzero(np.concatenate(changed))


def _any_in_the_open(assembly: Assembly, vertices: Ints) -> bool:
    probes = vertices[:: len(vertices) // PROBES + 1]
    owners = np.searchsorted(assembly.vertex_starts, probes, side="right") - 1
    return not assembly.buried(assembly.vertices[probes], owners).all()
