"""Learn from labelled real messages at once, without touching the encoder or the examples' head.

A second kernel ridge learns what the first gets wrong on them. Its leave-one-out scores are exact
and free, and they are honest because nothing else has seen the messages. They move the point of
refusal, and they measure the result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, Example
from ..text.sameness import wording
from ..vectors import Vectors, sigmoid, softmax, unit
from .calibration import MAX_LOG_ODDS
from .ngrams import MAX_CHARACTERS, character_ngrams
from .prediction import NEGATED
from .ridge import SPELLING_WEIGHT, closeness
from .scorer import Scored

# How a message came to be labelled: by a fair draw, for the model's doubt, by the user's choice,
# or by a model, whose labels teach but never measure.
RANDOM, DOUBTFUL, PICKED, MODEL = SOURCES = "random", "doubtful", "picked", "model"
SESSION_SOURCES = RANDOM, DOUBTFUL  # of the answers to a labelling session's questions
SKIPPED = ""  # in place of an intent
MAX_LABELS = 10_000  # the fit is cubic

# These were chosen on the validation bots of benchmarks/traffic.py.
RIDGE, SPELLING_WIDTH = 0.35, 512
PICKED_POWER, PICKED_OFF_TOPIC_POWER = 2, 3
# The prior of the weights for `_scope_features`.
PRIOR_MEAN, PRIOR_SPREAD = np.array([0, 0.8, 5, -5.0]), np.array([1.2, 0.25, 1.5, 1.5])
MIN_OFF_TOPIC = 3
ON_TOPIC_LIFT, FULL_LIFT_LABELS = 0.3, 20  # in log-odds, that on-topic labels give any text
NEAR_LABEL, NEAR_LABEL_SLOPE = 0.3, 20
LOG_SHARPNESSES, SHARPNESS_SPREAD = np.linspace(-1, 0.7, 18), 0.3


class Label(NamedTuple):
    """What the user said of a real message."""

    text: str
    intent: str
    source: str = RANDOM


def as_examples(labels: Iterable[Label]) -> list[Example]:
    """Return each labelled message with its intent, leaving out the skipped ones."""
    return [Example(text, intent) for text, intent, _ in labels if intent]


def check_label_count(count: int) -> None:
    if count > MAX_LABELS:
        raise TenshotError(
            f"That makes {count:,} labelled messages, and the limit is {MAX_LABELS:,}; "
            "give a random sample of them, and add the rest to the examples."
        )


@dataclass(frozen=True)
class TrafficHead:
    labels: list[Label]
    intents: list[str]  # the examples', then any that only labels have
    support: Vectors  # (taught labels, width)
    powers: Vectors  # (taught labels,): to which each one's closeness is raised
    support_weights: Vectors  # (taught labels, intents + 1)
    spelling_weights: Vectors  # (SPELLING_WIDTH, intents + 1)
    scope_weights: Vectors
    sharpness: float
    held_out: Vectors  # (labels, intents): each label's confidences, had it not been given

    def confidences(self, scored: Scored) -> Vectors:
        return _confidences(scored, self._corrections(scored), self.scope_weights, self.sharpness)

    def scores(self, scored: Scored) -> Vectors:
        return _corrected(scored, self._corrections(scored))

    def _corrections(self, scored: Scored) -> Vectors:
        meaning = closeness(scored.vectors, self.support) ** self.powers @ self.support_weights
        return np.asarray(meaning + _spellings(scored.texts) @ self.spelling_weights)

    def label_of(self, text: str) -> str | None:
        """Return the intent that a person gave this very message, if one did."""
        return self._by_wording.get(wording(text))

    @cached_property
    def _by_wording(self) -> dict[str, str]:
        return {wording(t): intent for t, intent, by in self.labels if intent and by != MODEL}

    @classmethod
    def fit(cls, labels: Sequence[Label], scored: Scored, intents: Sequence[str]) -> Self:
        """Return the head for these labels, which the model of the examples alone has `scored`."""
        from scipy.linalg import inv  # an export only predicts, and does without SciPy

        given = dict.fromkeys([*intents, *(label.intent for label in labels)])
        named = [name for name in given if name not in (SKIPPED, OUT_OF_SCOPE)]
        columns = {name: column for column, name in enumerate([*named, OUT_OF_SCOPE])}
        targets = np.array([columns.get(label.intent, -1) for label in labels])
        taught, spellings = np.flatnonzero(targets >= 0), _spellings(scored.texts)
        # Messages that the user picked out say nothing of the rest, so they act only nearby.
        is_picked = np.array([label.source == PICKED for label in labels])
        is_picked |= _unmatched_off_topic(targets, len(named), scored.is_exact, ~is_picked)
        powers = np.where(targets == len(named), PICKED_OFF_TOPIC_POWER, PICKED_POWER)
        powers = np.where(is_picked, powers, 1)[taught].astype(np.float32)

        kernel = closeness(scored.vectors, scored.vectors[taught]) ** powers
        spelled = SPELLING_WEIGHT * spellings[taught] * ~is_picked[taught, None]
        kernel += spellings @ spelled.T
        kernel[np.ix_(is_picked, ~is_picked[taught])] = 0  # they are fitted first, by themselves
        errors = -_widened(scored.scores[taught], len(columns))
        errors[range(len(taught)), targets[taught]] += 1
        inverse = kernel[taught] + RIDGE * np.eye(len(taught), dtype=np.float32)
        inverse = inv(inverse, overwrite_a=True) if len(taught) else inverse
        weights = inverse @ errors
        corrections = kernel @ weights
        corrections[taught] = errors - weights / inverse.diagonal()[:, None]  # leaving each one out

        is_fair = ~is_picked & ~scored.is_exact
        fair = scored.take(is_fair), corrections[is_fair], targets[is_fair]
        picked_share = float(is_picked[taught].sum() / max(1, len(taught)))
        scope_weights, sharpness = _fit_scope(*fair, picked_share), _fit_sharpness(*fair)
        return cls(
            list(labels),
            named,
            scored.vectors[taught],
            powers,
            weights,
            spelled.T @ weights,
            scope_weights,
            sharpness,
            _confidences(scored, corrections, scope_weights, sharpness),
        )


def _unmatched_off_topic(
    targets: NDArray[np.int_],
    off_topic: int,
    is_exact: NDArray[np.bool_],
    is_drawn: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Return as large a share of the off-topic labels as there are examples among the others.

    A label that is also an example teaches nothing. Counting all the rest as a fair sample would
    teach that most messages are off topic.
    """
    has_intent = is_drawn & (targets >= 0) & (targets < off_topic)
    is_off_topic = is_drawn & (targets == off_topic)
    count = is_off_topic.sum() * is_exact[has_intent].sum() // max(1, has_intent.sum())
    return np.asarray(is_off_topic & (is_off_topic.cumsum() <= count))


