"""Turn the head's scores into honest confidences, and into a degree of trust.

After tuning, a model's own examples all score perfectly, so nothing can be calibrated on them.
These weights are fitted once instead, on held-out messages of many projects.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..assets import ASSETS
from ..examples.example import Example, intents_of, rows_by_intent
from ..vectors import Vectors, softmax, unit

CALIBRATION_FILE = ASSETS / "calibration.json"
SIGNS = (
    "constant",
    "score",
    "spelling score",
    "nearest example",
    "log examples",
    "tightness",
    "crowding",
    "log intents",
    "second score",
    "centre",
    "usual likeness",
)
TYPICAL_LIKENESS, PRIOR_PAIRS = 0.5, 5  # assumed where there are too few examples to measure it
MAX_COUNTED_EXAMPLES = 60  # the most that the fitting saw


class Calibration(NamedTuple):
    """Two lists with a weight for each sign."""

    sharpness: list[float]
    trust: list[float]

    @classmethod
    def from_dict(cls, stored: dict[str, list[float]]) -> Self:
        """A sign that is newer than the weights gets none."""
        return cls(
            *(stored[name] + [0.0] * (len(SIGNS) - len(stored[name])) for name in cls._fields)
        )

    def apply(self, scores: Vectors, signs: Vectors, intents: int) -> tuple[Vectors, Vectors]:
        """Confidences (texts, intents) and trust (texts,). A further score is out_of_scope's."""
        logits = scores * np.exp(signs @ self.sharpness)[:, None]
        in_scope = softmax(logits)[:, :intents].sum(axis=1)
        likely_right = (1 + np.tanh(signs @ self.trust / 2)) / 2  # the logistic function
        return softmax(logits[:, :intents]), likely_right * in_scope


def shipped_calibration(head: str) -> Calibration:
    return Calibration.from_dict(json.loads(CALIBRATION_FILE.read_bytes())[head])


class Clusters:
    """The shape of a model's examples, which says how near a good match is in this project."""

    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        rows = rows_by_intent(example.intent for example in examples)
        self._members = [vectors[rows[intent]] for intent in intents_of(examples)]
        self._log_sizes = np.log([min(len(own), MAX_COUNTED_EXAMPLES) for own in self._members])
        means = np.stack([members.mean(axis=0) for members in self._members])
        self._tightness = np.linalg.norm(means, axis=1)
        self._centres = unit(means)
        between = self._centres @ self._centres.T
        np.fill_diagonal(between, -1)
        self._crowding = between.max(axis=1).mean()
        # The mean cosine between two examples of one intent. Where it is low, so are good messages'.
        pairs = np.array([len(own) - 1 for own in self._members])
        likeness = (pairs + 1) * self._tightness**2 - 1
        self._likeness = (likeness.sum() + TYPICAL_LIKENESS * PRIOR_PAIRS) / (
            pairs.sum() + PRIOR_PAIRS
        )

    def signs(self, vectors: Vectors, scores: Vectors, spelling: Vectors) -> Vectors:
        """The evidence for each text's best intent: (texts, SIGNS)."""
        intents = len(self._members)
        best = scores[:, :intents].argmax(axis=1)
        nearest = np.empty(len(vectors), dtype=np.float32)
        for intent in set(best.tolist()):
            rows = best == intent
            nearest[rows] = (vectors[rows] @ self._members[intent].T).max(axis=1)
        chosen = np.arange(len(vectors)), best
        columns = (
            1,
            scores[chosen],
            spelling[chosen],
            nearest,
            self._log_sizes[best],
            self._tightness[best],
            self._crowding,
            np.log(intents),
            np.partition(scores[:, :intents], -2, axis=1)[:, -2],
            (vectors * self._centres[best]).sum(axis=1),
            self._likeness,
        )
        signs = np.empty((len(vectors), len(columns)), dtype=np.float32)
        for number, column in enumerate(columns):
            signs[:, number] = column
        return signs
