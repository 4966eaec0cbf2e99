"""What a classifier answers. Free of torch, so that pages can hold it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..examples.example import Example
from ..training.recipe import DEFAULT_STRICTNESS
from ..vectors import Vectors

CUT_NOTE = "The message was cut: only its beginning, about 100 words, was read."


class Ranked(NamedTuple):
    intent: str
    confidence: float  # the chance that this intent is right, if the text belongs to any


class Neighbour(NamedTuple):
    text: str
    intent: str
    similarity: float


class Influence(NamedTuple):
    word: str
    weight: float  # from −1, against the intent, to 1, the strongest for it


@dataclass(frozen=True)
class Prediction:
    text: str
    ranking: list[Ranked]  # best first
    trust: float  # from 0 to 1: how much the text is like those that the model gets right
    strictness: float = DEFAULT_STRICTNESS
    truncated: bool = False

    @property
    def intent(self) -> str | None:
        """None when the text is refused as out of scope."""
        return self.intent_at(self.strictness)

    @property
    def confidence(self) -> float:
        return self.ranking[0].confidence

    def intent_at(self, strictness: float) -> str | None:
        return self.ranking[0].intent if self.trust > strictness else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "trust": self.trust,
            "ranking": [ranked._asdict() for ranked in self.ranking],
        } | ({"note": CUT_NOTE} if self.truncated else {})


def nearest_examples(
    examples: Sequence[Example], vectors: Vectors, target: Vectors, count: int = 5
) -> list[Neighbour]:
    similarity = vectors @ target
    return [
        Neighbour(examples[row].text, examples[row].intent, float(similarity[row]))
        for row in np.argsort(-similarity, kind="stable")[:count].tolist()
    ]
