"""Describe each part of a message by the features on which its requests are chosen."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ..text.negation import tells_of_lack
from ..vectors import Vectors
from .calibration import MAX_LOG_ODDS
from .parts import Part
from .scorer import Scored, Scorer

Features = dict[str, NDArray[np.floating]]  # each has a row for each part
Flags = NDArray[np.bool_]


class PartTable:
    """The parts of several messages, a row each, and all pairs of rows within one message."""

    def __init__(self, messages: Sequence[list[Part]]) -> None:
        self.parts = list(chain.from_iterable(messages))
        self.bounds = list(pairwise(accumulate(map(len, messages), initial=0)))
        siblings = [range(first, end) for first, end in self.bounds for _ in range(first, end)]
        self.sibling_counts = np.array([len(rows) for rows in siblings], int)
        self.row = np.repeat(np.arange(len(siblings)), self.sibling_counts)  # (pairs,)
        self.sibling = np.fromiter(chain.from_iterable(siblings), int)  # a row is its own too

    def max_over_siblings(self, by_pair: NDArray[np.generic]) -> Vectors:
        """Return, for each part, the largest value among its pairs."""
        starts = self.sibling_counts.cumsum() - self.sibling_counts
        return np.asarray(np.maximum.reduceat(by_pair, starts))


def negation_features(
    table: PartTable, scored: Scored, is_courtesy: Flags, scorer: Scorer, exact: bool
) -> Features:
    """Return how each part compares with itself when its negation is taken out.

    A negation counts against an intent that fits as well without it. So “don't cancel it” is no
    cancellation, but “don't send me mail” still unsubscribes.
    """
    parts, best = table.parts, scored.best
    may_decline = np.flatnonzero(~scored.is_exact & ~is_courtesy).tolist()
    affirmed = {row: text for row in may_decline if (text := parts[row].affirmed)}
    negated, lacks, gain, scope_gain, kept_share = np.zeros((5, len(parts)))
    if rows := list(affirmed):
        without = scorer.score_roughly(list(affirmed.values()), exact=exact)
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
    declines_alike = (kept_share[table.sibling] > 0.5) & (best[table.sibling] == best[table.row])
    declined = table.max_over_siblings(np.where(declines_alike, table.sibling, -1))
    is_stretch = np.array([part.segment is None for part in parts])
    sources = np.where(is_stretch & (declined >= 0), declined, np.arange(len(parts))).astype(int)
    return {name: column[sources] for name, column in features.items()}


def choice_features(
    table: PartTable, scored: Scored, is_courtesy: Flags, negated: NDArray[np.floating]
) -> Features:
    """Return how each part compares with its siblings. All is zero for a message of one segment."""
    parts, row, sibling, best = table.parts, table.row, table.sibling, scored.best
    words, request, prior = np.array([(part.words, part.request, part.prior) for part in parts]).T
    is_stretch = np.array([part.segment is None for part in parts])
    log_share = np.log(scored.shares.max(axis=1))
    in_scope = np.maximum(-MAX_LOG_ODDS, scored.in_scope)
    fit, is_other = in_scope + log_share, best[sibling] != best[row]
    rival_fit = (fit * request * ~is_stretch * ~is_courtesy)[sibling] * is_other
    lead = (in_scope[sibling] - in_scope[row]) * (prior * (1 - negated))[sibling]
    other_is_negated = table.max_over_siblings(negated[sibling] * is_other)
    features = {
        "constant": np.ones(len(parts)),
        "in scope": in_scope,
        "positive scope": np.maximum(0, scored.in_scope),
        "log share": log_share,
        "log prior": np.log(np.maximum(prior, 0.01)),
        "log parts": np.log(table.sibling_counts),
        "filler": 1 - request,
        "log words": np.log(words),
        "stretch": is_stretch,
        "courtesy": is_courtesy,
        "courtesy beside more": is_courtesy * (1 - np.minimum(prior, 1)),
        "instead of a negated part": other_is_negated * (1 - negated) * request,
        "a surer part agrees": table.max_over_siblings(lead * ~is_other),
        "fit of a stretch": table.max_over_siblings((fit * is_stretch)[sibling]),
        "another intent fits": np.tanh(table.max_over_siblings(rival_fit)),
    }
    is_cut = np.array([part.is_cut for part in parts])
    return {name: column * is_cut for name, column in features.items()}
