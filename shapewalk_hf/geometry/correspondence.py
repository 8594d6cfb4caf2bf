"""Following surface points from one assembly to another."""

from functools import lru_cache

import numpy as np

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.sampling import SurfacePoints


@lru_cache(maxsize=1024)
def twins(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Ints:
    """For each of our parts, the index of theirs of the same name, or -1."""
    return np.array([theirs.index(name) if name in theirs else -1 for name in ours])


def lasting_parts(before: Assembly, after: Assembly) -> Bools:
    """For each part of `before`, whether `after` has it, built the same way."""
    twin = twins(before.names, after.names)
    return (twin >= 0) & (np.diff(before.face_starts) == np.diff(after.face_starts)[twin])


def carried(places: SurfacePoints, before: Assembly, after: Assembly) -> tuple[SurfacePoints, Bools]:
    """The same places on `after`, and which of them are still there."""
    part = before.part_of_faces(places.faces)
    lasts, twin = lasting_parts(before, after)[part], twins(before.names, after.names)[part]
    faces = np.where(lasts, places.faces - before.face_starts[part] + after.face_starts[twin], 0)
    return SurfacePoints(faces, places.weights), lasts


def follow(places: SurfacePoints, before: Assembly, after: Assembly) -> Floats:
    """(N, 3): where places on `before` lie on `after`. NaN where their part is gone or is built another way."""
    moved, lasts = carried(places, before, after)
    return np.where(lasts[:, None], moved.on(after.vertices, after.faces), np.nan)
