"""Which way is up, which way is the front, and what kind of thing is it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from shapewalk_hf.errors import unknown
from shapewalk_hf.fitting.matching import Target
from shapewalk_hf.fitting.refinement import Candidate, Refiner, cheapest
from shapewalk_hf.fitting.starts import first_guesses, metres_per_unit, start_from
from shapewalk_hf.geometry.arrays import Floats, diagonal, floor_centre
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.programs.program import Program

AXES = {f"{sign}{name}": float(f"{sign}1") * np.eye(3)[index] for index, name in enumerate("xyz") for sign in "+-"}
# What an unusual convention must earn, in units of the fit's cost.
UP_PRICE = {"+y": 0.0, "+z": 0.025}
DISOBEYED_PRICE, ODD_UP_PRICE, ODD_FRONT_PRICE, TURNED_PRICE = 0.06, 0.09, 0.035, 0.02
USUAL_FRONT = {"+y": "+z", "+z": "-y"}
SHORTLIST, RIVALS = 5, 2
POOR, DOUBT_SHARE, LEAST_DOUBT = 0.28, 0.35, 0.12


@dataclass(frozen=True)
class Pose:
    """`rotation` has the program's x, y and z axes as its columns, in the source's frame."""

    program: Program
    rotation: Floats
    price: float = 0.0

    def cost(self, candidate: Candidate, extents: Floats, metres: float | None) -> float:
        """Of a fit in this pose, against others. `extents` are the upright source's, in units of `metres`."""
        width, program = max(extents[0], extents[2]) + 1e-9, self.program
        rarity = program.rarity(
            program.values(candidate.vector), width / (extents[1] + 1e-9), metres and metres * width
        )
        return candidate.misfit + self.price + rarity


def axis_name(text: str) -> str:
    name = str(text).strip().lower()
    name = name if name.startswith(("+", "-")) else f"+{name}"
    if name not in AXES:
        raise unknown("axis", text, AXES)
    return name


def find_poses(
    points: Floats,
    programs: Sequence[Program],
    up: str | None = None,
    front: str | None = None,
    usual_up: str | None = None,
    metres: float | None = None,
) -> list[Pose]:
    """The programs and rotations that best explain (N, 3) points in random order, within what is given: the
    likeliest, then any rivals that a coarse fit cannot rule out.

    `usual_up` and the unit of `metres` are as a file declares them, which its author may not have kept to.
    """
    up, front = up and axis_name(up), front and axis_name(front)
    if up and front and up[1] == front[1]:
        raise ValueError(f"Cannot use up={up!r} with front={front!r}: they must lie on different axes.")
    points = points - points.mean(axis=0)
    size = diagonal(points)
    points = points / size
    prices = UP_PRICE if usual_up is None else dict.fromkeys(UP_PRICE, DISOBEYED_PRICE) | {usual_up: 0.0}
    poses = [Pose(program, *option) for option in _rotations(points, up, front, prices) for program in programs]
    if len(poses) == 1:
        return poses
    trials = [_Trial(pose, points, metres and metres * size) for pose in poses]
    shortlist = sorted(trials, key=lambda trial: trial.cost)[:SHORTLIST]
    # The usual convention always gets a close look, however poor the first guess.
    for trial in (shortlist := list(dict.fromkeys(shortlist + [trial for trial in trials if not trial.pose.price]))):
        trial.look_closer()
    best, *others = sorted(shortlist, key=lambda trial: trial.cost)
    # A poor or an unusual winner may owe its place to a part that the first guesses lack, such as drawers.
    margin = (
        max(DOUBT_SHARE * best.cost, LEAST_DOUBT) if best.cost > POOR or best.pose.price >= ODD_FRONT_PRICE else 0.0
    )
    usual = [trial for trial in others if trial.pose.program is best.pose.program and not trial.pose.price]
    close = sorted(
        (trial for trial in others if trial.cost < best.cost + margin),
        key=lambda trial: trial.pose.price >= ODD_FRONT_PRICE,
    )
    # The winner may differ from the usual pose only in its front, which then gets a full fit whatever it costs now.
    same_up = [trial for trial in usual if margin and trial.pose.rotation[:, 1] @ best.pose.rotation[:, 1] > 0.99]
    rivals = list(dict.fromkeys(same_up + close))
    return [trial.pose for trial in (best, *rivals[:RIVALS])]


