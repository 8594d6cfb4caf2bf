"""What a set autoencoder learns from: points on a shape, and whether places around it are inside."""

from dataclasses import dataclass

import numpy as np
import torch

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.models.framing import box
from shapewalk_hf.models.vecset.anchors import anchors_of
from shapewalk_hf.models.vecset.configuration import VecSetConfig
from shapewalk_hf.training.loop import Batch
from shapewalk_hf.training.shapes import FramedShapes

NEAR_SPREADS = (0.01, 0.02, 0.05)
OUTER_SHARE = 0.2  # Of the clouds, those that leave out buried faces, as a scan does.


@dataclass(frozen=True)
class Occupancies:
    """`volume` queries fill the frame. `near` ones hug the surface, and their mean loss counts `near_weight` times."""

    shapes: FramedShapes
    config: VecSetConfig
    volume: int = 1024
    near: int = 1024
    near_weight: float = 0.1

    def __len__(self) -> int:
        return len(self.shapes)

    def batch(self, indices: Ints, rng: np.random.Generator) -> Batch:
        rows = [self._example(index, rng) for index in indices.tolist()]
        return {name: torch.from_numpy(np.stack([row[name] for row in rows], dtype="f4")) for name in rows[0]}

    def _example(self, index: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        _, shape, vertices = self.shapes.draw(index, rng)
        shape = shape.moved(vertices, mirrored=bool(np.prod(self.config.axis_scales) < 0))
        points = self._cloud(shape, rng)
        anchors = self._worn_anchors(points, rng) if self.config.local else anchors_of(points, self.config)
        low, high = box(points) + [[-0.2], [0.2]] if self.config.local else (-1, 1)  # noqa: RUF005
        near = np.resize(points, (self.near, 3))
        near = near + rng.standard_normal(near.shape) * np.resize(NEAR_SPREADS, (self.near, 1))
        queries = np.concatenate([rng.uniform(low, high, (self.volume, 3)), near])
        importance = np.repeat([1 / self.volume, self.near_weight / self.near], [self.volume, self.near]) * len(queries)
        inside = shape.buried(queries, np.full(len(queries), -1))
        return {"points": points, "anchors": anchors, "queries": queries, "inside": inside, "importance": importance}

    def _cloud(self, shape: Assembly, rng: np.random.Generator) -> Floats:
        """Some parts are sampled more thinly than others, as they are once points have followed an edit."""
        count, outer = self.config.input_points, rng.random() < OUTER_SHARE
        scales = np.exp(rng.normal(0, 0.15 * rng.random(), len(shape.names))).repeat(np.diff(shape.vertex_starts))
        places = sample_surface(shape.vertices * scales[:, None], shape.faces, count + outer * count // 3, rng)
        points = places.on(shape.vertices, shape.faces)
        if outer:
            points = points[~shape.buried(points, shape.part_of_faces(places.faces))]
        return np.resize(points, (count, 3))

    def _worn_anchors(self, points: Floats, rng: np.random.Generator) -> Floats:
        """As a chain of edits leaves them: unevenly spread, off centre, and with strays where parts have gone."""
        wear = rng.random()
        stretch = np.exp(rng.normal(0, 0.3 * wear, 3))
        anchors = anchors_of(points * stretch, self.config) / stretch
        strays = rng.random((len(anchors), 1)) < 0.1 * wear
        return anchors + rng.standard_normal(anchors.shape) * np.where(strays, 0.15, 0.012 * wear)
