"""The two hottest calls beside their fastest peers, on one core in one run."""

import os

os.environ["OMP_NUM_THREADS"] = "1"  # Before pykdtree loads.

import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from pykdtree.kdtree import KDTree
from trimesh import Trimesh

from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.programs.registry import categories


def median_ms(call: Callable[..., object], cases: Sequence[tuple[Any, ...]]) -> float:
    times = []
    for case in cases:
        start = time.perf_counter()
        call(*case)
        times.append(time.perf_counter() - start)
    return 1e3 * float(np.median(times))


def report(title: str, ours: float, peer: float) -> None:
    print(f"| {title} | {ours:.2f} | {peer:.2f} | {peer / ours:.1f}x |")


def compare(category: str, count: int) -> None:
    shapes = [Shape.random(category, seed=seed) for seed in range(60)]
    report(
        f"Build and sample a {category}, {count} points (trimesh, sampling alone)",
        median_ms(
            lambda vector: Shape.from_vector(category, vector).points(count, 0),
            [(shape.to_vector(),) for shape in shapes],
        ),
        median_ms(
            lambda v, f: Trimesh(v, f, process=False).sample(count),
            [(shape.assembly.vertices, shape.assembly.faces) for shape in shapes],
        ),
    )
    clouds = [shape.points(count, seed=0) for shape in shapes]
    alike = [(cloud, shape.points(count, seed=1)) for cloud, shape in zip(clouds, shapes, strict=True)]
    for kind, pairs in (("alike", alike), ("unrelated", list(pairwise(clouds)))):
        peer = median_ms(lambda a, b: (KDTree(a).query(b), KDTree(b).query(a)), pairs)
        report(
            f"Chamfer distance, {kind} {category}s, {count} points (pykdtree)", median_ms(chamfer_distance, pairs), peer
        )


if __name__ == "__main__":
    print("| Call (peer) | Ours, ms | Peer, ms | Ratio |\n| --- | --- | --- | --- |")
    for name in categories():
        compare(name, 4096)
    for size in (256, 65_536):
        compare("chair", size)
