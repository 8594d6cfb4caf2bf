"""Hollow and solid forms turned about the y axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from shapewalk_hf.geometry.solids import Sweep

Profile = list[tuple[float, float]]
"""Heights and radii, going up."""

SMOOTH_SIDES = 32
THINNEST = 0.0015


@dataclass(slots=True)
class Section:
    """The shape of every level cut: round to square, or with `facets` a regular polygon turned by a share of one."""

    roundness: float
    aspect: float = 1.0
    facets: int = 0
    turn: float = 0.0

    def turned(self, name: str, outline: Profile, closed: bool = False) -> Sweep:
        knots = [(0.0, y, 0.0, 2 * radius, 2 * radius * self.aspect) for y, radius in outline]
        sides = self.facets or SMOOTH_SIDES
        return Sweep(
            name,
            knots,
            self.roundness,
            steps=0,
            closed=closed,
            upright=True,
            sides=sides,
            faceted=bool(self.facets),
            turn=self.turn,
        )

    def reach(self, angle: float) -> float:
        """How far the outline lies from the axis at an angle from +x, in radii, or a little less."""
        across, deep = abs(math.cos(angle)), abs(math.sin(angle)) / self.aspect
        larger, smaller = max(across, deep), min(across, deep)
        straight = 1 - self.roundness
        if self.facets:
            return 0.97 / math.hypot(across, deep)
        if smaller / larger <= straight:
            return 1 / larger
        along, squared = straight * (across + deep), across**2 + deep**2
        return (along + math.sqrt(max(along**2 - squared * (2 * straight**2 - self.roundness**2), 0.0))) / squared


def flank(start: tuple[float, float], belly: tuple[float, float], fullness: float, wave: float, steps: int) -> Profile:
    """A curve from an end of a body to its belly: a cone at fullness 0, a bowl at 1 and a trumpet at -1."""
    (y0, r0), (y1, r1) = start, belly
    outward = min(max(2 * fullness, -1.0), 1.0)  # The belly loses its crease first, and only then fills out.
    bend_y, bend_r = (
        (y0 + y1) / 2 + 0.48 * (2 * fullness - outward) * (y0 - y1),
        (r0 + r1) / 2 + outward * (r1 - r0) / 2,
    )
    curve = []
    for step in range(steps + 1):
        t = step / steps
        a, b, c = (1 - t) ** 2, 2 * t * (1 - t), t * t
        curve.append((a * y0 + b * bend_y + c * y1, max(a * r0 + b * bend_r + c * r1 + wave * 6.75 * t * a, 0.004)))
    return curve


def lining(outside: Profile, wall: float) -> Profile:
    """The inner face of a wall, going down."""
    slants = [min(math.hypot(y1 - y0, r1 - r0) / max(y1 - y0, 1e-6), 3.0) for (y0, r0), (y1, r1) in pairwise(outside)]
    inner = [
        (y, max(radius - wall * slant, THINNEST)) for (y, radius), slant in zip(outside, [*slants, 1.0], strict=True)
    ]
    return inner[::-1]


def radius_at(profile: Sequence[tuple[float, float]], y: float) -> float:
    for (y0, r0), (y1, r1) in pairwise(profile):
        if y <= y1:
            return r0 + (r1 - r0) * max(y - y0, 0.0) / max(y1 - y0, 1e-9)
    return profile[-1][1]
