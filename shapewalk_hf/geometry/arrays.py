"""Array types and the one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from shapewalk_hf.caching import code_fingerprint

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. No fast-math: results must not depend on the CPU."""
    # Numba names its cache after this, and by itself would not notice a change to a kernel that this one calls.
    function.__qualname__ += f"_{code_fingerprint('geometry')}"
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache can be written.
        compiled.enable_caching()
    return cast(Function, compiled)


def transformed(points: Floats, matrix: Floats) -> Floats:
    """(N, 3) points under a 4x4 matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def diagonal(points: Floats) -> float:
    """Of their bounding box."""
    return float(np.linalg.norm(np.ptp(points, axis=0)))


def floor_centre(points: Floats) -> Floats:
    """The middle of the underside of the bounding box of (N, 3) points."""
    low, high = points.min(axis=0), points.max(axis=0)
    return np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2], dtype=np.float64)
