"""`fit`: a mesh or point cloud becomes a valid program shape."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

from shapewalk_hf.documents.document import Document
from shapewalk_hf.fitting.matching import Target
from shapewalk_hf.fitting.orientation import ODD_FRONT_PRICE, Pose, find_poses
from shapewalk_hf.fitting.refinement import Refiner
from shapewalk_hf.fitting.search import Search
from shapewalk_hf.fitting.sources import Source, document_from, metres_in, opened
from shapewalk_hf.fitting.starts import first_guesses, metres_per_unit, start_from
from shapewalk_hf.geometry.arrays import Floats, diagonal, floor_centre, transformed
from shapewalk_hf.geometry.files import Surface, write_geometry
from shapewalk_hf.geometry.neighbours import f_score
from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.programs.registry import categories, get_program
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.storage import PathLike, check_not_source, reading_json, write_json

CONVINCING = 0.16  # The cost of a fit after which no rival pose is tried.
SCORE_POINTS, SCORE_REACH = 20_000, 0.01


@dataclass(frozen=True, eq=False)
class Fit:
    """A program shape that stands in for a source.

    Attributes:
        shape: Always valid.
        transform: 4x4, from the program's frame to the source's: a rotation, one scale and a translation.
        score: From 0 to 1: the F-score of the two surfaces, within 1% of the source's diagonal, plus a cloud's gaps.
        true_size: Whether the source's unit is known, so that the shape's metres are real ones.
        document: The source itself.
    """

    shape: Shape
    transform: Floats
    score: float
    true_size: bool
    document: Document

    @classmethod
    def load(cls, path: PathLike, source: Source) -> Fit:
        """A fit that was saved as `.json`, perhaps corrected since, and the source that it was made for."""
        shape, document = Shape.load(path), document_from(source)
        with reading_json(path, "fit") as stored:
            transform = np.array(stored["transform"], dtype=np.float64)
            if transform.shape != (4, 4) or not np.linalg.det(transform) > 0:
                raise ValueError("its transform must be a 4x4 matrix that does not flatten or mirror.")
            loaded = cls.scored(shape, transform, bool(stored["true_size"]), document)
            if loaded.score < stored["score"] / 2:
                raise ValueError("it was made for another mesh, or for this one in another place. Fit it again.")
            return loaded

    @classmethod
    def scored(cls, shape: Shape, transform: Floats, true_size: bool, document: Document) -> Fit:
        if problems := shape.problems():
            raise ValueError(f"A fit needs a valid {shape.category}, but {problems[0]}.")
        placed = Surface(transformed(shape.assembly.vertices, transform), shape.assembly.faces)
        return cls(shape, transform, surface_score(placed, document.surface), true_size, document)

    @property
    def surface(self) -> Surface:
        return self.document.surface

    def replace(self, **params: Value) -> Fit:
        """A corrected fit of the same source. This says what the source is like, and does not edit it."""
        return self.scored(self.shape.replace(**params), self.transform, self.true_size, self.document)

    def placed(self) -> Surface:
        """The program's mesh in the source's frame and units."""
        return Surface(transformed(self.shape.assembly.vertices, self.transform), self.shape.assembly.faces)

    def save(self, path: PathLike) -> None:
        """Write the parameters and transform (`.json`), or the program's mesh in the source's frame."""
        check_not_source(path, self.document.path, False)
        if Path(path).suffix.lower() != ".json":
            write_geometry(path, *self.placed()[:2])
            return
        placement = {"transform": self.transform.tolist(), "score": self.score, "true_size": self.true_size}
        write_json(path, "fit", {"category": self.shape.category, "params": self.shape.existing_params, **placement})

    def _repr_png_(self) -> bytes:
        return self.shape._repr_png_()


def fit(
    source: Source,
    category: str | None = None,
    up: str | None = None,
    front: str | None = None,
    units: str | None = None,
) -> Fit:
    """Find the program shape closest to a source. What is `None` is worked out.

    Args:
        source: A `Shape`, a path, a `Trimesh`, a `Scene`, (N, 3) points, or the result of `fit` or `edit`.
        category: "chair", "table" or "vase".
        up: The source's upward axis, such as "+z".
        front: The axis that it faces, such as "-y".
        units: "m", "cm", "mm", "in" or "ft". Believed only if it gives a plausible size.
    """
    source, declared = opened(source), metres_in(units)
    document = document_from(source)
    if isinstance(source, Shape) and category in (None, source.category) and not source.problems():
        return Fit(source, np.eye(4), 1.0, True, document)
    with threadpool_limits(1):  # The matrices are so small that threads only get in each other's way.
        surface, metres, fits = document.surface, declared or document.metres, []
        for pose in poses_of(surface, category, up, front, document.up, metres):
            fits.append(_fit_upright(surface, pose, metres))
            if fits[-1][0] < CONVINCING and pose.price < ODD_FRONT_PRICE:
                break
        return Fit.scored(*min(fits, key=lambda found: found[0])[1:], document)


def poses_of(
    surface: Surface,
    category: str | None,
    up: str | None,
    front: str | None,
    usual_up: str | None = None,
    metres: float | None = None,
) -> list[Pose]:
    programs = [get_program(name) for name in (categories() if category is None else [category])]
    return find_poses(surface.points(4096, np.random.default_rng(0)), programs, up, front, usual_up, metres)


def to_upright(surface: Surface, category: str, up: str | None, front: str | None) -> Floats:
    """The 4x4 rotation that stands a surface up, facing +z. It is fitted only if its pose is in doubt."""
    best, *rivals = poses_of(surface, category, up, front)
    rotation = fit(surface, category, up, front).transform[:3, :3] if rivals else best.rotation
    matrix = np.eye(4)
    matrix[:3, :3] = rotation.T / np.linalg.norm(rotation[0])
    return matrix


def surface_score(ours: Surface, theirs: Surface) -> float:
    rng = np.random.default_rng(1)
    reach = SCORE_REACH * diagonal(theirs.vertices)
    if theirs.faces is None:  # The gaps in a sparse cloud are no fault of the fit.
        reach = math.hypot(reach, 2 * np.median(KDTree(theirs.vertices).query(theirs.points(500, rng), k=2)[0][:, 1]))
    return f_score(ours.points(SCORE_POINTS, rng), theirs.points(SCORE_POINTS, rng), reach)


def _fit_upright(surface: Surface, pose: Pose, declared: float | None) -> tuple[float, Shape, Floats, bool]:
    """The cost of the best fit in a pose, its shape and transform, and whether its size is the declared one."""
    from shapewalk_hf.fitting.regression import regressed_guesses  # Torch loads once the file has proved readable.

    program, rng = pose.program, np.random.default_rng(0)
    upright = surface.vertices @ pose.rotation
    origin, size = floor_centre(upright), diagonal(upright)
    unit_sized = (upright - origin) / size
    points = Surface(unit_sized, surface.faces).points(10_000, rng)
    guesses = first_guesses(program, points) + regressed_guesses(program, points)
    scale, true_size = metres_per_unit(program, guesses[0], declared and declared * size)

    refiner = Refiner(
        program, Target(Surface(unit_sized * scale, surface.faces), points=10_000, probes=1000, samples=3000)
    )
    best = Search(refiner).run([start_from(refiner, guess, scale) for guess in guesses])

    transform = np.eye(4)
    transform[:3, :3] = pose.rotation * size / scale
    transform[:3, 3] = pose.rotation @ (origin + best.offset * size / scale)
    return pose.cost(best, np.ptp(upright, axis=0), declared), Shape(program, best.vector), transform, true_size