def _confidences(
    scored: Scored, corrections: Vectors, scope_weights: Vectors, sharpness: float
) -> Vectors:
    corrections = corrections * ~scored.is_exact[:, None]  # an example typed again keeps its intent
    in_scope = sigmoid(_scope_features(scored, corrections) @ scope_weights)
    in_scope = np.where(scored.is_exact, sigmoid(scored.in_scope), in_scope)
    shares = softmax(sharpness * _logits(scored, corrections))
    return np.asarray(shares * in_scope[:, None], dtype=np.float32)


def _corrected(scored: Scored, corrections: Vectors) -> Vectors:
    return _widened(scored.scores, corrections.shape[1]) + corrections


def _logits(scored: Scored, corrections: Vectors) -> Vectors:
    return np.asarray(_corrected(scored, corrections)[:, :-1] * scored.sharpness[:, None])


def _scope_features(scored: Scored, corrections: Vectors) -> Vectors:
    """Return a constant, the log-odds, and the labels' change to the best and the off-topic score."""
    scores = _corrected(scored, corrections)[:, :-1]
    # Near a label, what the examples made of a text no longer counts against it. A negation does.
    nearness = corrections[range(len(scores)), scores.argmax(axis=1)] - NEAR_LABEL
    floor = np.where(scored.reasons == NEGATED, -MAX_LOG_ODDS, NEAR_LABEL_SLOPE * nearness)
    log_odds = np.maximum(scored.in_scope, floor)
    rise = scores.max(axis=1) - scored.scores[:, :-1].max(axis=1)
    return np.column_stack([np.ones_like(rise), log_odds, rise, corrections[:, -1]])


