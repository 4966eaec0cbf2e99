"""Draw each step's rows from those admitted. Every intent is drawn equally, whatever its size."""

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
            self._intent_stream = self._shuffled_forever(self._intents)
            self._row_streams: dict[int, Iterator[int]] = {}

    def groups(self, texts: int) -> Batch:
        """Return a few texts of each of many intents, with every triplet that they can form."""
        # Many intents in a batch give more rivals to push against; a triplet needs two of each.
        size = min(max(texts // len(self._intents), 2), MAX_TEXTS_PER_INTENT)
        intents = islice(_distinct(self._intent_stream), min(texts // size, len(self._intents)))
        rows = np.array([row for intent in intents for row in self._group(intent, size)])
        labels = self._corpus.labels[rows]
        same = labels[:, None] == labels
        anchors, positives = np.nonzero(same & ~np.eye(len(rows), dtype=bool))
        return Batch(rows, anchors, positives, ~same[anchors])

    def triplets(self, count: int) -> Batch:
        """Return independent triplets, with a new negative each time."""
        return self._batch(*self._draw_triplets(count))

    def static_triplets(self, count: int) -> Batch:
        """Return triplets in which each anchor keeps the negative that it drew first."""
        anchors, positives, negatives = self._draw_triplets(count)
        is_new = self._first_negatives[anchors] < 0
        self._first_negatives[anchors[is_new]] = negatives[is_new]
        return self._batch(anchors, positives, self._first_negatives[anchors])

    def pools(self, count: int) -> Batch:
        """Return ten candidate negatives for each pair, from rows that the step reads anyway."""
        batch = self.triplets(count)
        labels = self._corpus.labels[batch.rows]
        rival = labels[batch.anchors, None] != labels
        draws = np.where(rival, self._random.random(rival.shape), np.inf)
        last = min(POOL_SIZE, len(labels)) - 1
        return batch._replace(pools=rival & (draws <= np.partition(draws, last)[:, last, None]))

    def _draw_triplets(self, count: int) -> tuple[Rows, Rows, Rows]:
        intent, rival = self._intents[self._two_below(np.full(count, len(self._intents)))]
        pairs = self._starts[intent] + self._two_below(self._sizes[intent])
        anchors, positives = self._members[pairs]
        negatives = self._members[self._starts[rival] + self._random.integers(self._sizes[rival])]
        return anchors, positives, negatives

    def _two_below(self, limits: Rows) -> Rows:
        """Return two different random numbers below each limit, or zero twice if it is one."""
        first, gap = (self._random.random((2, len(limits))) * [limits, limits - 1]).astype(int)
        return np.stack([first, (first + 1 + gap) % limits])

    def _batch(self, *triplets: Rows) -> Batch:
        rows, places = np.unique(np.stack(triplets), return_inverse=True)
        anchors, positives, negatives = places.reshape(3, -1)
        return Batch(rows, anchors, positives, negatives[:, None] == np.arange(len(rows)))

    def _group(self, intent: int, texts: int) -> list[int]:
        """Return rows of one intent that need `texts` texts encoded. A mix brings its parents."""
        start, size = self._starts[intent], self._sizes[intent]
        stream = self._row_streams.setdefault(
            intent, self._shuffled_forever(self._members[start : start + size])
        )
        rows: list[int] = []
        read: set[int] = set()
        for row in islice(_distinct(stream), size):
            parents = self._corpus.parents[row].tolist()
            if len(read.union(parents)) <= texts:
                read.update(parents)
                rows += [row, *(text for text in parents if self._rank[text] < self._admitted)]
            if len(read) == texts or len(rows) > 3 * texts:
                break
        return list(dict.fromkeys(rows))

    def _shuffled_forever(self, items: Sequence[int] | Rows) -> Iterator[int]:
        """Yield every item once in random order, again and again."""
        while True:
            yield from self._random.permutation(items).tolist()


def _distinct(items: Iterable[int]) -> Iterator[int]:
    seen = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            yield item
