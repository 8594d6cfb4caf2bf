"""Exact nearest neighbours between two point clouds, and the distances built on them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel

LEAF = 32


class PointTree:
    """A k-d tree whose leaves are searched a whole leaf of queries at a time, which vectorises.

    Works in single precision: move clouds that lie far from the origin closer first.
    """

    def __init__(self, points: Floats) -> None:
        self.count = len(points)
        self.order, self.leaves, self.boxes = _build(np.ascontiguousarray(points, dtype=np.float32))

    def nearest_in(self, other: "PointTree") -> tuple[Floats, Ints]:
        """For each of our points, the squared distance to the nearest of theirs, and its index."""
        return _search(self.count, self.order, self.leaves, other.order, other.leaves, other.boxes)


def as_cloud(points: ArrayLike, name: str = "the points") -> Floats:
    """A checked (N, 3) float64 array."""
    cloud = np.asarray(points, dtype=np.float64)
    if cloud.ndim != 2 or cloud.shape[1] != 3 or not len(cloud):
        raise ValueError(f"Cannot use {name}: expected an (N, 3) array of points, got shape {cloud.shape}.")
    if not np.isfinite(cloud).all():
        raise ValueError(f"Cannot use {name}: some coordinates are NaN or infinite. Remove those points.")
    return cloud


def squared_distances(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    """From each point of `a` to the nearest of `b`, and the reverse."""
    a, b = as_cloud(a, "the first cloud"), as_cloud(b, "the second cloud")
    first, second = PointTree(a - a[0]), PointTree(b - a[0])
    return first.nearest_in(second)[0], second.nearest_in(first)[0]


def chamfer_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Squared distance to the nearest point, averaged over the points of both (N, 3) clouds."""
    return float(np.concatenate(squared_distances(a, b)).mean(dtype=np.float64))


def f_score(a: ArrayLike, b: ArrayLike, reach: float) -> float:
    """The harmonic mean of the shares of each cloud that lie within `reach` of the other."""
    precision, recall = (float((squared < reach**2).mean()) for squared in squared_distances(a, b))
    return 2 * precision * recall / max(precision + recall, 1e-9)


