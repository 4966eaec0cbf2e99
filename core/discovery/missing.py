"""Cluster the messages that a model refuses, and propose an intent for each group."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ..model.classifier import Classifier
from ..progress import Progress, Report
from ..vectors import Rows, Vectors, unit
from .findings import MissingIntent
from .naming import propose_name, unique_name

MAX_CLUSTERED = 4000  # clustering is quadratic; the rest join the group that they fit
# The most that two parts of one group may be apart, by mean cosine distance. A project with few
# intents has broad ones, and wants its new ones as broad.
WIDTH_BY_INTENTS = {10: 0.72, 50: 0.45}
MIN_DISTINCT, MIN_SIZE = 3, 10  # a group needs either
MAX_GROUPS = 15
MAX_TYPICAL = 15


def missing_intents(
    model: Classifier,
    refused: Mapping[str, int],
    vectors: Vectors,
    report: Report,
    is_wanted: Callable[[list[str]], bool] = lambda members: True,
) -> list[MissingIntent]:
    """Return the largest group first. Naming is slow, so unwanted groups are dropped before it."""
    report(Progress("Grouping the refused messages"))
    texts, counts = list(refused), np.array(list(refused.values()), np.int64)
    groups = cluster(vectors, counts, model.vectors, len(model.intents))
    found: list[MissingIntent] = []
    for number, rows in enumerate(groups):
        if not is_wanted(members := [texts[row] for row in rows]):
            continue
        report(Progress("Naming the groups", number, len(groups)))
        centrality = vectors[rows] @ (np.sqrt(counts[rows]) @ vectors[rows])
        typical = [members[row] for row in np.argsort(-centrality, kind="stable")[:MAX_TYPICAL]]
        name = propose_name(model, typical, vectors[rows].mean(axis=0))
        name = unique_name(name, [*model.intents, *(other.name for other in found)])
        found.append(MissingIntent(name, int(counts[rows].sum()), typical, members))
    return found


def cluster(vectors: Vectors, counts: Rows, examples: Vectors, intents: int) -> list[Rows]:
    """Return the rows of each group, largest first. `vectors` must be in random order."""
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
    similarity = vectors[rest] @ means.T
    labels[rest] = largest[similarity.argmax(axis=1)] * (1 - similarity.max(axis=1) <= width)
    groups = (np.flatnonzero(labels == label) for label in _by_size(labels, counts)[: len(largest)])
    kept = [rows for rows in groups if len(rows) >= MIN_DISTINCT or counts[rows].sum() >= MIN_SIZE]
    return kept[:MAX_GROUPS]


def _by_size(labels: Rows, counts: Rows) -> Rows:
    """Return the groups' labels, largest first, without 0, which stands for no group."""
    return 1 + np.argsort(-np.bincount(labels, counts)[1:], kind="stable")
