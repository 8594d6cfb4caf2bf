"""How a mesh hangs together, whatever its file has split."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import label
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from shapewalk_hf.geometry.arrays import Floats, Ints, diagonal
from shapewalk_hf.geometry.sampling import sample_surface

WELD = 1e-6  # In diagonals.


def distinct_rows(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, in that order, and for every row its number among them."""
    rows = np.ascontiguousarray(rows + 0)  # Adding zero turns -0.0 into 0.0.
    _, firsts, numbers = np.unique(rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0], True, True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[numbers]


def welded(vertices: Floats) -> tuple[Ints, Ints]:
    """`distinct_rows` for vertices that lie in one place."""
    return distinct_rows(((vertices - vertices[0]) / (WELD * diagonal(vertices))).round())


def edge_keys(faces: Ints) -> Ints:
    """(F, 3): a number for the edge from each corner to the next, the same in either direction."""
    ends = np.roll(faces, -1, axis=1)
    return (np.minimum(faces, ends).astype(np.int64) << 32) + np.maximum(faces, ends)


class Joins(NamedTuple):
    """Pairs of faces that share an edge, and the corner of each at which that edge starts."""

    faces: Ints
    corners: Ints

    @classmethod
    def of(cls, faces: Ints) -> Joins:
        keys = edge_keys(faces).ravel()
        order = np.argsort(keys, kind="stable")
        same = np.flatnonzero(np.diff(keys[order]) == 0)
        return cls(*np.divmod(np.column_stack([order[same], order[same + 1]]), 3))


def components(count: int, pairs: Ints) -> Ints:
    """A number for each of `count` things, shared by those that (N, 2) pairs link."""
    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def loose_share(vertices: Floats, faces: Ints) -> float:
    """The share of a surface that does not touch its largest piece, to within about a fiftieth of its diagonal."""
    points = sample_surface(vertices, faces, 20_000, np.random.default_rng(0)).on(vertices, faces).T.copy()
    points -= points.min(axis=1, keepdims=True)
    cells = (points * (64 / np.linalg.norm(points.max(axis=1)))).astype(int)
    filled = np.zeros(cells.max(axis=1) + 1, bool)
    filled[*cells] = True
    return float(1 - np.bincount(label(filled, np.ones((3, 3, 3)))[0][*cells]).max() / cells.shape[1])
