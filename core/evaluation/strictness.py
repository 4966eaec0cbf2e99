"""Choose a strictness from the test set, and check the choice on rows that did not make it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction, is_answered
from .scores import is_handled

LEVELS = [percent / 100 for percent in range(5, 100, 5)]
# Of good messages, and of off-topic ones. With only the former, never refusing would always win.
MIN_OF_EACH_KIND = 10
FOLDS, REPEATS = 5, 5


class Recommendation(NamedTuple):
    strictness: float
    gain: float  # more messages handled right, each judged at a level that other rows chose


def can_recommend(rows: Sequence[Example]) -> bool:
    off_topic = sum(row.intent == OUT_OF_SCOPE for row in rows)
    return min(off_topic, len(rows) - off_topic) >= MIN_OF_EACH_KIND


def recommend(
    rows: Sequence[Example], answers: Sequence[Prediction], current: float
) -> Recommendation | None:
    """None unless the cross-validated gain over `current` is more than its standard error."""
    if not can_recommend(rows):
        return None
    # Nearest first, so that a tie goes to the smallest change.
    levels = sorted({current, *LEVELS}, key=lambda level: (abs(level - current), level))
    handled = np.array([_handled_at(levels, *pair) for pair in zip(rows, answers, strict=True)])
    gains = handled.astype(int) - handled[:, :1]  # (rows, levels)
    held_out, random = np.zeros(len(rows)), np.random.default_rng(0)
    for _ in range(REPEATS):
        folds = random.permutation(len(rows)) % FOLDS
        for fold in range(FOLDS):
            chosen = gains[folds != fold].sum(axis=0).argmax()
            held_out[folds == fold] += gains[folds == fold, chosen] / REPEATS
    best, gain = gains.sum(axis=0).argmax(), float(held_out.sum())
    holds = best and gain > np.linalg.norm(held_out)
    return Recommendation(levels[best], gain) if holds else None


def _handled_at(levels: list[float], row: Example, answer: Prediction) -> NDArray[np.bool_]:
    if answer.parts.further:  # each request is refused at a level of its own
        return np.array([is_handled(row.intent, answer.at(level)) for level in levels])
    answered = np.array([is_answered(answer.trust, level) for level in levels])
    return np.where(answered, answer.best == row.intent, row.intent == OUT_OF_SCOPE)
