"""How sure a measurement is, and what a threshold costs."""

from collections.abc import Iterable, Sequence
from math import comb, sqrt
from typing import NamedTuple

from ..examples.example import OUT_OF_SCOPE, Example, wording
from ..model.prediction import Prediction

Z_95 = 1.96


class Comparison(NamedTuple):
    accuracies: tuple[float, float]
    fixed: list[int]  # rows that only the second model got right
    broken: list[int]
    p_value: float

    @property
    def is_noise(self) -> bool:
        return self.p_value >= 0.05


class Rates(NamedTuple):
    refused: float  # of the in-scope messages
    wrong: float  # of the in-scope messages
    off_topic_answered: float | None


def interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible near 100% and for few examples."""
    slack = Z_95**2 / count
    centre = (share + slack / 2) / (1 + slack)
    radius = Z_95 * sqrt(share * (1 - share) / count + slack / (4 * count)) / (1 + slack)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def compare(
    examples: Sequence[Example], first: Sequence[Prediction], second: Sequence[Prediction]
) -> Comparison:
    """McNemar's exact test: only the rows on which the two disagree say anything."""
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
    return Comparison(
        (len(before) / scored, len(after) / scored), fixed, broken, min(1.0, 2 * tail)
    )


def rates(answers: Iterable[tuple[str, Prediction]], strictness: float) -> Rates:
    """From pairs of the right intent and a prediction."""
    inside = outside = refused = wrong = answered = 0
    for intent, prediction in answers:
        answer = prediction.intent_at(strictness)
        if intent == OUT_OF_SCOPE:
            outside += 1
            answered += answer is not None
        else:
            inside += 1
            refused += answer is None
            wrong += answer not in (None, intent)
    return Rates(
        refused / max(1, inside), wrong / max(1, inside), answered / outside if outside else None
    )


def split_overlap(
    test_set: Sequence[Example], examples: Iterable[Example]
) -> tuple[list[Example], list[Example]]:
    """The test rows that are fair to score, and those that are also among the examples."""
    seen = {wording(example.text) for example in examples}
    parts: tuple[list[Example], list[Example]] = [], []
    for row in test_set:
        parts[wording(row.text) in seen].append(row)
    return parts
