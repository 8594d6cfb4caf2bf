"""A few points that stand for a whole cloud, and the nearest few of a small cloud."""

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel


def farthest_points(points: Floats, count: int, taken: Floats | None = None, close_enough: float = -1.0) -> Ints:
    """Indices of up to `count` of (N, 3) points, each the farthest from those before it and from `taken`.

    With none taken, the first is point 0. It stops early once no point is farther than `close_enough`.
    """
    gaps = np.full(len(points), np.inf, np.float32)
    if taken is not None and len(taken):
        gaps = np.square(points - taken[nearest_few(points, taken, 1)[:, 0]]).sum(axis=1, dtype=np.float32)
    return _farthest(_by_axis(points), gaps, count, close_enough * abs(close_enough))


def nearest_few(queries: Floats, points: Floats, count: int) -> Ints:
    """(Q, count) indices of points, nearest first. It compares all pairs, which suits a few thousand points."""
    return _nearest_few(np.ascontiguousarray(queries, np.float32), _by_axis(points), count)


def cell_means(values: Floats, owners: Ints, count: int) -> Floats:
    """(count, 3): the mean of the (N, 3) values that each cell owns, or NaN if it owns none."""
    sums = np.stack([np.bincount(owners, column, count) for column in values.T], axis=1)
    sizes = np.bincount(owners, minlength=count)[:, None]
    return sums / np.where(sizes, sizes, np.nan)


def _by_axis(points: Floats) -> Floats:
    return np.ascontiguousarray(points.T, np.float32)


@kernel
def _measure(axes: Floats, x: np.float32, y: np.float32, z: np.float32, squared: Floats) -> None:
    xs, ys, zs = axes[0], axes[1], axes[2]
    for index in range(len(squared)):
        dx, dy, dz = xs[index] - x, ys[index] - y, zs[index] - z
        squared[index] = dx * dx + dy * dy + dz * dz


@kernel
def _farthest(axes: Floats, gaps: Floats, count: int, least: float) -> Ints:
    chosen, squared = np.empty(count, np.int64), np.empty(len(gaps), np.float32)
    ranks, new_ranks = gaps.view(np.int32), squared.view(np.int32)  # As integers, their extremes vectorise.
    for place in range(count):
        best = ranks.argmax()
        if gaps[best] <= least:
            return chosen[:place]
        chosen[place] = best
        _measure(axes, axes[0, best], axes[1, best], axes[2, best], squared)
        for index in range(len(ranks)):
            ranks[index] = min(ranks[index], new_ranks[index])
    return chosen


@kernel
def _nearest_few(queries: Floats, axes: Floats, count: int) -> Ints:
    """Each pass takes the least key above the last. A key is a distance, with the index in its lowest bits."""
    found, squared = np.empty((len(queries), count), np.int64), np.empty(axes.shape[1], np.float32)
    keys, mask = squared.view(np.uint32), np.uint32(1)
    while mask < len(keys):
        mask = np.uint32(2 * mask + 1)
    for query in range(len(queries)):
        _measure(axes, queries[query, 0], queries[query, 1], queries[query, 2], squared)
        for index in range(len(keys)):
            keys[index] = np.uint32(keys[index] & ~mask) | np.uint32(index)
        floor = np.uint32(0)
        for place in range(count):
            least = np.uint32(0xFFFFFFFF)
            for index in range(len(keys)):
                least = min(least, np.uint32(keys[index] - floor))  # Those already taken wrap round to the top.
            found[query, place] = np.uint32(least + floor) & mask
            floor = np.uint32(least + floor + np.uint32(1))
    return found
