"""Draw each step's rows from those admitted. Every intent has an equal say, whatever its size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..augment.corpus import Corpus
from ..vectors import Rows

MAX_TEXTS_PER_INTENT = 4
POOL_SIZE = 10


class Batch(NamedTuple):
    """Distinct rows of the corpus, and pairs of one intent among them."""

    rows: Rows
    anchors: Rows  # (pairs,) positions in `rows`
    positives: Rows  # (pairs,)
    pools: NDArray[np.bool_]  # (pairs, rows): which rows may be each pair's negative


class Sampler:
    def __init__(self, corpus: Corpus, order: Rows, random: np.random.Generator) -> None:
        self._corpus, self._order, self._random = corpus, order, random
        # Sorted by intent, each intent's admitted rows are the first of its stretch.
        self._members = order[np.argsort(corpus.labels[order], kind="stable")]
        sizes = np.bincount(corpus.labels)
        self._starts = sizes.cumsum() - sizes
        self._rank = np.argsort(order)
        self._first_negatives = np.full(len(order), -1)
        self._admitted = 0

    def admit(self, count: int) -> None:
        """Draw from the first `count` rows of the order from now on."""
        if count != self._admitted:
            self._admitted = count
            self._sizes = np.bincount(self._corpus.labels[self._order[:count]])
            self._intents = np.flatnonzero(self._sizes)
            self._intent_deck = self._deal(self._intents)
            self._decks: dict[int, Iterator[int]] = {}

    def groups(self, texts: int) -> Batch:
        """A few texts of each of many intents, with every triplet that they can form."""
        # Many intents in a batch give more rivals to push against; a triplet needs two of each.
        each = min(max(texts // len(self._intents), 2), MAX_TEXTS_PER_INTENT)
        intents = islice(_distinct(self._intent_deck), min(texts // each, len(self._intents)))
        rows = np.array([row for intent in intents for row in self._group(intent, each)])
        labels = self._corpus.labels[rows]
        same = labels[:, None] == labels
        anchors, positives = np.nonzero(same & ~np.eye(len(rows), dtype=bool))
        return Batch(rows, anchors, positives, ~same[anchors])

    def triplets(self, count: int) -> Batch:
        """Independent triplets, with a new negative each time."""
        return self._batch(*self._draw_triplets(count))

    def static_triplets(self, count: int) -> Batch:
        """Triplets in which each anchor keeps the negative that it drew first."""
        anchors, positives, negatives = self._draw_triplets(count)
        is_new = self._first_negatives[anchors] < 0
        self._first_negatives[anchors[is_new]] = negatives[is_new]
        return self._batch(anchors, positives, self._first_negatives[anchors])

    def pools(self, count: int) -> Batch:
        """Ten candidates for each pair. They come from the step's rows, so cost no more to read."""
        batch = self.triplets(count)
        labels = self._corpus.labels[batch.rows]
        rival = labels[batch.anchors, None] != labels
        lots = np.where(rival, self._random.random(rival.shape), np.inf)
        last = min(POOL_SIZE, len(labels)) - 1
        return batch._replace(pools=rival & (lots <= np.partition(lots, last)[:, last, None]))

    def _draw_triplets(self, count: int) -> tuple[Rows, Rows, Rows]:
        own, rival = self._intents[self._two_below(np.full(count, len(self._intents)))]
        anchors, positives = self._members[self._starts[own] + self._two_below(self._sizes[own])]
        negatives = self._members[self._starts[rival] + self._random.integers(self._sizes[rival])]
        return anchors, positives, negatives

    def _two_below(self, limits: Rows) -> Rows:
        """Two different numbers below each limit; or, below a limit of one, zero twice."""
        first, gap = (self._random.random((2, len(limits))) * [limits, limits - 1]).astype(int)
        return np.stack([first, (first + 1 + gap) % limits])

    def _batch(self, *triplets: Rows) -> Batch:
        rows, places = np.unique(np.stack(triplets), return_inverse=True)
        anchors, positives, negatives = places.reshape(3, -1)
        return Batch(rows, anchors, positives, negatives[:, None] == np.arange(len(rows)))

    def _group(self, intent: int, texts: int) -> list[int]:
        """Rows of one intent that need `texts` texts encoded. A mix needs its parents, which join."""
        start, size = self._starts[intent], self._sizes[intent]
        deck = self._decks.setdefault(intent, self._deal(self._members[start : start + size]))
        rows: list[int] = []
        read: set[int] = set()
        for row in islice(_distinct(deck), size):
            parents = self._corpus.parents[row].tolist()
            if len(read.union(parents)) <= texts:
                read.update(parents)
                rows += [row, *(one for one in parents if self._rank[one] < self._admitted)]
            if len(read) == texts or len(rows) > 3 * texts:
                break
        return list(dict.fromkeys(rows))

    def _deal(self, items: Sequence[int] | Rows) -> Iterator[int]:
        """Every item once in random order, again and again."""
        while True:
            yield from self._random.permutation(items).tolist()


def _distinct(items: Iterable[int]) -> Iterator[int]:
    seen = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            yield item
