"""TF-IDF of the character 2–5-grams within words and, if asked, of pairs of words."""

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
    def fit(
        cls, texts: Sequence[str], size: int, *, pairs: bool = False, unknown: bool = False
    ) -> Self:
        """A vocabulary of the texts' `size` most frequent n-grams."""
        sentences = [_words(text) for text in texts]
        uses = Counter(chain.from_iterable(map(_pairs, sentences)) if pairs else ())
        for word, count in Counter(chain.from_iterable(sentences)).items():
            for piece in _pieces(word):
                uses[piece] += count
        vocabulary = [UNKNOWN] * unknown + [ngram for ngram, _ in uses.most_common(size)]
        ngrams = cls(vocabulary, np.ones(len(vocabulary), dtype=np.float32), pairs=pairs)
        holders = np.bincount(ngrams.tfidf(texts).indices, minlength=len(vocabulary))
        ngrams.rarity += np.log((1 + len(texts)) / (1 + holders))
        return ngrams

    def tfidf(self, texts: Sequence[str]) -> Any:
        """A sparse row of unit length for each text."""
        from scipy.sparse import csr_array  # only training needs it, and it is slow to import

        return csr_array(self._rows(texts), shape=(len(texts), len(self.vocabulary)))

    def times(self, texts: Sequence[str], table: Vectors) -> Vectors:
        """The same as `tfidf(texts) @ table`."""
        values, columns, ends = self._rows(texts)
        products = np.empty((len(texts), table.shape[1]), dtype=np.float32)
        for row, (start, end) in enumerate(pairwise(ends.tolist())):
            products[row] = values[start:end] @ table.take(columns[start:end], axis=0)
        return products

    def _rows(self, texts: Sequence[str]) -> tuple[Vectors, Rows, Rows]:
        """Values, their columns, and where each text's begin."""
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
        owners, places = np.divmod(cells, width)
        values = (1 + np.log(counts, dtype=np.float32)) * self.rarity[places]
        values /= np.sqrt(np.bincount(owners, values**2))[owners]
        return values, places, np.searchsorted(owners, np.arange(len(texts) + 1))

    def _look_up(self, word: str) -> list[int]:
        unknown = self._column.get(UNKNOWN)
        found = (self._column.get(piece, unknown) for piece in _pieces(word))
        return [column for column in found if column is not None]


def _words(text: str) -> list[str]:
    return normalise(text)[:MAX_CHARACTERS].split()


def _pieces(word: str) -> list[str]:
    word = f" {word} "
    return [word[at : at + size] for size in range(2, 6) for at in range(len(word) - size + 1)]


def _pairs(words: list[str]) -> list[str]:
    return [f"{first}\t{second}" for first, second in pairwise(["", *words])]
