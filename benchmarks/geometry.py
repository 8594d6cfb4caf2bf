"""The kernels beside their fastest peers, on one core."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import igl
import numpy as np
import psutil
import torch
from pykdtree.kdtree import KDTree
from threadpoolctl import threadpool_limits
from trimesh import Trimesh
from trimesh.ray.ray_pyembree import RayMeshIntersector

from benchmarks.inputs import shapes
from benchmarks.timing import header, median_seconds, row
from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.data.sampled_columns import occupancy_samples
from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.models.chamfer import nearest_squared

Call = Callable[..., object]
CASES = 100


def compare(title: str, count: int, cases: Sequence[tuple[Any, ...]], ours: Call, peers: Mapping[str, Call]) -> None:
    times = {name: 1e3 * median_seconds(call, cases) for name, call in {"": ours, **peers}.items()}
    fastest = min(peers, key=times.__getitem__)
    row(title, f"{count:,}", times[""], fastest, times[fastest], f"{times[fastest] / times['']:.1f}x")


def sampling(category: str, count: int) -> None:
    compare(
        f"Build and sample a {category}",
        count,
        [(shape.to_vector(), shape.assembly) for shape in shapes(category, CASES)],
        lambda vector, _: Shape.from_vector(category, vector).points(count, 0),
        {"trimesh, sampling alone": lambda _, built: Trimesh(built.vertices, built.faces, process=False).sample(count)},
    )


def chamfer(count: int) -> None:
    chairs = shapes("chair", CASES)
    clouds = [chair.points(count, seed=0) for chair in chairs]
    alike = [(cloud, chair.points(count, seed=1)) for cloud, chair in zip(clouds, chairs, strict=True)]
    for kind, pairs in (("alike", alike), ("unrelated", list(pairwise(clouds)))):
        peers = {"pykdtree": lambda a, b: (KDTree(a).query(b), KDTree(b).query(a))}
        compare(f"Chamfer distance, {kind}", count, pairs, chamfer_distance, peers)


def chamfer_with_gradients(count: int) -> None:
    def all_pairs(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        distances = torch.cdist(a, b)
        return torch.cat([distances.min(dim=2).values, distances.min(dim=1).values], dim=1).square()

    def backward(squared: Callable[..., torch.Tensor]) -> Call:
        return lambda a, b: squared(a.clone().requires_grad_(), b).mean().backward()

    pairs = list(pairwise(torch.from_numpy(chair.points(count, seed=0))[None] for chair in shapes("chair", 10)))
    compare("Chamfer distance with gradients", count, pairs, backward(nearest_squared), {"cdist": backward(all_pairs)})


def inside(count: int) -> None:
    """Each shape is new to each contestant, as in training. The peers get it already fused into one solid."""

    def embree(shape: Shape, solid: Trimesh, points: Floats) -> object:
        return RayMeshIntersector(Trimesh(solid.vertices, solid.faces, process=False)).contains_points(points)

    rng = np.random.default_rng(0)
    compare(
        "Inside tests",
        count,
        [
            (chair, chair.mesh(union=True), occupancy_samples(chair.assembly, count, rng)[0].astype(np.float64))
            for chair in shapes("chair", 9)
        ],
        lambda shape, _, points: shape.assembly.buried(points, np.full(count, -1)),
        {
            "libigl": lambda _, solid, points: igl.fast_winding_number(solid.vertices, solid.faces, points),
            "Embree": embree,
        },
    )


def main(mesh: Path | None) -> None:
    header("Call", "Points", "Ours, ms", "Fastest peer", "Its ms", "Ratio")
    process = psutil.Process()
    cores = process.cpu_affinity() if hasattr(process, "cpu_affinity") else None
    if cores:  # libigl and Embree have threads of their own.
        process.cpu_affinity(cores[:1])
    with threadpool_limits(1):
        for count in (256, 4096, 65_536):
            sampling("chair", count)
        for category in ("table", "vase"):
            sampling(category, 4096)
        for measure, largest in ((chamfer, 65_536), (chamfer_with_gradients, 8192), (inside, 65_536)):
            for count in (256, 4096, largest):
                measure(count)
    if cores:
        process.cpu_affinity(cores)
