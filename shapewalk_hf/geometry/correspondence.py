"""Following surface points from one assembly to another."""

from functools import lru_cache

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.sampling import SurfacePoints


@lru_cache(maxsize=1024)
def twins(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Ints:
    """For each of our parts, the index of theirs of the same name, or -1."""
    return np.array([theirs.index(name) if name in theirs else -1 for name in ours])


def follow(places: SurfacePoints, before: Assembly, after: Assembly) -> Floats:
    """(N, 3): where places on `before` lie on `after`. NaN where their part is gone or is built another way."""
    twin = twins(before.names, after.names)
    lasts = (twin >= 0) & (np.diff(before.face_starts) == np.diff(after.face_starts)[twin])
    part = before.part_of_faces(places.faces)
    faces = np.where(lasts[part], places.faces - before.face_starts[part] + after.face_starts[twin[part]], 0)
    return np.where(lasts[part, None], SurfacePoints(faces, places.weights).on(after.vertices, after.faces), np.nan)
