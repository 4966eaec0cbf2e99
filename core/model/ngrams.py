"""Compute the TF-IDF of the character 2–5-grams within words and, if asked, of pairs of words."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np

from ..text.sameness import normalise
from ..vectors import Rows, Vectors

MAX_CHARACTERS = 600  # about as much as the encoder reads
UNKNOWN = ""  # a vocabulary that has this counts every other piece of a word under it


class Ngrams:
    def __init__(self, vocabulary: list[str], rarity: Vectors, *, pairs: bool = False) -> None:
        self.vocabulary, self.rarity, self._pairs = vocabulary, rarity, pairs
        self._column = dict(zip(vocabulary, range(len(vocabulary)), strict=True))
        self._columns_of = lru_cache(maxsize=50_000)(self._look_up)  # words recur; texts do not

    @classmethod
    def fit_transform(
        cls, texts: Sequence[str], size: int, *, pairs: bool = False, unknown: bool = False
    ) -> tuple[Self, Any]:
        """Return the texts' `size` most frequent n-grams, and the texts' TF-IDF."""
        sentences = [_words(text) for text in texts]
        uses = Counter(chain.from_iterable(map(_pairs, sentences)) if pairs else ())
        for word, count in Counter(chain.from_iterable(sentences)).items():
            for piece in character_ngrams(word):
                uses[piece] += count
        vocabulary = [UNKNOWN] * unknown + [ngram for ngram, _ in uses.most_common(size)]
        ngrams = cls(vocabulary, np.ones(len(vocabulary), dtype=np.float32), pairs=pairs)
        counts = ngrams._counts(texts)
        holders = np.bincount(counts[1], minlength=len(vocabulary))
        ngrams.rarity += np.log((1 + len(texts)) / (1 + holders))
        return ngrams, ngrams._sparse(counts)

    def tfidf(self, texts: Sequence[str]) -> Any:
        """Return a sparse row of unit length for each text."""
        return self._sparse(self._counts(texts))

    def times(self, texts: Sequence[str], table: Vectors) -> Vectors:
        """Return `tfidf(texts) @ table`, without SciPy."""
        values, columns, ends = self._weighted(*self._counts(texts))
        products = np.empty((len(texts), table.shape[1]), dtype=np.float32)
        for row, (start, end) in enumerate(pairwise(ends.tolist())):
            products[row] = values[start:end] @ table.take(columns[start:end], axis=0)
        return products

    def _counts(self, texts: Sequence[str]) -> tuple[Rows, Rows, Rows]:
        """Return how often each text has each n-gram: counts, columns, and where each text ends."""
        columns: list[int] = []
        ends = [0]
        for text in texts:
            words = _words(text)
            for word in words:
                columns += self._columns_of(word)
            if self._pairs:
                columns += [self._column[pair] for pair in _pairs(words) if pair in self._column]
            ends.append(len(columns))
        width = len(self.vocabulary)
        cells = np.repeat(np.arange(len(texts)) * width, np.diff(ends)) + np.array(columns, int)
        cells, counts = np.unique(cells, return_counts=True)
        rows, places = np.divmod(cells, width)
        return counts, places, np.searchsorted(rows, np.arange(len(texts) + 1))

    def _weighted(self, counts: Rows, columns: Rows, ends: Rows) -> tuple[Vectors, Rows, Rows]:
        values = (1 + np.log(counts, dtype=np.float32)) * self.rarity[columns]
        rows = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return values, columns, ends

    def _sparse(self, counts: tuple[Rows, Rows, Rows]) -> Any:
        from scipy.sparse import csr_array  # only training needs it, and it is slow to import

        return csr_array(self._weighted(*counts), shape=(len(counts[2]) - 1, len(self.vocabulary)))

    def _look_up(self, word: str) -> list[int]:
        unknown = self._column.get(UNKNOWN)
        found = (self._column.get(piece, unknown) for piece in character_ngrams(word))
        return [column for column in found if column is not None]


def _words(text: str) -> list[str]:
    return normalise(text)[:MAX_CHARACTERS].split()


def character_ngrams(word: str, sizes: Sequence[int] = (2, 3, 4, 5)) -> list[str]:
    word = f" {word} "
    return [word[at : at + size] for size in sizes for at in range(len(word) - size + 1)]


def _pairs(words: list[str]) -> list[str]:
    return [f"{first}\t{second}" for first, second in pairwise(["", *words])]
