"""Read messages: split each into parts, score the parts, and choose its requests among them.

Three linear models over one table of features make the choice. `benchmarks/fit_choice.py` fits them.
"""

import json
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..assets import ASSETS
from ..examples.example import GOAL_PER_INTENT, Example, first_of_each_intent, rows_by_intent
from ..recipe import DEFAULT_STRICTNESS
from ..text.segments import shipped_segmenter
from ..vectors import Vectors, sigmoid
from .part_features import Features, Flags, PartTable, choice_features, negation_features
from .parts import Part, parts_of
from .prediction import NEGATED, trust_of
from .scorer import Scored, Scorer
from .span_tagger import Stretch

CHOICE_FILE = ASSETS / "choice.json"
# A part's logit of being the main request, a change to its log-odds of being in scope, and its
# log-odds of being a further request.
OUTPUTS = ("main", "in scope", "further")
# About as far as int8 moves a trust, the gap between two confidences, and that between two parts'
# logits, on validation rows.
TRUST_MARGIN, CONFIDENCE_MARGIN, CHOICE_MARGIN = 0.12, 0.15, 0.5
COURTESY = 0.5  # an intent whose examples look less like requests is a greeting, a yes or the like
PLAINLY_DECLINED = 0.5  # how much more in scope a part must be without its negation


class Outline(NamedTuple):
    """Where a message's requests stand."""

    main: Stretch
    further: list[tuple[Stretch, float]]  # each with its chance of being a request of its own
    declined: list[Stretch]


class Requests(NamedTuple):
    main: Scored  # a row for each message
    further: Scored  # a row for each further request, in the order of the outlines
    outlines: list[Outline]


class Reader:
    def __init__(self, scorer: Scorer, examples: Sequence[Example]) -> None:
        self._scorer, self._weights = scorer, shipped_weights()
        sample = first_of_each_intent(examples, GOAL_PER_INTENT)
        rows = rows_by_intent(example.intent for example in sample)
        split = shipped_segmenter().split([example.text for example in sample])
        asks = [max((segment.request for segment in segments), default=0) for segments in split]
        mean_asks = [fmean(asks[row] for row in rows[intent]) for intent in scorer.intents]
        self._is_courtesy = np.array(mean_asks) < COURTESY

    def read(self, texts: Sequence[str], allowed: Flags | None = None) -> Requests:
        """Return each message's requests. A part that fits an `allowed` intent is preferred.

        Use int8 where supported, and redo borderline messages in float32.
        """
        messages = self.split(texts)
        table = PartTable(messages)
        scored, main_logits, further_chances = self._rate(table, exact=False)
        if self._scorer.uses_int8 and (
            borderline := _borderline_messages(table, scored, main_logits, further_chances)
        ):
            rows = [row for number in borderline for row in range(*table.bounds[number])]
            again = PartTable([messages[number] for number in borderline])
            rescored, main_logits[rows], further_chances[rows] = self._rate(again, exact=True)
            scored.put(rows, rescored)
        if allowed is not None:
            main_logits += np.log(0.01 + scored.confidences @ allowed)
        return choose_requests(table, scored, main_logits.tolist(), further_chances.tolist())

    def split(self, texts: Sequence[str]) -> list[list[Part]]:
        """Return each message's parts. One that repeats an example stays whole."""
        is_example = self._scorer.exact_matches.intents_for
        return [
            parts_of(text, [] if is_example(text) else segments)
            for text, segments in zip(texts, shipped_segmenter().split(texts), strict=True)
        ]

    def score_parts(self, table: PartTable, *, exact: bool) -> tuple[Scored, Features]:
        scored = self._scorer.score([part.text for part in table.parts], exact=exact)
        is_courtesy = self._is_courtesy[scored.best]
        features = negation_features(table, scored, is_courtesy, self._scorer, exact)
        return scored, features | choice_features(table, scored, is_courtesy, features["negated"])

    def _rate(self, table: PartTable, *, exact: bool) -> tuple[Scored, Vectors, Vectors]:
        """Return each part's scores, its logit as the main request and its chance as a further one."""
        if not any(part.is_cut or part.affirmed for part in table.parts):  # every feature is zero
            scored = self._scorer.score([part.text for part in table.parts], exact=exact)
            return scored, np.zeros_like(scored.in_scope), np.zeros_like(scored.in_scope)
        scored, features = self.score_parts(table, exact=exact)
        weights = [[self._weights[output].get(name, 0) for name in features] for output in OUTPUTS]
        main, in_scope, further = (np.array(weights) @ list(features.values())).astype(np.float32)
        scored.reasons[(features["negated"] > 0) & (in_scope < -1)] = NEGATED
        scored.in_scope[:] += in_scope
        # “Hi” is no request, and so neither follows one nor stands in for one that is declined.
        is_courtesy = features["courtesy"] > 0
        declined = table.max_over_siblings(features["scope gain without negation"][table.sibling])
        main[is_courtesy & (declined > PLAINLY_DECLINED)] = -np.inf
        return scored, main, sigmoid(further) * ~is_courtesy


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(CHOICE_FILE.read_bytes()))


