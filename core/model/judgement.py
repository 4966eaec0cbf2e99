"""A model's figures for a block of messages, and which of them are too close to call."""

from typing import NamedTuple

import numpy as np

from ..vectors import Vectors
from .prediction import Parts

# About as far as int8 moves a trust, and the gap between two confidences, on validation rows.
TRUST_MARGIN, CONFIDENCE_MARGIN = 0.08, 0.15


class Judgement(NamedTuple):
    """For each message: the figures of its main request, and how it was read."""

    vectors: Vectors
    confidences: Vectors  # (texts, intents)
    trust: Vectors  # (texts,)
    parts: list[Parts]

    def put(self, rows: list[int], other: "Judgement") -> None:
        """Replace these messages' figures with the other's."""
        self.vectors[rows], self.confidences[rows], self.trust[rows], _ = other
        for row, parts in zip(rows, other.parts, strict=True):
            self.parts[row] = parts


def close_calls(judged: Judgement, strictness: float) -> list[int]:
    """The messages that are nearly refused, nearly answered, or nearly given another intent."""
    second, first = np.partition(judged.confidences, -2, axis=1)[:, -2:].T
    is_close = (abs(judged.trust - strictness) < TRUST_MARGIN) | (
        (first - second < CONFIDENCE_MARGIN) & (judged.trust > strictness)
    )
    return [
        row
        for row, (close, parts) in enumerate(zip(is_close.tolist(), judged.parts, strict=True))
        if close or any(abs(one.trust - strictness) < TRUST_MARGIN for one in parts.further)
    ]
