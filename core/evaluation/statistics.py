"""How sure a measurement is."""

from collections.abc import Sequence
from math import comb, sqrt
from typing import NamedTuple

from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction

Z_95 = 1.96


class RunComparison(NamedTuple):
    accuracies: tuple[float, float]
    fixed: list[int]  # rows that only the second model got right
    broken: list[int]
    p_value: float

    @property
    def is_noise(self) -> bool:
        return self.p_value >= 0.05


def interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible near 100% and for few examples."""
    slack = Z_95**2 / count
    centre = (share + slack / 2) / (1 + slack)
    radius = Z_95 * sqrt(share * (1 - share) / count + slack / (4 * count)) / (1 + slack)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def compare(
    examples: Sequence[Example], first: Sequence[Prediction], second: Sequence[Prediction]
) -> RunComparison:
    """Which rows the second model fixed and broke, with McNemar's exact test of the difference."""
    before, after = (
        {
            row
            for row, (example, answer) in enumerate(zip(examples, answers, strict=True))
            if answer.best == example.intent
        }
        for answers in (first, second)
    )
    fixed, broken = sorted(after - before), sorted(before - after)
    changed = len(fixed) + len(broken)
    tail = sum(comb(changed, k) for k in range(min(len(fixed), len(broken)) + 1)) / 2**changed
    scored = max(1, sum(example.intent != OUT_OF_SCOPE for example in examples))
    return RunComparison(
        (len(before) / scored, len(after) / scored), fixed, broken, min(1.0, 2 * tail)
    )
