"""Estimate how a model does on real traffic, from labels that were drawn at random."""

from typing import NamedTuple

import numpy as np

from ..evaluation.statistics import interval
from ..examples.example import OUT_OF_SCOPE
from ..model.classifier import Classifier
from ..model.prediction import Prediction
from ..model.traffic import MIN_OFF_TOPIC, RANDOM, SKIPPED


class Measured(NamedTuple):
    """A message of the fair sample, answered by a model that was not told its label."""

    intent: str  # or SKIPPED
    answer: Prediction
    weight: float = 1.0  # how much of the traffic it stands for


class TrafficEstimate(NamedTuple):
    handled: float  # the share that gets its intent or, if off topic, a refusal
    interval: tuple[float, float]
    messages: int  # that it was measured on; with none, `handled` is only the model's own guess


def random_sample(model: Classifier) -> list[Measured]:
    rows = zip(model.labels, model.held_out_answers(), strict=True)
    return [Measured(label.intent, answer) for label, answer in rows if label.source == RANDOM]


def estimate_from(sample: list[Measured], guess: float = 0.0) -> TrafficEstimate:
    """A skipped message counts by the model's own odds, and as wrong or right in the interval."""
    if not sample:
        return TrafficEstimate(guess, (0.0, 1.0), 0)
    weights = np.array([row.weight for row in sample]) / sum(row.weight for row in sample)
    is_skipped = np.array([row.intent == SKIPPED for row in sample])
    chances = np.array([chance_of_handling(row) for row in sample])
    certain = float(weights @ (chances * ~is_skipped))
    low = interval(min(1, certain), len(sample))[0]
    high = interval(min(1, certain + float(weights @ is_skipped)), len(sample))[1]
    return TrafficEstimate(
        min(1.0, float(weights @ chances)), (low, high), int((~is_skipped).sum())
    )


def chance_of_handling(row: Measured) -> float:
    answer = row.answer
    if row.intent == SKIPPED:
        return answer.confidence if answer.intent else 1 - answer.in_scope
    return float((answer.intent or OUT_OF_SCOPE) == row.intent)


def traffic_outcome(model: Classifier) -> str:
    """Return sentences on what a model's labels say of it."""
    told = [f"It learned from {len(model.learned) - len(model.examples):,} labelled real messages."]
    if new := model.intents[len(model.scorer.intents) :]:
        told.append(f"Only those teach “{'”, “'.join(new[:10])}”.")
    handled, (low, high), messages = estimate_from(random_sample(model))
    if messages:
        told.append(
            f"If {messages:,} of them were drawn at random, it handles {handled:.0%} of such "
            f"traffic right (probably {low:.0%} to {high:.0%})."
        )
    if sum(label.intent == OUT_OF_SCOPE for label in model.labels) < MIN_OFF_TOPIC:
        told.append("Hardly any is off topic, so it refuses about as readily as before.")
    return " ".join(told)
