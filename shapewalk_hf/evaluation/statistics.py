"""Means with confidence intervals. Chains from one real chair are alike, so it is the anchors that are resampled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLINGS, BLOCKS = 2000, 10


class Estimate(NamedTuple):
    """A mean and its 95% interval. With fewer than two groups there is no interval."""

    mean: float | None
    low: float | None = None
    high: float | None = None

    def text(self, interval: bool = True) -> str:
        if self.mean is None:
            return "-"
        digits = 2 if abs(self.mean) < 10 else 1 if abs(self.mean) < 100 else 0
        bounds = f" ({self.low:.{digits}f} to {self.high:.{digits}f})" if interval and self.low is not None else ""
        return f"{self.mean:.{digits}f}{bounds}"


def estimate(values: ArrayLike, groups: Sequence[object]) -> Estimate:
    """Of the values that are not NaN or None."""
    numbers = np.asarray(values, dtype=np.float64)
    known = np.isfinite(numbers)
    if not known.any():
        return Estimate(None)
    group = np.unique(np.array(list(map(str, groups)))[known], return_inverse=True)[1]
    sums, counts, mean = np.bincount(group, numbers[known]), np.bincount(group), float(numbers[known].mean())
    if len(sums) < 2:
        return Estimate(mean)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=(RESAMPLINGS // BLOCKS, len(sums))) for _ in range(BLOCKS))
    means = [sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1) for drawn in draws]
    return Estimate(mean, *np.quantile(means, [0.025, 0.975]).tolist())
