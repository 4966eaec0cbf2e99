"""Read messages: cut each into parts, score the parts, and choose its requests among them.

Three linear models over one table of features make the choice. `benchmarks/fit_choice.py` fits them.
"""

import json
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets import ASSETS
from ..examples.example import GOAL_PER_INTENT, Example, first_of_each_intent, rows_by_intent
from ..recipe import DEFAULT_STRICTNESS
from ..text.negation import tells_of_lack
from ..text.segments import shipped_segmenter
from ..vectors import Vectors, sigmoid
from .calibration import MAX_LOG_ODDS
from .parts import Part, parts_of
from .prediction import NEGATED, trust_of
from .scorer import Scored, Scorer

CHOICE_FILE = ASSETS / "choice.json"
# A part's logit of being the main request, a change to its log-odds of being in scope, and its
# log-odds of being a further request.
OUTPUTS = ("main", "in scope", "further")
# About as far as int8 moves a trust, and the gap between two confidences, on validation rows.
TRUST_MARGIN, CONFIDENCE_MARGIN, CHOICE_MARGIN = 0.12, 0.15, 0.5
COURTESY = 0.5  # an intent whose examples look less like requests is a greeting, a yes or the like
PLAINLY_DECLINED = 0.5  # how much more in scope a part must be without its negation

