"""Turn the head's scores into honest confidences, and into a degree of trust.

After tuning, a model's own examples all score perfectly, so nothing can be calibrated on them.
These weights are fitted once instead, on held-out messages of many projects.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from ..assets import ASSETS
from ..examples.example import Example, intents_of
from ..vectors import Vectors, unit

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
)
MAX_COUNTED_EXAMPLES = 60  # the most that the fitting saw


class Calibration(NamedTuple):
    """Two lists with a weight for each sign."""

    sharpness: list[float]
    trust: list[float]

    def apply(self, scores: Vectors, signs: Vectors, intents: int) -> tuple[Vectors, Vectors]:
        """Confidences (texts, intents) and trust (texts,). A further score is out_of_scope's."""
        logits = scores * np.exp(signs @ self.sharpness)[:, None]
        in_scope = softmax(logits, axis=1)[:, :intents].sum(axis=1)
        return softmax(logits[:, :intents], axis=1), expit(signs @ self.trust) * in_scope


def shipped_calibration(head: str) -> Calibration:
    return Calibration(**json.loads(CALIBRATION_FILE.read_bytes())[head])


class Clusters:
    """The shape of a model's examples, which says how near a good match is in this project."""

    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        rows: dict[str, list[int]] = {intent: [] for intent in intents_of(examples)}
        for row, example in enumerate(examples):
            rows.get(example.intent, []).append(row)
        self._members = [vectors[own] for own in rows.values()]
        means = np.stack([members.mean(axis=0) for members in self._members])
        self._tightness = np.linalg.norm(means, axis=1)
        between = unit(means) @ unit(means).T
        np.fill_diagonal(between, -1)
        self._crowding = between.max(axis=1).mean()

    def signs(self, vectors: Vectors, scores: Vectors, spelling: Vectors) -> Vectors:
        """The evidence for each text's best intent: (texts, SIGNS)."""
        intents = len(self._members)
        best = scores[:, :intents].argmax(axis=1)
        signs = np.empty((len(vectors), len(SIGNS)), dtype=np.float32)
        for intent in np.unique(best):
            rows, members = best == intent, self._members[intent]
            columns = np.broadcast_arrays(
                1,
                scores[rows, intent],
                spelling[rows, intent],
                (vectors[rows] @ members.T).max(axis=1),
                np.log(min(len(members), MAX_COUNTED_EXAMPLES)),
                self._tightness[intent],
                self._crowding,
                np.log(intents),
            )
            signs[rows] = np.stack(columns, axis=1)
        return signs
