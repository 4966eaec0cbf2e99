"""Estimate how a model does on real traffic, from labels that were drawn at random."""

from typing import NamedTuple

from ..evaluation.measurement import TRAFFIC, Measured, Measurement
from ..examples.example import OUT_OF_SCOPE
from ..model.classifier import Classifier
from ..model.traffic import MIN_OFF_TOPIC, RANDOM


class TrafficEstimate(NamedTuple):
    handled: float  # the share that gets its intent or, if off topic, a refusal
    interval: tuple[float, float]
    messages: int  # that it was measured on; with none, `handled` is only the model's own guess


def random_sample(model: Classifier) -> list[Measured]:
    rows = zip(model.labels, model.held_out_answers(), strict=True)
    return [Measured(label.intent, answer) for label, answer in rows if label.source == RANDOM]


def estimate_from(sample: list[Measured], guess: float = 0.0) -> TrafficEstimate:
    if not sample:
        return TrafficEstimate(guess, (0.0, 1.0), 0)
    measurement = Measurement(TRAFFIC, sample)
    handled, low, high = measurement.handled
    return TrafficEstimate(handled, (low, high), len(measurement.labelled))


def traffic_outcome(model: Classifier) -> str:
    """Return sentences on what a model's labels say of it."""
    sentences = [
        f"It learned from {len(model.learned) - len(model.examples):,} labelled real messages."
    ]
    if new := model.intents[len(model.scorer.intents) :]:
        sentences.append(f"Only those teach “{'”, “'.join(new[:10])}”.")
    handled, (low, high), messages = estimate_from(random_sample(model))
    if messages:
        sentences.append(
            f"If {messages:,} of them were drawn at random, it handles {handled:.0%} of such "
            f"traffic right (probably {low:.0%} to {high:.0%})."
        )
    if sum(label.intent == OUT_OF_SCOPE for label in model.labels) < MIN_OFF_TOPIC:
        sentences.append("Hardly any is off topic, so it refuses about as readily as before.")
    return " ".join(sentences)