Stretch = tuple[int, int]
Features = dict[str, NDArray[np.floating]]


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
        self._scorer = scorer
        sample = first_of_each_intent(examples, GOAL_PER_INTENT)
        rows = rows_by_intent(example.intent for example in sample)
        split = shipped_segmenter().split([example.text for example in sample])
        asks = [max((segment.request for segment in segments), default=0) for segments in split]
        by_intent = [rows[intent] for intent in scorer.intents]
        self._is_courtesy = np.array([fmean(asks[n] for n in ns) < COURTESY for ns in by_intent])

    def read(self, texts: Sequence[str], allowed: NDArray[np.bool_] | None = None) -> Requests:
        """Return each message's requests. A part that fits an `allowed` intent is preferred.

        Use int8 where supported, and redo borderline messages in float32.
        """
        messages = self.split(texts)
        bounds = _bounds(messages)
        scored, (main, further) = self._weigh(messages, exact=False)
        if self._scorer.uses_int8 and (close := _close_calls(bounds, scored, main, further)):
            rows = [row for number in close for row in range(*bounds[number])]
            again, (main[rows], further[rows]) = self._weigh(
                [messages[n] for n in close], exact=True
            )
            scored.put(rows, again)
        if allowed is not None:
            main += np.log(0.01 + scored.confidences @ allowed)
        best = scored.scores[:, :-1].argmax(axis=1).tolist()
        chances = further.tolist()
        main_rows, further_rows, outlines = [], [], []
        for parts, (first, end) in zip(messages, bounds, strict=True):
            chosen, others = _choose(parts, best[first:end], main[first:end], chances[first:end])
            main_rows.append(first + chosen)
            further_rows += [first + other for other in others]
            places = [(parts[other].span, chances[first + other]) for other in others]
            declined = [part.span for part in parts if part.declining]
            # A list that asks for one intent stays one request, with the entities of all its items.
            within = None if others else parts[chosen].within
            outlines.append(Outline(within or parts[chosen].span, places, declined))
        return Requests(scored.take(main_rows), scored.take(further_rows), outlines)

    def split(self, texts: Sequence[str]) -> list[list[Part]]:
        is_example = self._scorer.exact_matches.intents_for
        return [
            parts_of(text, [] if is_example(text) else segments)
            for text, segments in zip(texts, shipped_segmenter().split(texts), strict=True)
        ]

    def score_parts(self, messages: list[list[Part]], *, exact: bool) -> tuple[Scored, Features]:
        """Return the scores and the features of all the messages' parts, in order."""
        parts = list(chain.from_iterable(messages))
        scored = self._scorer.score([part.text for part in parts], exact=exact)
        best = scored.scores[:, :-1].argmax(axis=1)
        negation = self._negation_features(messages, scored, best, exact)
        return scored, negation | self._part_features(messages, scored, best, negation["negated"])

    def _weigh(self, messages: list[list[Part]], *, exact: bool) -> tuple[Scored, list[Vectors]]:
        """Return each part's scores, its logit as the main request and its chance as a further one."""
        if not any(first.is_cut or first.affirmed for first, *_ in messages):  # no feature is set
            scored = self._scorer.score([first.text for first, *_ in messages], exact=exact)
            return scored, list(np.zeros((2, len(messages)), np.float32))
        scored, features = self.score_parts(messages, exact=exact)
        main, in_scope, further = (_weighted(features, shipped_weights()[n]) for n in OUTPUTS)
        scored.reasons[(features["negated"] > 0) & (in_scope < -1)] = NEGATED
        scored.in_scope[:] += in_scope
        # “Hi” is no request, and so neither follows one nor stands in for one that is declined.
        is_courtesy = features["courtesy"] > 0
        for first, end in _bounds(messages) if is_courtesy.any() else ():
            if features["scope gain without negation"][first:end].max() > PLAINLY_DECLINED:
                main[first:end][is_courtesy[first:end]] = -np.inf
        return scored, [main, sigmoid(further) * ~is_courtesy]

    def _negation_features(
        self, messages: list[list[Part]], scored: Scored, best: NDArray[np.intp], exact: bool
    ) -> Features:
        """A negation counts against an intent that fits as well without it.

        So “don't cancel it” is no cancellation, but “don't send me mail” still unsubscribes.
        """
        parts = list(chain.from_iterable(messages))
        may_decline = ~scored.is_exact & ~self._is_courtesy[best]
        affirmed = {
            row: text for row in np.flatnonzero(may_decline) if (text := parts[row].affirmed)
        }
        rows = list(affirmed)
        negated, lacks, gain, scope_gain, kept_share = np.zeros((5, len(parts)))
        if rows:
            without = self._scorer.score_roughly(list(affirmed.values()), exact=exact)
            cells = range(len(rows)), best[rows]
            lead = without.scores[cells] - scored.scores[rows, best[rows]]
            negated[rows], gain[rows] = 1, np.tanh(lead * scored.sharpness[rows] / 3)
            scope_gain[rows] = np.tanh((without.in_scope - scored.in_scope[rows]) / 2)
            kept_share[rows] = without.shares[cells]
            lacks[rows] = [tells_of_lack(parts[row].text) for row in rows]
        features = {
            "negated": negated,
            "declining": negated * [part.declining for part in parts],
            "tells of a lack": lacks,
            "negated, and in scope": negated * np.maximum(0, scored.in_scope),
            "gain without negation": gain,
            "scope gain without negation": scope_gain,
            "other intent without negation": negated - kept_share,
        }
        # A stretch with a declined segment's intent is declined with it: “hi, don't cancel it”.
        sources = np.arange(len(parts))
        for first, end in _bounds(messages) if rows else ():
            declined = {best[row]: row for row in range(first, end) if kept_share[row] > 0.5}
            for row in range(first, end):
                sources[row] = row if parts[row].segment else declined.get(best[row], row)
        return {name: column[sources] for name, column in features.items()}

    def _part_features(
        self, messages: list[list[Part]], scored: Scored, best: NDArray[np.intp], negated: Vectors
    ) -> Features:
        """All of these are zero for a message of one part, whose score so stays as calibrated."""
        parts = list(chain.from_iterable(messages))
        counts = list(map(len, messages))
        words, request, prior = np.array(
            [(part.words, part.request, part.prior) for part in parts]
        ).T
        is_stretch = np.array([part.segment is None for part in parts])
        log_share = np.log(scored.shares.max(axis=1))
        is_courtesy = self._is_courtesy[best]
        in_scope = np.maximum(-MAX_LOG_ODDS, scored.in_scope)
        fit = in_scope + log_share
        wholes, rivals, support, instead = np.zeros((4, len(parts)))
        for first, end in _bounds(messages):
            if end - first > 1:
                rows, is_other = slice(first, end), best[first:end] != best[first:end, None]
                is_rival = is_other & ~is_stretch[rows] & ~is_courtesy[rows]
                wholes[rows] = np.max(fit[rows] * is_stretch[rows], initial=0)
                rivals[rows] = np.max(fit[rows] * request[rows] * is_rival, axis=1, initial=0)
                lead = (in_scope[rows] - in_scope[rows, None]) * prior[rows] * (1 - negated[rows])
                support[rows] = np.max(lead * ~is_other, axis=1)
                instead[rows] = np.max(negated[rows] * is_other, axis=1)
        features = {
            "constant": np.ones(len(parts)),
            "in scope": in_scope,
            "positive scope": np.maximum(0, scored.in_scope),
            "log share": log_share,
            "log prior": np.log(np.maximum(prior, 0.01)),
            "log parts": np.log(np.repeat(counts, counts)),
            "filler": 1 - request,
            "log words": np.log(words),
            "stretch": is_stretch,
            "courtesy": is_courtesy,
            "courtesy beside more": is_courtesy * (1 - np.minimum(prior, 1)),
            "instead of a negated part": instead * (1 - negated) * request,
            "a surer part agrees": support,
            "fit of a stretch": wholes,
            "another intent fits": np.tanh(rivals),
        }
        is_cut = np.array([part.is_cut for part in parts])
        return {name: column * is_cut for name, column in features.items()}


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(CHOICE_FILE.read_bytes()))


