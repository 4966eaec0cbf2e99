"""Choose the messages worth a person's time: those to confirm, and those to label."""

import numpy as np

from ..examples.example import rows_by_intent
from ..model.classifier import Classifier
from ..model.prediction import is_answered
from ..vectors import Rows
from .predictions import LogPredictions

SUGGESTED_PER_INTENT = 10
MIN_CONFIDENCE, MIN_TRUST = 0.95, 0.75
MAX_LIKENESS = 0.95  # a cosine; anything nearer says the same again
QUEUE_LENGTH = 100
CANDIDATES = 2000
REACH = 5.0  # how fast a label's use to other messages falls with their distance


def suggest(model: Classifier, predicted: LogPredictions, is_open: np.ndarray) -> Rows:
    """For each intent, sure messages that are each far from its examples and from one another."""
    least_trust = max(MIN_TRUST, model.recipe.strictness)
    sure = (
        is_open
        & (predicted.confidences[:, 0] >= MIN_CONFIDENCE)
        & is_answered(predicted.trust, least_trust)
    )
    examples = rows_by_intent(example.intent for example in model.examples)
    chosen = []
    for label, intent in enumerate(model.intents):
        rows = np.flatnonzero(sure & (predicted.choices[:, 0] == label))[:CANDIDATES]
        vectors = predicted.vectors(rows)
        likeness = (vectors @ model.vectors[examples[intent]].T).max(axis=1)
        for _ in range(min(SUGGESTED_PER_INTENT, len(rows))):
            if likeness[best := likeness.argmin()] > MAX_LIKENESS:
                break
            chosen.append(rows[best])
            likeness = np.maximum(likeness, vectors @ vectors[best])
    return np.array(chosen, dtype=np.int64)


def queue(predicted: LogPredictions, counts: Rows, is_open: np.ndarray) -> Rows:
    """Each next message is the one whose label would settle the most doubt around it.

    The most doubtful alone would be near-copies of each other, or oddities that never come again.
    """
    margin = predicted.confidences[:, 0] - predicted.confidences[:, 1]
    doubt = (1 - margin) * np.sqrt(predicted.trust) * (1 + np.log(counts, dtype=np.float32))
    rows = np.flatnonzero(is_open & (predicted.trust > 0))
    rows = rows[np.argsort(-doubt[rows], kind="stable")[:CANDIDATES]]
    vectors = predicted.vectors(rows)
    reach = np.exp(REACH * (vectors @ vectors.T - 1))
    settled = np.zeros(len(rows), dtype=np.float32)
    chosen: list[int] = []
    for _ in range(min(QUEUE_LENGTH, len(rows))):
        gains = np.maximum(reach - settled, 0) @ doubt[rows]
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        settled = np.maximum(settled, reach[chosen[-1]])
    return rows[chosen]
