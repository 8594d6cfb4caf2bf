"""The parts that a mesh cannot follow by moving its vertices, and that are built anew instead.

Four corners make no round top, and a leg with vertices only at its ends cannot bend.
"""

import re

import numpy as np

from shapewalk_hf.geometry.arrays import Bools
from shapewalk_hf.geometry.sampling import SurfacePoints
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.transfer.binding import Binding
from shapewalk_hf.transfer.warp import stretch_of

ROUNDING = re.compile(r"roundness|softness")
BENDING = re.compile(r"curv|bow|wrap|arch|hump|scoop|bulge|swell|fullness|waist|dome|crown|bend|belly|neck_width")
SHARP, LEAST_ROUNDING = 0.55, 0.2  # A corner with less roundness than this has too few vertices to open out.
LEAST_BEND = 0.0012  # In diagonals.
MOST_MISSED = 0.45  # Of a bend.


def rebuilt_parts(binding: Binding, base: Shape, shape: Shape) -> Bools:
    """Which of the fitted shape's parts."""
    program, old, new, assembly = base.program, base.to_vector(), shape.to_vector(), base.assembly
    changed = program.continuous & program.existing(old) & program.existing(new) & (old != new)
    rounds, bends = (np.array([bool(kind.search(name)) for name in program.names]) for kind in (ROUNDING, BENDING))
    rebuilt = np.zeros(len(assembly.names), bool)
    for chosen, always in ((rounds & (old < SHARP) & (new > old + LEAST_ROUNDING), True), (bends, False)):
        if not (chosen & changed).any() or (binding.is_cloud and not always):
            continue
        target = program.build(np.where(chosen & changed, new, old)).vertices
        shifts, starts = target - assembly.vertices, assembly.vertex_starts
        bent = np.array(
            [
                stretch_of(assembly.part_vertices(part), shifts[starts[part] : starts[part + 1]])[1]
                for part in range(len(rebuilt))
            ]
        )
        candidates = bent > LEAST_BEND * binding.size
        if not always and candidates.any():
            nearest, samples = binding.nearest_to_samples, binding.samples
            places = SurfacePoints(nearest.faces[:, 0].astype(np.int64), nearest.weights[:, 0].astype(np.float64))
            missed = places.on(shifts, assembly.faces) - samples.on(binding.warp.motion(target), binding.faces)
            across = np.abs((missed * places.normals(target, assembly.faces)).sum(axis=1))
            for part in np.flatnonzero(candidates):
                found = across[nearest.parts[:, 0] == part]
                candidates[part] = len(found) > 0 and np.percentile(found, 90) > MOST_MISSED * bent[part]
        rebuilt |= candidates
    # Its twins go with it, so that they match.
    kinds = [re.sub(r"_(left|right)$|\d+", "", name) for name in assembly.names]
    return np.isin(kinds, np.array(kinds)[rebuilt])
