"""The geometry checker, and the test of whether an edit can be seen."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from shapewalk_hf.geometry import contact
from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.correspondence import twins
from shapewalk_hf.programs.program import Program

ON_THE_FLOOR = 0.002
LEAST_FOOTING = 0.01  # How far inside its feet the centre of mass must lie, in metres.
VISIBLE_MOVE = 0.0018
PROBES = 12  # Places on the changed surface that are tested for being in the open.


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
    starting = {
        prefix: [i for i, name in enumerate(names) if name.startswith(prefix)]
        for pair in program.apart
        for prefix in pair
    }
    pairs = [
        (i, j) for one, other in program.apart for i in starting[one] for j in starting[other] if one != other or i < j
    ]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def looks_different(before: Assembly, after: Assembly) -> bool:
    """Does some surface that is not buried in another part come, go or move?"""
    return _shows_change(after, before) or _shows_change(before, after)


def _shows_change(ours: Assembly, theirs: Assembly) -> bool:
    probes, owners = contact.changed_places(
        ours.vertices,
        ours.faces,
        ours.vertex_starts,
        ours.face_starts,
        theirs.vertices,
        theirs.vertex_starts,
        twins(ours.names, theirs.names),
        VISIBLE_MOVE,
        PROBES,
    )
    return bool(len(probes)) and not ours.buried(probes, owners).all()