class _Trial:
    """A quick, coarse fit in one pose."""

    def __init__(self, pose: Pose, points: Floats, metres: float | None) -> None:
        upright = points[:3000] @ pose.rotation
        upright -= floor_centre(upright)
        self.pose, self.guesses = pose, first_guesses(pose.program, upright)
        self.scale = metres_per_unit(pose.program, self.guesses[0], None)[0]
        self.refiner = Refiner(
            pose.program, Target(Surface(upright * self.scale), points=3000, probes=400, samples=1200)
        )
        self.starts = [start_from(self.refiner, guess, self.scale) for guess in self.guesses]
        self.extents, self.metres = np.ptp(upright, axis=0), metres
        self.cost = min(map(self._cost, self.starts))

    def _cost(self, candidate: Candidate) -> float:
        return self.pose.cost(candidate, self.extents, self.metres)

    def look_closer(self) -> None:
        everything = np.ones(len(self.pose.program.names), dtype=bool)
        starts = sorted(self.starts, key=lambda start: start.misfit)[:2]
        refined = cheapest(self.refiner.refine(start, everything, (5, 3, 2, 1.5), slide=True) for start in starts)
        self.cost = self._cost(refined)


def _rotations(
    points: Floats, up: str | None, front: str | None, prices: dict[str, float]
) -> Iterator[tuple[Floats, float]]:
    """Rotations worth trying, each with its price. Furniture is symmetric from left to right."""
    ups = [name for name in AXES if up in (None, name) and (not front or name[1] != front[1])]
    if front:
        yield from ((_frame(AXES[name], AXES[front]), prices.get(name, ODD_UP_PRICE)) for name in ups)
        return
    mirrors = {letter: _mirror_planes(points, "xyz".index(letter)) for letter in sorted({name[1] for name in ups})}
    best = min(asymmetry for found in mirrors.values() for asymmetry, _ in found)
    for name in ups:
        usual = AXES[USUAL_FRONT[name]] if name in USUAL_FRONT else None
        price = prices.get(name, ODD_UP_PRICE)
        if usual is not None:
            yield _frame(AXES[name], usual), price
        for asymmetry, normal in mirrors[name[1]]:
            for facing in (np.cross(normal, AXES[name]), np.cross(AXES[name], normal)):
                if asymmetry < best + 0.1 and (usual is None or facing @ usual < 1 - 1e-9):
                    yield (
                        _frame(AXES[name], facing),
                        price + ODD_FRONT_PRICE + TURNED_PRICE * (np.abs(facing).max() < 1),
                    )


def _frame(up: Floats, front: Floats) -> Floats:
    return np.column_stack([np.cross(up, front), up, front]) + 0.0


def _mirror_planes(points: Floats, axis: int) -> list[tuple[float, Floats]]:
    """Planes through an axis, each as the share of points that it fails to mirror, and its normal."""
    tree, probes = PointTree(points[:4000]), points[-512:]
    first, second = np.eye(3)[(axis + 1) % 3], np.eye(3)[(axis + 2) % 3]

    def normal_at(degrees: float) -> Floats:
        return np.asarray(np.cos(np.radians(degrees)) * first + np.sin(np.radians(degrees)) * second).round(12)

    def asymmetry(degrees: float) -> float:
        normal = normal_at(degrees)
        squared = PointTree(probes - 2 * np.outer(probes @ normal, normal)).nearest_in(tree)[0]
        return float((squared / (squared + 0.02**2)).mean())

    angles = np.arange(0.0, 180.0, 6.0)
    scan = np.array([asymmetry(angle) for angle in angles])
    planes = [(scan[0], normal_at(0)), (scan[15], normal_at(90))]
    turned = minimize_scalar(
        asymmetry, bounds=angles[scan.argmin()] + np.array([-6, 6]), method="bounded", options={"xatol": 0.1}
    )
    if turned.fun < min(scan[0], scan[15]) - 0.025:
        planes += [(turned.fun, normal_at(turned.x)), (asymmetry(turned.x + 90), normal_at(turned.x + 90))]
    return planes
