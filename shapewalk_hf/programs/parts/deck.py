"""The board that a base carries: a seat or a table top."""

import math
from dataclasses import dataclass

from shapewalk_hf.geometry.rounding import corner_radii
from shapewalk_hf.geometry.solids import Point, Sweep
from shapewalk_hf.programs.parameters import Length, Parameter, Switch, Words, group
from shapewalk_hf.programs.program import Values

DIAGONAL_CUT = 1 - math.sqrt(0.5)  # The share of a corner's radius that is missing on its diagonal.


@dataclass(slots=True)
class Deck:
    """Centred on the y axis. In its own coordinates u runs left to right and v rear to front, from -1 to 1."""

    width: float
    depth: float
    top: float
    thickness: float
    front_roundness: float = 0.0
    rear_roundness: float = 0.0
    softness: float = 0.0
    taper: float = 0.0
    bow: float = 0.0
    dish: float = 0.0
    hump: float = 0.0
    slope: float = 0.0

    def half_width(self, z: float) -> float:
        return self.width / 2 * (1 - self.taper * (0.5 - z / self.depth))

    def middle(self, x: float, z: float) -> float:
        """The height halfway through the board."""
        u, v = x / self.half_width(z), 2 * z / self.depth
        return self.top - self.thickness / 2 + self.dish * min(u * u, 1.0) - self.hump * v * v + self.slope * z

    def socket(self, x: float, z: float) -> float:
        """The height at which something from below is well inside the board, even at a rounded edge."""
        half = self.thickness / 2
        return self.middle(x, z) - (half - min(half, 0.012)) * (1 - self.softness)

    def grid(self, lift: float = 0.0, sides: float = 0.0, front: float = 0.0, rear: float = 0.0) -> list[list[Point]]:
        """Points for a slab that faces up, raised by `lift` and drawn in from the edges."""
        first = self.depth / 2 - front
        last = min(rear - self.depth / 2, first - 0.08)
        rows = []
        for z, bow in ((first, self.bow), ((first + last) / 2, self.bow / 2), (last, 0.0)):
            x = max(self.half_width(z) - sides, 0.04)
            edge = self.middle(x, z) + lift
            rows.append([(-x, edge, z - bow), (0.0, self.middle(0.0, z) + lift, z), (x, edge, z - bow)])
        return rows

    def corner(self, side: int) -> tuple[float, float]:
        """x and z of the right front (+1) or right rear (-1) corner."""
        radius_x, radius_z = self._radii(side)
        z = side * (self.depth / 2 - DIAGONAL_CUT * radius_z)
        u = 1 - DIAGONAL_CUT * radius_x / (self.width / 2)
        return u * self.half_width(z), z - (self.bow * u * u if side > 0 else 0.0)

    def hold(self, x: float, z: float) -> Point:
        """The point inside the board that is nearest to a place in plan, where a post can take root."""
        margin = 0.006 + 0.15 * self.softness * self.thickness
        half_x, half_z = self.width / 2 - margin, self.depth / 2 - margin
        z = min(max(z, -half_z), half_z - self.bow)
        stretch = self.half_width(z) / (self.width / 2)
        across = min(abs(x) / stretch, half_x)
        radius_x, radius_z = self._radii(z)
        out_x, out_z = across - half_x + radius_x, abs(z) - half_z + radius_z
        if out_x > 0 and out_z > 0 and (reach := math.hypot(out_x / radius_x, out_z / radius_z)) > 1:
            across -= out_x * (1 - 1 / reach)
            z -= math.copysign(out_z * (1 - 1 / reach), z)
        x = math.copysign(across * stretch, x)
        return x, 2 * self.middle(x, z) - self.socket(x, z), z

    def _radii(self, side: float) -> tuple[float, float]:
        return corner_radii(self.width / 2, self.depth / 2, self.front_roundness if side > 0 else self.rear_roundness)


def apron_parameters(part: str, *, default: bool, height: float, inset: float) -> list[Parameter]:
    return [
        *group("apron", part, Switch.of("has_apron", default, "an apron")),
        *group(
            "apron",
            part,
            Length(
                "apron_height",
                height,
                (0.01, 0.3, 0.01),
                Words("apron height", "the apron", "taller|deeper", "shorter|shallower"),
                (0.03, 0.08),
            ),
            Length(
                "apron_thickness",
                0.02,
                (0.008, 0.08, 0.006),
                Words("apron thickness", "the apron", "thicker", "thinner"),
            ),
            Length(
                "apron_inset",
                inset,
                (0.0, 0.3, 0.01),
                Words("apron inset", up="recess the apron|move the apron inwards", down="move the apron outwards"),
            ),
            when={"has_apron": True},
        ),
    ]


def apron(p: Values, deck: Deck, name: str) -> Sweep:
    """A frame under the board that follows its outline."""
    inset = min(p.apron_inset + p.apron_thickness / 2, deck.depth / 2 - 0.05, deck.half_width(-deck.depth / 2) - 0.05)
    front, rear = deck.depth / 2 - inset - deck.bow, inset - deck.depth / 2
    knots = []
    for side, z in ((-1, front), (1, front), (1, rear), (-1, rear)):
        x = deck.half_width(z) - inset
        top, bottom = deck.socket(x, z), deck.middle(x, z) - deck.thickness / 2 - p.apron_height
        knots.append((side * x, (top + bottom) / 2, z, top - bottom, p.apron_thickness))
    roundness = max(deck.front_roundness, deck.rear_roundness)
    radius = max(corner_radii(deck.width / 2, deck.depth / 2, roundness)) - inset
    return Sweep(name, knots, across=(0.0, 1.0, 0.0), steps=4, bend=max(radius, 0.55 * p.apron_thickness), closed=True)
