"""Score each label from a text's vector and spelling, by kernel ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..examples.example import Example, balanced_rows, intents_of, labels_of
from ..vectors import Vectors
from .ngrams import Ngrams

SHARPNESS = 3.0
SPELLING_WEIGHT, FULL_SPELLING_ROWS = 0.3, 10
RIDGE = 0.2
LARGE_CLASS_BIAS, SMALL_CLASS_BIAS = 0.12, -0.09
MAX_SUPPORT = 2500  # bounds the cost, which would otherwise be cubic in the examples
MAX_NGRAMS = 50_000
ROWS_PER_BLOCK = 1024


@dataclass(frozen=True)
class RidgeHead:
    support: Vectors  # (support, width)
    support_weights: Vectors  # (support, labels)
    ngrams: list[str]
    rarity: Vectors  # (ngrams,)
    ngram_weights: Vectors  # (ngrams, labels)
    class_bias: Vectors  # (labels,), subtracted from the scores

    def scores(self, texts: Sequence[str], vectors: Vectors) -> tuple[Vectors, Vectors]:
        """Return scores near 1 for the right label and 0 for others, and spelling's part of them."""
        spelling = self._spelling.times(texts, self.ngram_weights)
        meaning = closeness(vectors, self.support) @ self.support_weights
        return meaning + spelling - self.class_bias, spelling

    @cached_property
    def _spelling(self) -> Ngrams:
        return Ngrams(self.ngrams, self.rarity)

    @classmethod
    def fit(cls, examples: Sequence[Example], vectors: Vectors) -> Self:
        labels = np.array(labels_of(examples))
        texts = [example.text for example in examples]
        ngrams, spellings = Ngrams.fit_transform(texts, MAX_NGRAMS)
        support = np.array(balanced_rows(labels.tolist(), MAX_SUPPORT))
        support_spellings = spellings[support].T.tocsr()
        targets = np.eye(labels.max() + 1)
        sizes = np.bincount(labels)
        usual_size = np.median(sizes)
        # Each intent weighs the same, so that large ones do not drown small ones.
        sample_weight = np.sqrt(usual_size / sizes)[labels, None]
        # With only a name or two for each intent, shared letters are often chance.
        spelling_weight = SPELLING_WEIGHT * min(1, usual_size / FULL_SPELLING_ROWS) ** 0.5

        def kernel(rows: slice | NDArray[np.intp]) -> NDArray[np.float64]:
            spelling = (spellings[rows] @ support_spellings).toarray()
            meaning = closeness(vectors[rows], vectors[support])
            return np.asarray(meaning + spelling_weight * spelling, dtype=np.float64)

        # Every row is a target, but only support rows get a weight: (KᵀK + λ·Kₛₛ) w = Kᵀy.
        # With all rows as support, that is plain kernel ridge.
        left = RIDGE * kernel(support) + 1e-5 * np.eye(len(support))
        right = np.zeros((len(support), len(targets)))
        for start in range(0, len(texts), ROWS_PER_BLOCK):
            rows = slice(start, start + ROWS_PER_BLOCK)
            block = sample_weight[rows] * kernel(rows)
            left += block.T @ block
            right += block.T @ (sample_weight[rows] * targets[labels[rows]])
        weights = np.ascontiguousarray(np.linalg.solve(left, right), dtype=np.float32)
        ngram_weights = (spelling_weight * (support_spellings @ weights)).astype(np.float32)
        # Many examples cover more ground, so an intent far above the usual size would swallow others.
        bias = LARGE_CLASS_BIAS * np.log(np.maximum(1, sizes / (2 * usual_size)))
        # And one far below it, such as one with only a name, would hardly ever be the answer.
        intents = len(intents_of(examples))
        bias[:intents] += SMALL_CLASS_BIAS * np.log(np.maximum(1, usual_size / sizes[:intents]))
        spelling = ngrams.vocabulary, ngrams.rarity, ngram_weights
        return cls(vectors[support], weights, *spelling, bias.astype(np.float32))


def closeness(vectors: Vectors, others: Vectors) -> Vectors:
    """Return the Gaussian kernel between two sets of unit vectors."""
    return np.asarray(np.exp(SHARPNESS * (vectors @ others.T - 1)))
