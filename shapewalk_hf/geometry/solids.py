"""The two solids that every shape is made of. They only describe; `Assembly` makes triangles."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float, float]
Knot = tuple[float, float, float, float, float]
"""A place on a path and the size of the section there: x, y, z, width, depth."""

X: Point = (1.0, 0.0, 0.0)
Y: Point = (0.0, 1.0, 0.0)


class Sweep(NamedTuple):
    """A rounded rectangle carried along a path: legs, rails, tubes, columns.

    Attributes:
        name: `label/piece`.
        knots: The path. One smooth curve passes through them, unless `bend` is set.
        roundness: Of the section, from 0 (rectangle) to 1 (ellipse).
        across: Roughly where the section's width points at the first knot.
        steps: Segments along a smooth curve, or around each corner. 0 joins the knots by straight lines.
        bend: If set, the path is straight between knots and turns corners with this radius.
        closed: The path returns to its first knot. Not for smooth curves.
        upright: Sections stay level, as on a lathe or a leg that stands flat. The path starts upwards.
        sides: Corners of the section, a multiple of four.
        beads: Swellings turned into the section along a smooth curve.
        bead_depth: The share of the section that is cut away between beads.
        faceted: The section is a regular polygon of any number of `sides`, not a rounded rectangle.
        turn: Of that polygon, as a share of one side.
        paired: Also make the mirror image in x. Names gain `_right` (this one) and `_left`.
    """

    name: str
    knots: Sequence[Knot]
    roundness: float = 0.0
    across: Point = X
    steps: int = 1
    bend: float = 0.0
    closed: bool = False
    upright: bool = False
    sides: int = 12
    beads: int = 0
    bead_depth: float = 0.0
    faceted: bool = False
    turn: float = 0.0
    paired: bool = False


class Slab(NamedTuple):
    """A curved sheet with thickness: seats, cushions, panels.

    Attributes:
        name: `label/piece`.
        grid: Rows of evenly spaced points that the middle of the sheet passes through.
            Its face is the side from which each row runs left to right and the first is lowest.
        thickness: Metres.
        first_roundness: Of the two corners on the first row, from 0 (square) to 1 (half an ellipse).
        last_roundness: The same for the last row.
        softness: Of the edge, from 0 (sharp) to 1 (half round).
        crown: How far the middle of the face swells, in metres.
        paired: As for `Sweep`.
    """

    name: str
    grid: Sequence[Sequence[Point]]
    thickness: float
    first_roundness: float = 0.0
    last_roundness: float = 0.0
    softness: float = 0.0
    crown: float = 0.0
    paired: bool = False


Solid = Sweep | Slab
