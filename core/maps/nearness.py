"""Find which intents lie closest together, and where a new message lies among the examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..vectors import Vectors, sums_by_label, unit

CLOSEST_PAIRS = 6
NEIGHBOURS = 3  # the examples that place a message
NEARBY = 0.12  # on a map that reaches from −1 to 1


class Pair(NamedTuple):
    first: str
    second: str
    similarity: float  # the cosine of their centres


def intent_centres(vectors: Vectors, intents: Sequence[str]) -> tuple[list[str], Vectors, Vectors]:
    """Return the intents, the centre of each, and for each vector its own intent's centre."""
    names, labels = np.unique(np.array(intents, dtype=object), return_inverse=True)
    centres = unit(sums_by_label(unit(vectors), labels))
    return names.tolist(), centres, centres[labels]


def closest_pairs(vectors: Vectors, intents: Sequence[str]) -> list[Pair]:
    """Return the closest pairs first, by their vectors, as gaps on the map are distorted."""
    names, centres, _ = intent_centres(vectors, intents)
    firsts, seconds = np.triu_indices(len(names), 1)
    cosines = (centres @ centres.T)[firsts, seconds]
    order = np.argsort(-cosines, kind="stable")[:CLOSEST_PAIRS]
    return [Pair(names[firsts[n]], names[seconds[n]], float(cosines[n])) for n in order]


def landing_place(neighbours: Vectors) -> Vectors:
    """Return where to draw a message, given the places of its nearest examples in order.

    Those far from the first do not count: halfway to them may lie a cluster that it is nothing like.
    """
    is_near = np.linalg.norm(neighbours - neighbours[0], axis=1) <= NEARBY
    weights = is_near / np.arange(1, len(neighbours) + 1)
    return np.asarray(weights @ neighbours / weights.sum(), dtype=np.float32)
