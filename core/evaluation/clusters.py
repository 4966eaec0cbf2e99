"""How wide the clusters are and how far apart, measured on the vectors and not on a picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..vectors import Vectors, unit


class ClusterShape(NamedTuple):
    spread: float  # mean cosine distance from a point to its intent's centre
    separation: float  # mean cosine distance from a centre to the nearest other centre


def measure_clusters(vectors: Vectors, intents: Sequence[str]) -> ClusterShape:
    names, labels = np.unique(np.array(intents, dtype=object), return_inverse=True)
    vectors = unit(vectors)
    sums = np.zeros((len(names), vectors.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, vectors)
    centres = unit(sums)
    between = 1 - centres @ centres.T
    np.fill_diagonal(between, np.inf)
    spread = 1 - np.einsum("ij,ij->i", vectors, centres[labels]).mean()
    return ClusterShape(max(0.0, float(spread)), max(0.0, float(between.min(axis=1).mean())))
