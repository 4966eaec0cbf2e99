"""Means with intervals that allow for both the luck of the seeds and the choice of test texts."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    mean: float
    variance: float  # of that mean
    freedom: float

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """At 95%. Among many comparisons one would win by chance, so they widen it (Bonferroni)."""
        from scipy.special import stdtrit  # too slow to import for the first screen

        radius = float(stdtrit(self.freedom, 1 - 0.025 / comparisons)) * sqrt(self.variance)
        return self.mean - radius, self.mean + radius


def estimate(scores: NDArray[np.float64]) -> Estimate:
    """From (seeds, texts), with NaN where a seed did not hold a text out."""
    by_seed, by_text = np.nanmean(scores, axis=1), np.nanmean(scores, axis=0)
    seeds, texts = scores.shape
    parts = [(_variance_of_mean(one), max(1, len(one) - 1)) for one in (by_seed, by_text)]
    # Both parts contain the noise of single answers, which must count once.
    noise = scores - by_seed[:, None] - by_text + by_seed.mean()
    shared = float(np.nansum(noise**2)) / max(1, (seeds - 1) * (texts - 1)) / scores.size
    total = sum(variance for variance, _ in parts)
    variance = max(total - shared, *(variance for variance, _ in parts))
    return Estimate(float(by_seed.mean()), variance, _freedom(parts))


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Of independent estimates, such as one per data set."""
    parts = [(one.variance / len(estimates) ** 2, one.freedom) for one in estimates]
    return Estimate(fmean(one.mean for one in estimates), sum(v for v, _ in parts), _freedom(parts))


def _variance_of_mean(values: NDArray[np.float64]) -> float:
    return float(values.var(ddof=1)) / len(values) if len(values) > 1 else 0.0


def _freedom(parts: Sequence[tuple[float, float]]) -> float:
    """Welch and Satterthwaite's degrees of freedom for a sum of variances."""
    spread = sum(variance**2 / freedom for variance, freedom in parts)
    return sum(variance for variance, _ in parts) ** 2 / spread if spread else 1.0