def choose_requests(
    table: PartTable, scored: Scored, main_logits: list[float], further_chances: list[float]
) -> Requests:
    """Return each message's main part, and its segments that ask for other intents."""
    parts, intents = table.parts, scored.best.tolist()
    main_rows, further_rows, outlines = [], [], []
    for first, end in table.bounds:
        main = max(range(first, end), key=main_logits.__getitem__)
        by_logit = sorted(range(first, end), key=main_logits.__getitem__)
        segments = {intents[row]: row for row in by_logit if parts[row].segment}  # the likeliest
        others = [row for intent, row in segments.items() if intent != intents[main]]
        further = sorted(row for row in others if further_chances[row] > 0.5)
        if further and intents[main] in segments:
            main = segments[intents[main]]
        else:  # if the whole reads as none of its segments, they are the details of one request
            further = []
        # A list that asks for one intent stays one request, with the entities of all its items.
        span = parts[main].span if further else parts[main].list_span or parts[main].span
        places = [(parts[row].span, further_chances[row]) for row in further]
        outlines.append(Outline(span, places, [p.span for p in parts[first:end] if p.declining]))
        main_rows.append(main)
        further_rows += further
    return Requests(scored.take(main_rows), scored.take(further_rows), outlines)


def is_close_call(confidences: Vectors) -> Flags:
    """Return whether each row is nearly refused, nearly answered, or nearly given another intent.

    The user's strictness plays no part, so that a stored answer holds at any.
    """
    second, first = np.partition(confidences, -2, axis=1)[:, -2:].T
    above = trust_of(confidences) - DEFAULT_STRICTNESS
    is_tie = (first - second < CONFIDENCE_MARGIN) & (above > 0)
    return np.asarray((abs(above) < TRUST_MARGIN) | is_tie)


def _borderline_messages(
    table: PartTable, scored: Scored, main_logits: Vectors, further_chances: Vectors
) -> list[int]:
    """Return the messages whose answer, main part or further requests int8 could have changed."""
    is_close = is_close_call(confidences := scored.confidences)
    if len(table.bounds) == len(table.parts):
        return np.flatnonzero(is_close).tolist()
    row, sibling, best = table.row, table.sibling, scored.best
    answers = np.where(trust_of(confidences) > DEFAULT_STRICTNESS, best, -1)
    is_rival = main_logits[sibling] > main_logits[row] - CHOICE_MARGIN
    is_rival &= answers[sibling] != answers[row]
    is_open = (abs(further_chances - 0.5) < TRUST_MARGIN)[sibling] & (best[sibling] != best[row])
    is_close |= table.max_over_siblings(is_rival | is_open) > 0
    chosen = [first + main_logits[first:end].argmax() for first, end in table.bounds]
    return np.flatnonzero(is_close[chosen]).tolist()
