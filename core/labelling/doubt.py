"""Choose the messages whose labels would teach a model most."""

import numpy as np

from ..model.ridge import closeness
from ..vectors import Rows, Vectors

CANDIDATES = 300


def doubt_about(confidence: Vectors, in_scope: Vectors) -> Vectors:
    """Return the chance that even the better of answering and refusing is a mistake."""
    return np.asarray(1 - np.maximum(confidence, 1 - in_scope))


def most_doubtful(doubts: Vectors, vectors: Vectors, labelled: Vectors, count: int) -> Rows:
    """Return up to `count` rows. Each next one settles the most doubt that no label is near to."""
    candidates = np.argsort(-doubts, kind="stable")[:CANDIDATES]
    reach = closeness(vectors[candidates], vectors)
    settled = closeness(vectors, labelled).max(axis=1, initial=0)
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = (np.maximum(reach - settled, 0) @ doubts) * doubts[candidates]
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        settled = np.maximum(settled, reach[chosen[-1]])
    return candidates[chosen]