def _weighted(features: Features, weights: dict[str, float]) -> Vectors:
    terms = [weights.get(name, 0) * column for name, column in features.items()]
    return np.asarray(np.sum(terms, axis=0), dtype=np.float32)


def _bounds(messages: list[list[Part]]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, messages), initial=0)))


def _close_calls(
    bounds: list[tuple[int, int]], scored: Scored, main: Vectors, further: Vectors
) -> list[int]:
    """Return the messages that are nearly refused, nearly answered, or nearly given another intent.

    The user's strictness plays no part, so that a stored answer holds at any.
    """
    is_close = is_close_call(confidences := scored.confidences)
    if len(bounds) == len(main):  # each message has one part
        return np.flatnonzero(is_close).tolist()
    best, is_open = scored.scores[:, :-1].argmax(axis=1), abs(further - 0.5) < TRUST_MARGIN
    answers = np.where(trust_of(confidences) > DEFAULT_STRICTNESS, best, -1)

    def is_borderline(first: int, end: int) -> bool:
        if is_close[chosen := first + main[first:end].argmax()] or end - first == 1:
            return bool(is_close[chosen])
        rows = slice(first, end)
        is_rival = (main[rows] > main[chosen] - CHOICE_MARGIN) & (answers[rows] != answers[chosen])
        # Only a part with another intent can become a further request.
        return bool(is_rival.any() or is_open[rows][best[rows] != best[chosen]].any())

    return [number for number, (first, end) in enumerate(bounds) if is_borderline(first, end)]


def is_close_call(confidences: Vectors) -> NDArray[np.bool_]:
    second, first = np.partition(confidences, -2, axis=1)[:, -2:].T
    above = trust_of(confidences) - DEFAULT_STRICTNESS
    return np.asarray(
        (abs(above) < TRUST_MARGIN) | ((first - second < CONFIDENCE_MARGIN) & (above > 0))
    )


def _choose(
    parts: list[Part], intents: list[int], logits: Vectors, chances: list[float]
) -> tuple[int, list[int]]:
    """Return the numbers of the main part, and of the segments that ask for other intents."""
    if len(parts) == 1:
        return 0, []
    main = int(logits.argmax())
    segments = {  # the likeliest for each intent
        intents[number]: number
        for number in sorted(range(len(parts)), key=logits.__getitem__)
        if parts[number].segment
    }
    others = [n for n in segments.values() if intents[n] != intents[main] and chances[n] > 0.5]
    # If the whole reads as none of its segments, they are the details of one request.
    if not others or intents[main] not in segments:
        return main, []
    return segments[intents[main]], sorted(others)
