"""Score each label from a text's vector: the last step of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..examples.example import Example, labels_of
from ..vectors import Rows, Vectors
from .ridge import RidgeHead


@dataclass(frozen=True)
class NearestHead:
    """A label scores the cosine of its nearest example."""

    support: Vectors  # sorted by label
    starts: Rows  # where each label's examples begin

    @classmethod
    def fit(cls, examples: Sequence[Example], vectors: Vectors) -> Self:
        labels = labels_of(examples)
        sizes = np.bincount(labels)
        return cls(vectors[np.argsort(labels, kind="stable")], sizes.cumsum() - sizes)

    def scores(self, texts: Sequence[str], vectors: Vectors) -> tuple[Vectors, Vectors]:
        """Return the scores, and spelling's part of them, which here is zero."""
        scores = np.maximum.reduceat(vectors @ self.support.T, self.starts, axis=1)
        return scores, np.zeros_like(scores)


@dataclass(frozen=True)
class LinearHead:
    """The last layer of the small student."""

    weights: Vectors  # (width, labels)

    def scores(self, texts: Sequence[str], vectors: Vectors) -> tuple[Vectors, Vectors]:
        scores = vectors @ self.weights
        return scores, np.zeros_like(scores)


Head = RidgeHead | NearestHead | LinearHead
HEADS: dict[str, type[RidgeHead | NearestHead]] = {"ridge": RidgeHead, "nearest": NearestHead}
