"""What a classifier answers. Free of torch, so that pages can hold it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..examples.example import Example
from ..vectors import Vectors


class Ranked(NamedTuple):
    intent: str
    confidence: float


class Neighbour(NamedTuple):
    text: str
    intent: str
    similarity: float


@dataclass(frozen=True)
class Prediction:
    text: str
    intent: str | None  # None when the text is out of scope
    ranking: list[Ranked]  # best first

    @property
    def confidence(self) -> float:
        return self.ranking[0].confidence

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "ranking": [ranked._asdict() for ranked in self.ranking],
        }


def nearest_examples(
    examples: Sequence[Example], vectors: Vectors, target: Vectors, count: int = 5
) -> list[Neighbour]:
    similarity = vectors @ target
    return [
        Neighbour(examples[row].text, examples[row].intent, float(similarity[row]))
        for row in np.argsort(-similarity, kind="stable")[:count].tolist()
    ]
