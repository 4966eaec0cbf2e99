"""Find groups of like messages among those that a model refuses."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ..vectors import Rows, Vectors, unit

MAX_CLUSTERED = 4000  # clustering is quadratic; the rest join the group that they fit
# The most that two parts of one group may be apart, by mean cosine distance. A project with few
# intents has broad ones, and wants its new ones as broad.
WIDTH_BY_INTENTS = {10: 0.72, 50: 0.45}
MIN_DISTINCT, MIN_SIZE = 3, 10  # a group needs either
MAX_GROUPS = 15
TYPICAL = 15


def group(vectors: Vectors, counts: Rows, examples: Vectors, intents: int) -> list[Rows]:
    """The rows of each group, largest first. `vectors` come in random order."""
    if not len(vectors):
        return []
    # Without what all texts share, one distance suits every encoder.
    vectors = unit(vectors - examples.mean(axis=0))
    width = np.interp(intents, list(WIDTH_BY_INTENTS), list(WIDTH_BY_INTENTS.values()))
    order = np.argsort(-counts, kind="stable")
    sample, rest = order[:MAX_CLUSTERED], order[MAX_CLUSTERED:]
    labels = np.zeros(len(vectors), dtype=np.int64)
    labels[sample] = 1
    if len(sample) > 1:
        distances = np.maximum(0, 1 - vectors[sample] @ vectors[sample].T)
        tree = linkage(squareform(distances, checks=False), "average")
        labels[sample] = fcluster(tree, width, "distance")
    largest = _by_size(labels, counts)[: 10 * MAX_GROUPS]
    means = np.stack([vectors[labels == label].mean(axis=0) for label in largest])
    nearness = vectors[rest] @ means.T
    labels[rest] = largest[nearness.argmax(axis=1)] * (1 - nearness.max(axis=1) <= width)
    groups = (np.flatnonzero(labels == label) for label in _by_size(labels, counts)[: len(largest)])
    return [g for g in groups if len(g) >= MIN_DISTINCT or counts[g].sum() >= MIN_SIZE][:MAX_GROUPS]


def typical_of(vectors: Vectors, counts: Rows) -> Rows:
    return np.argsort(-vectors @ (np.sqrt(counts) @ vectors), kind="stable")[:TYPICAL]


def _by_size(labels: Rows, counts: Rows) -> Rows:
    """The groups' labels, largest first, without 0, which stands for no group."""
    return 1 + np.argsort(-np.bincount(labels, counts)[1:], kind="stable")
