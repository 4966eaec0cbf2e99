"""Estimate means with intervals that allow for the luck of both the seeds and the test texts."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    mean: float
    variance: float  # of that mean
    degrees_of_freedom: float

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """Return the 95% interval, widened by Bonferroni's rule for the number of comparisons."""
        from scipy.special import stdtrit  # too slow to import for the first screen

        radius = float(stdtrit(self.degrees_of_freedom, 1 - 0.025 / comparisons)) * sqrt(
            self.variance
        )
        return self.mean - radius, self.mean + radius


def estimate(scores: NDArray[np.float64]) -> Estimate:
    """Return the mean of (seeds, texts), which is NaN where a seed did not hold a text out."""
    by_seed, by_text = np.nanmean(scores, axis=1), np.nanmean(scores, axis=0)
    seeds, texts = scores.shape
    parts = [(_variance_of_mean(means), max(1, len(means) - 1)) for means in (by_seed, by_text)]
    # Both parts contain the noise of single answers, which must count once.
    noise = scores - by_seed[:, None] - by_text + by_seed.mean()
    shared = float(np.nansum(noise**2)) / max(1, (seeds - 1) * (texts - 1)) / scores.size
    total = sum(variance for variance, _ in parts)
    variance = max(total - shared, *(variance for variance, _ in parts))
    return Estimate(float(by_seed.mean()), variance, _welch_degrees(parts))


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Return the mean of independent estimates, such as one per data set."""
    parts = [
        (variance / len(estimates) ** 2, degrees_of_freedom)
        for _, variance, degrees_of_freedom in estimates
    ]
    mean = fmean(part.mean for part in estimates)
    return Estimate(mean, sum(variance for variance, _ in parts), _welch_degrees(parts))


def _variance_of_mean(values: NDArray[np.float64]) -> float:
    return float(values.var(ddof=1)) / len(values) if len(values) > 1 else 0.0


def _welch_degrees(parts: Sequence[tuple[float, float]]) -> float:
    """Return Welch and Satterthwaite's degrees of freedom for a sum of variances."""
    spread = sum(variance**2 / degrees_of_freedom for variance, degrees_of_freedom in parts)
    return sum(variance for variance, _ in parts) ** 2 / spread if spread else 1.0
