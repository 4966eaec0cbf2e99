"""Choose the messages of a log whose labels would teach a model most."""

import numpy as np

from ..vectors import Rows, Vectors
from .predictions import LogPredictions

MIN_DOUBT = 0.4
MAX_CHOSEN = 100
CANDIDATES = 2000
REACH = 4.0  # how fast a label's use to other messages falls with their distance


def doubt_about(predicted: LogPredictions) -> Vectors:
    """High for a message that is refused or torn between two intents, and 0 if it is not unsure."""
    doubt = 1 - (predicted.confidences[:, 0] - predicted.confidences[:, 1]) * predicted.trust
    # A trust of zero is no judgement: the text has no letters, or declines something.
    return np.where((doubt > MIN_DOUBT) & (predicted.trust > 0), doubt, 0).astype(np.float32)


def to_label(
    predicted: LogPredictions, counts: Rows, is_open: np.ndarray, examples: Vectors
) -> Rows:
    """Each next message would settle the most doubt that no example or earlier one is near to."""
    doubt = doubt_about(predicted) * (1 + np.log(counts, dtype=np.float32))
    rows = np.flatnonzero(is_open & (doubt > 0))
    # The log is in random order. The most doubtful of a long one would all be oddities.
    rows = rows[np.argsort(-counts[rows], kind="stable")[:CANDIDATES]]
    vectors = predicted.vectors(rows)
    reach = np.exp(REACH * (vectors @ vectors.T - 1))
    nearest = np.array([(examples @ vector).max() for vector in vectors], dtype=np.float32)
    settled = np.exp(REACH * (nearest - 1))
    chosen: list[int] = []
    for _ in range(min(MAX_CHOSEN, len(rows))):
        gains = np.maximum(reach - settled, 0) @ doubt[rows]
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        settled = np.maximum(settled, reach[chosen[-1]])
    return rows[chosen]
