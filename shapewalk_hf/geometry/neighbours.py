"""Exact nearest neighbours between two point clouds, and the distances built on them."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import ArrayLike

from shapewalk_hf.geometry.arrays import Floats, Ints, kernel

LEAF = 64  # One bit for each in a 64-bit mask.
BINS = 64
SURVEYED = 24  # Points of a node that choose its axis and bins.


class PointTree:
    """A k-d tree that is walked by a whole leaf of queries at a time, which vectorises.

    Works in single precision: move clouds that lie far from the origin closer first.
    """

    def __init__(self, points: Floats) -> None:
        self.count = len(points)
        self.order, self.leaves, self.boxes = _build(np.ascontiguousarray(points, dtype=np.float32))

    def nearest_in(self, other: PointTree) -> tuple[Floats, Ints]:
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
def _box(points: Floats, chosen: Ints) -> tuple[Any, Any]:
    """The lowest and the highest corner."""
    x0 = y0 = z0 = np.float32(np.inf)
    x1 = y1 = z1 = np.float32(-np.inf)
    for index in chosen:
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), max(x1, x), max(y1, y), max(z1, z)
    return (x0, y0, z0), (x1, y1, z1)


@kernel
def _sort_roughly(points: Floats, chosen: Ints) -> None:
    """Sorts indices into bins along their longest axis. Boxes are measured afterwards, so rough will do."""
    low, high = _box(points, chosen[:: len(chosen) // SURVEYED + 1])
    x, y, z = high[0] - low[0], high[1] - low[1], high[2] - low[2]
    axis = 0 if x >= max(y, z) else 1 if y >= z else 2
    start, density = low[axis], np.float32(BINS - 2) / max(x, y, z)
    bins, ends, unsorted = np.empty(len(chosen), np.uint8), np.zeros(BINS + 1, np.uint32), np.empty_like(chosen)
    for slot in range(len(chosen)):
        place = (points[chosen[slot], axis] - start) * density + np.float32(1)
        bins[slot] = np.int32(min(place if place > 0 else np.float32(0), np.float32(BINS - 1)))  # NaN goes first.
        ends[bins[slot] + 1] += 1
        unsorted[slot] = chosen[slot]
    for index in range(BINS):
        ends[index + 1] += ends[index]
    for slot in range(len(chosen)):
        chosen[ends[bins[slot]]] = unsorted[slot]
        ends[bins[slot]] += 1


@kernel
def _build(points: Floats) -> tuple[Ints, Floats, Floats]:
    """Point indices in leaf order, (leaves, 3, LEAF) coordinates, and a (2, 3) box for each node.

    Node 1 is the root. A node over leaves [a, b) has children 2n and 2n + 1, split at (a + b) // 2.
    """
    count = -(-len(points) // LEAF)
    order = np.arange(count * LEAF).astype(np.uint32)  # Unsigned indices spare the test for negative ones.
    order[len(points) :] = len(points) - 1  # Repeats fill the leaves.
    nodes = [(1, 0, count, True)]
    for node, first, last, unsorted in nodes:
        if last - first > 1:
            if unsorted:  # One sort serves two levels.
                _sort_roughly(points, order[first * LEAF : last * LEAF])
            nodes.append((2 * node, first, (first + last) // 2, not unsorted))
            nodes.append((2 * node + 1, (first + last) // 2, last, not unsorted))

    leaves, boxes = np.empty((count, 3, LEAF), np.float32), np.empty((4 * count, 2, 3), np.float32)
    for node, first, last, _ in nodes[::-1]:
        if last - first > 1:
            for axis in range(3):
                boxes[node, 0, axis] = min(boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis])
                boxes[node, 1, axis] = max(boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis])
            continue
        chosen = order[first * LEAF : last * LEAF]
        low, high = _box(points, chosen)
        for axis in range(3):
            boxes[node, 0, axis], boxes[node, 1, axis] = low[axis], high[axis]
            for slot in range(LEAF):
                leaves[first, axis, slot] = points[chosen[slot], axis]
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
def _rank(leaves: Floats, leaf: int, slot: int, x: Any, y: Any, z: Any) -> Any:
    """The bits of a squared distance, which sort as it does: the least of integers vectorises, unlike floats'."""
    dx, dy, dz = x - leaves[leaf, 0, slot], y - leaves[leaf, 1, slot], z - leaves[leaf, 2, slot]
    return np.float32(dx * dx + dy * dy + dz * dz).view(np.int32)


@kernel
def _search(
    count: int, query_order: Ints, queries: Floats, order: Ints, leaves: Floats, boxes: Floats
) -> tuple[Floats, Ints]:
    distances, indices = np.empty(count, np.float32), np.empty(count, np.int64)
    width = queries.shape[2]  # Not the constant: a loop of known length is unrolled, not vectorised.
    best, found = np.empty(width, np.float32), np.zeros(width, np.int32)
    xs, ys, zs = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    ranks = best.view(np.int32)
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
            hopeful = np.uint64(0)  # A bit for each query that may find a nearer point here.
            for q in range(width):
                hopeful |= np.uint64(_gap(boxes, node, xs[q], ys[q], zs[q]) < best[q]) << np.uint64(q)
            if not hopeful:
                continue
            if last - first == 1:
                while hopeful:
                    query = trailing_zeros(hopeful)
                    hopeful &= hopeful - np.uint64(1)
                    qx, qy, qz, least = xs[query], ys[query], zs[query], np.int32(2**31 - 1)
                    for slot in range(width):
                        least = min(least, _rank(leaves, first, slot, qx, qy, qz))
                    if least < ranks[query] or (least == ranks[query] and first < found[query]):
                        ranks[query], found[query] = least, first
                continue
            middle = (first + last) // 2
            flip = int(_gap(boxes, 2 * node, x, y, z) < _gap(boxes, 2 * node + 1, x, y, z))  # Nearer child on top.
            low, high = depth + flip, depth + 1 - flip
            stack[low, 0], stack[low, 1], stack[low, 2] = 2 * node, first, middle
            stack[high, 0], stack[high, 1], stack[high, 2] = 2 * node + 1, middle, last
            depth += 2
        for q in range(width):  # So far only the leaf is known.
            leaf, qx, qy, qz, rank, nearest = found[q], xs[q], ys[q], zs[q], ranks[q], np.int32(width - 1)
            for slot in range(width):
                nearest = min(nearest, np.int32(slot if _rank(leaves, leaf, slot, qx, qy, qz) == rank else width))
            distances[query_order[packet * width + q]] = best[q]
            indices[query_order[packet * width + q]] = order[leaf * width + nearest]
    return distances, indices
