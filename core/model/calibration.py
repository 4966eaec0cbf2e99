"""Turn the head's scores into chances: of each intent, and that the text has one at all.

After tuning, a model's own examples all score perfectly, so nothing can be calibrated on them.
These weights are fitted once instead, on held-out messages of many projects.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..assets import ASSETS
from ..examples.example import Example, intents_of, rows_by_intent
from ..vectors import Vectors, sigmoid, softmax, unit

CALIBRATION_FILE = ASSETS / "calibration.json"
FEATURES = (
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
MAX_LOG_ODDS = 10.0
MAX_COUNTED_EXAMPLES = 60  # the most that the fitting saw


class Calibration(NamedTuple):
    """Two lists with a weight for each feature."""

    sharpness: list[float]
    trust: list[float]  # for the log-odds of being in scope

    @classmethod
    def from_dict(cls, stored: dict[str, list[float]]) -> Self:
        """Return the stored weights, with a zero for each feature that is newer than they are."""
        return cls(
            *(stored[name] + [0.0] * (len(FEATURES) - len(stored[name])) for name in cls._fields)
        )

    def apply(self, scores: Vectors, features: Vectors, intents: int) -> tuple[Vectors, Vectors]:
        """Return each text's sharpness, and its log-odds of being in scope.

        A score beyond the intents' is that of the out_of_scope examples.
        """
        sharpness = np.exp(features @ self.sharpness)
        chance = sigmoid(features @ self.trust)
        if scores.shape[1] > intents:
            chance *= 1 - softmax(scores * sharpness[:, None])[:, -1]
        return sharpness.astype(np.float32), log_odds(chance)


def log_odds(chance: Vectors) -> Vectors:
    least = np.exp(-MAX_LOG_ODDS)
    return np.log(np.maximum(chance, least) / np.maximum(1 - chance, least), dtype=np.float32)


def shipped_calibration(head: str, encoder: str) -> Calibration:
    """Return the head's weights, with those that were refitted for this encoder, if any were."""
    weights = json.loads(CALIBRATION_FILE.read_bytes())[head]
    return Calibration.from_dict(weights | weights.get("by encoder", {}).get(encoder, {}))


class Clusters:
    """The shape of a model's examples, which says how near a good match is in this project."""

    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        rows = rows_by_intent(example.intent for example in examples)
        self.members = [vectors[rows[intent]] for intent in intents_of(examples)]
        sizes = np.array([len(members) for members in self.members])
        self._log_sizes = np.log(np.minimum(sizes, MAX_COUNTED_EXAMPLES))
        means = np.stack([members.mean(axis=0) for members in self.members])
        self.centres, self._tightness = unit(means), np.linalg.norm(means, axis=1)
        between = self.centres @ self.centres.T
        np.fill_diagonal(between, -1)
        self._crowding = between.max(axis=1).mean()
        # The mean cosine between two examples of one intent. Where it is low, so are good messages'.
        total = (sizes * self._tightness**2 - 1).sum() + TYPICAL_LIKENESS * PRIOR_PAIRS
        self._likeness = total / ((sizes - 1).sum() + PRIOR_PAIRS)

    def features(self, vectors: Vectors, scores: Vectors, spelling: Vectors) -> Vectors:
        """Return the evidence for each text's best intent: (texts, FEATURES)."""
        intents = len(self.members)
        best = scores[:, :intents].argmax(axis=1)
        nearest = np.empty(len(vectors), dtype=np.float32)
        for intent in set(best.tolist()):
            rows = best == intent
            nearest[rows] = (vectors[rows] @ self.members[intent].T).max(axis=1)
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
            (vectors * self.centres[best]).sum(axis=1),
            self._likeness,
        )
        features = np.empty((len(vectors), len(columns)), dtype=np.float32)
        for number, column in enumerate(columns):
            features[:, number] = column
        return features