@kernel
def _select(keys: Floats, order: Ints, low: int, high: int, middle: int) -> None:
    """Reorders both arrays so that no key in [low, middle) exceeds one in [middle, high)."""
    while high - low > 1:
        a, b, c = keys[low], keys[(low + high) // 2], keys[high - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        split = _partition(keys, order, low, high, pivot)
        if middle < split:
            high = split
        elif split > low:
            low = split
        else:  # The pivot is the least key: step over all that equal it.
            low = _partition(keys, order, low, high, np.nextafter(pivot, np.float32(np.inf)))
            if middle < low or low == split:
                return


@kernel
def _partition(keys: Floats, order: Ints, low: int, high: int, pivot: np.float32) -> int:
    split = np.uint64(low)  # Unsigned indices spare the test for negative ones.
    for index in range(np.uint64(low), np.uint64(high)):
        key, item = keys[index], order[index]
        keys[index], order[index] = keys[split], order[split]
        keys[split], order[split] = key, item
        split += np.uint64(key < pivot)  # No branch to mispredict.
    return np.int64(split)  # type: ignore[return-value]


@kernel
def _build(points: Floats) -> tuple[Ints, Floats, Floats]:
    """Point indices in leaf order, (leaves, 3, LEAF) coordinates, and a (2, 3) box for each node.

    Node 1 is the root. A node over leaves [a, b) has children 2n and 2n + 1, split at (a + b) // 2.
    """
    count = -(-len(points) // LEAF)
    order = (np.arange(count * LEAF) % len(points)).astype(np.uint32)  # Repeats fill the last leaf.
    keys = np.empty(len(order), np.float32)
    leaves, boxes = np.empty((count, 3, LEAF), np.float32), np.empty((4 * count, 2, 3), np.float32)
    pending = [(1, 0, count)]
    while pending:
        node, first, last = pending.pop()
        start, end = np.uint64(first * LEAF), np.uint64(last * LEAF)
        x0 = y0 = z0 = np.float32(np.inf)
        x1 = y1 = z1 = np.float32(-np.inf)
        for index in range(start, end):
            x, y, z = points[order[index], 0], points[order[index], 1], points[order[index], 2]
            x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), max(x1, x), max(y1, y), max(z1, z)
        boxes[node, 0, 0], boxes[node, 0, 1], boxes[node, 0, 2] = x0, y0, z0
        boxes[node, 1, 0], boxes[node, 1, 1], boxes[node, 1, 2] = x1, y1, z1
        if last - first == 1:
            for slot in range(LEAF):
                for axis in range(3):
                    leaves[first, axis, slot] = points[order[first * LEAF + slot], axis]
            continue
        longest = 0 if x1 - x0 >= max(y1 - y0, z1 - z0) else 1 if y1 - y0 >= z1 - z0 else 2
        for index in range(start, end):
            keys[index] = points[order[index], longest]
        middle = (first + last) // 2
        _select(keys, order, first * LEAF, last * LEAF, middle * LEAF)
        pending.append((2 * node, first, middle))
        pending.append((2 * node + 1, middle, last))
    return order, leaves, boxes


@kernel
def _gap(boxes: Floats, node: int, x: Any, y: Any, z: Any) -> Any:
    """Squared distance from a point to a node's box."""
    zero = np.float32(0)
    dx = max(boxes[node, 0, 0] - x, x - boxes[node, 1, 0], zero)
    dy = max(boxes[node, 0, 1] - y, y - boxes[node, 1, 1], zero)
    dz = max(boxes[node, 0, 2] - z, z - boxes[node, 1, 2], zero)
    return dx * dx + dy * dy + dz * dz


@kernel
def _search(
    count: int, query_order: Ints, queries: Floats, order: Ints, leaves: Floats, boxes: Floats
) -> tuple[Floats, Ints]:
    distances, indices = np.empty(count, np.float32), np.empty(count, np.int64)
    width = queries.shape[2]  # Not the constant: a loop of known length is unrolled, not vectorised.
    best, found = np.empty(width, np.float32), np.zeros(width, np.int32)
    xs, ys, zs = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    stack = np.empty((64, 3), np.int64)
    for packet in range(len(queries)):
        for q in range(width):
            xs[q], ys[q], zs[q] = queries[packet, 0, q], queries[packet, 1, q], queries[packet, 2, q]
            best[q] = np.inf
        x, y, z = xs.mean(), ys.mean(), zs.mean()
        stack[0, 0], stack[0, 1], stack[0, 2] = 1, 0, len(leaves)
        depth = 1
        while depth:
            depth -= 1
            node, first, last = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            hopeful = np.int32(0)
            for q in range(width):
                hopeful = np.int32(hopeful | np.int32(_gap(boxes, node, xs[q], ys[q], zs[q]) < best[q]))
            if not hopeful:
                continue
            if last - first == 1:
                for slot in range(width):
                    px, py, pz = leaves[first, 0, slot], leaves[first, 1, slot], leaves[first, 2, slot]
                    place = np.int32(first * width + slot)
                    for q in range(width):
                        dx, dy, dz = xs[q] - px, ys[q] - py, zs[q] - pz
                        squared = dx * dx + dy * dy + dz * dz
                        least, holder = best[q], found[q]
                        found[q] = holder ^ ((holder ^ place) & -np.int32(squared < least))  # No masked store.
                        best[q] = min(least, squared)
                continue
            middle = (first + last) // 2
            flip = int(_gap(boxes, 2 * node, x, y, z) < _gap(boxes, 2 * node + 1, x, y, z))  # Nearer child on top.
            low, high = depth + flip, depth + 1 - flip
            stack[low, 0], stack[low, 1], stack[low, 2] = 2 * node, first, middle
            stack[high, 0], stack[high, 1], stack[high, 2] = 2 * node + 1, middle, last
            depth += 2
        for q in range(width):
            distances[query_order[packet * width + q]] = best[q]
            indices[query_order[packet * width + q]] = order[found[q]]
    return distances, indices
