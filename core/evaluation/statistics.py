"""Say how sure a measurement is."""

from math import comb, sqrt

Z_95 = 1.96


def interval(share: float, count: int) -> tuple[float, float]:
    """Return Wilson's 95% interval, which stays sensible near 100% and for few examples."""
    slack = Z_95**2 / count
    centre = (share + slack / 2) / (1 + slack)
    radius = Z_95 * sqrt(share * (1 - share) / count + slack / (4 * count)) / (1 + slack)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def mcnemar(gained: int, lost: int) -> float:
    """Return the exact chance of so uneven a split of the rows on which two models disagree."""
    tail = sum(comb(gained + lost, count) for count in range(min(gained, lost) + 1))
    return min(1.0, 2 * tail / (1 << (gained + lost)))
