"""Measure what a session's labels have changed so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..evaluation.measurement import TRAFFIC, Measurement, Share
from ..examples.example import OUT_OF_SCOPE
from ..model.classifier import Classifier
from ..model.decision import confidences_of
from ..model.prediction import is_answered, trust_of
from .session import LabellingSession

CHECKPOINTS = (0, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000)
MIN_MEASURED = 8  # with fewer, the range is nearly everything
MIN_STALLED, MIN_GAIN = 50, 0.005  # labels that must have passed without such a gain


class CurvePoint(NamedTuple):
    labels: int
    handled: Share


def learning_curve(session: LabellingSession, strictness: float) -> list[CurvePoint]:
    """Return the score after the first so many labels. All are measured on today's whole sample."""
    labels, curve = session.labels, []
    for count in [*(count for count in CHECKPOINTS if count < len(labels)), len(labels)]:
        sample = session.sample(session.fitter.fit(labels[:count]).with_strictness(strictness))
        if len((measurement := Measurement(TRAFFIC, sample)).labelled) < MIN_MEASURED:
            return []
        curve.append(CurvePoint(count, measurement.handled))
    return curve


def stalled_labels(curve: Sequence[CurvePoint]) -> int:
    """Return how many of the latest labels have brought no gain, or 0 if that is too few to tell."""
    if not curve:
        return 0
    now = curve[-1]
    since = [point for point in curve if MIN_STALLED <= point.labels <= now.labels - MIN_STALLED]
    has_stalled = since and now.handled.value - since[-1].handled.value < MIN_GAIN
    return now.labels - since[-1].labels if has_stalled else 0


def pool_answers(session: LabellingSession, model: Classifier) -> list[str]:
    """Return the answer of a fit of the session's model to each message of the pool."""
    confidences = confidences_of(session.fitter.read(session.pool), model.traffic)
    answered = is_answered(trust_of(confidences), model.recipe.strictness)
    names = np.array([*model.intents, OUT_OF_SCOPE], object)
    answers = names[np.where(answered, confidences.argmax(axis=1), -1)]
    labels = (model.traffic.label_of(text) if model.traffic else None for text in session.pool)
    return [label or answer for label, answer in zip(labels, answers, strict=True)]