def _fit_scope(
    scored: Scored, corrections: Vectors, targets: NDArray[np.int_], picked_share: float
) -> Vectors:
    """Return the weights of a Bayesian logistic regression for “this message has an intent”."""
    features = _scope_features(scored, corrections)
    in_scope = (targets < corrections.shape[1] - 1).astype(float)
    is_skipped = targets < 0
    in_scope[is_skipped] = _skips_in_scope(scored.in_scope[is_skipped], in_scope[~is_skipped])
    weights, precision = PRIOR_MEAN.copy(), PRIOR_SPREAD**-2
    for _ in range(20):  # Newton's method, with a floor on the curvature to keep its steps short
        chances = sigmoid(features @ weights)
        gradient = features.T @ (chances - in_scope) + precision * (weights - PRIOR_MEAN)
        curvature = (features.T * np.maximum(chances * (1 - chances), 0.05)) @ features
        weights -= np.linalg.solve(curvature + np.diag(precision), gradient)
    # From on-topic messages alone it would learn to answer everything. Until off-topic ones are
    # in, the point of refusal stays, and only the picked labels, which act nearby, raise the odds.
    lift = ON_TOPIC_LIFT * min(1, len(targets) / FULL_LIFT_LABELS)
    cautious = np.array([-lift, 1, PRIOR_MEAN[2] * picked_share, PRIOR_MEAN[3]])
    evidence = min(1, (1 - in_scope).sum() / MIN_OFF_TOPIC)
    return np.asarray(evidence * weights + (1 - evidence) * cautious, dtype=np.float32)


def _skips_in_scope(log_odds: Vectors, labelled_in_scope: NDArray[np.float64]) -> Vectors:
    """Return each skipped message's chance of having an intent, by expectation maximisation.

    Some users skip what is off topic, and some skip what is hard. The rate of each is estimated.
    """
    # A skip is itself a sign that the model is in doubt.
    prior = chances = sigmoid(np.asarray(log_odds / 2))
    for _ in range(20):
        inside, outside = chances.sum(), (1 - chances).sum()
        inside_rate = (inside + 0.1) / (inside + labelled_in_scope.sum() + 1)
        outside_rate = (outside + 0.1) / (outside + (1 - labelled_in_scope).sum() + 1)
        chances = prior * inside_rate / (prior * inside_rate + (1 - prior) * outside_rate)
    return chances


def _fit_sharpness(scored: Scored, corrections: Vectors, targets: NDArray[np.int_]) -> float:
    """Return the likeliest factor for the logits, given the labels that name an intent."""
    rows = np.flatnonzero((targets >= 0) & (targets < corrections.shape[1] - 1))
    logits = _logits(scored, corrections)[rows]

    def log_posterior(log_factor: float) -> float:
        right = softmax(np.exp(log_factor) * logits)[range(len(rows)), targets[rows]]
        return float(np.log(right + 1e-4).sum() - (log_factor / SHARPNESS_SPREAD) ** 2 / 2)

    return float(np.exp(max(LOG_SHARPNESSES.tolist(), key=log_posterior)))


def _widened(scores: Vectors, columns: int) -> Vectors:
    """Return the scores with a zero for each intent that only labels have."""
    return np.insert(scores, [-1] * (columns - scores.shape[1]), 0, axis=1)


def _spellings(texts: NDArray[np.object_]) -> Vectors:
    return np.array(list(map(_spelling, texts)), np.float32).reshape(-1, SPELLING_WIDTH)


@lru_cache(maxsize=2 * MAX_LABELS)
def _spelling(text: str) -> Vectors:
    """Return the hashed 4- and 5-grams, which need no vocabulary that each label would change."""
    pieces = [p for word in text[:MAX_CHARACTERS].split() for p in character_ngrams(word, (4, 5))]
    hashes = np.array([crc32(piece.encode(errors="replace")) for piece in pieces], np.int64)
    signs = 2 * (hashes >> 31) - 1
    return unit(np.bincount(hashes % SPELLING_WIDTH, signs, SPELLING_WIDTH).astype(np.float32))
