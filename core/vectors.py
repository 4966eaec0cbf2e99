"""Name the array types, and compute with the vectors that stand for texts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Rows = NDArray[np.int64]  # positions in some list
Encode = Callable[[Sequence[str]], Vectors]

ROWS_PER_BLOCK = 500


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def sums_by_label(vectors: Vectors, labels: Rows) -> Vectors:
    """Return the sum of each label's vectors, which points at that label's centre."""
    sums = np.zeros((labels.max() + 1, vectors.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, vectors)
    return sums


def softmax(logits: Vectors) -> Vectors:
    """Return each row's softmax, without SciPy, which an exported model lacks."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def sigmoid(log_odds: Vectors) -> Vectors:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def nearest_rows(vectors: Vectors, count: int) -> tuple[Rows, Vectors]:
    """Return each unit vector's nearest others and their cosines, in quadratic time."""
    count = min(count, len(vectors) - 1)
    rows, cosines = [], []
    for start in range(0, len(vectors), ROWS_PER_BLOCK):
        block = vectors[start : start + ROWS_PER_BLOCK] @ vectors.T
        np.fill_diagonal(block[:, start:], -np.inf)
        rows.append(np.argpartition(-block, count, axis=1)[:, :count].copy())
        cosines.append(np.take_along_axis(block, rows[-1], axis=1))
    return np.concatenate(rows), np.concatenate(cosines)
