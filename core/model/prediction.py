"""What a classifier answers. Free of torch, so that pages can hold it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..examples.example import OUT_OF_SCOPE, Example
from ..recipe import DEFAULT_STRICTNESS
from ..vectors import Vectors

CUT_NOTE = "A part of the message was too long for the encoder, and was cut."


def is_answered(trust: Any, strictness: float) -> Any:
    """Whether a text gets an answer and not a refusal. Takes one trust, or an array of them."""
    return trust > strictness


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


class Entity(NamedTuple):
    """A value that was found in a message."""

    entity: str
    value: str  # the listed or normalised value, or else the words themselves
    start: int  # in characters of the message as it was given
    end: int  # exclusive


class Request(NamedTuple):
    """One request in a message."""

    intent: str
    confidence: float
    text: str
    trust: float
    start: int  # where `text` stands in the message


class Parts(NamedTuple):
    """How a message was read. Each stretch is a start and an exclusive end."""

    main: tuple[int, int | None] = (0, None)  # the request that the answer is for
    further: Sequence[Request] = ()
    negated: Sequence[tuple[int, int]] = ()  # that read as “don't …”


WHOLE = Parts()


@dataclass(frozen=True, repr=False)
class Prediction:
    text: str
    intents: Sequence[str]
    confidences: Sequence[float]  # of each of those
    trust: float  # from 0 to 1: how much the text is like those that the model gets right
    strictness: float = DEFAULT_STRICTNESS
    truncated: bool = False
    parts: Parts = WHOLE
    replies: Mapping[str, str] = field(default_factory=dict)  # all of the model's
    entities: Sequence[Entity] = ()  # in order, and not overlapping

    @cached_property
    def ranking(self) -> list[Ranked]:
        """The intents, likeliest first. Sorted on request, as that is slow beside a student."""
        return sorted(map(Ranked, self.intents, self.confidences), key=lambda one: -one.confidence)

    @property
    def best(self) -> str:
        """The top-ranked intent, even if the text is refused."""
        return self.intents[self.confidences.index(self.confidence)]

    @property
    def intent(self) -> str | None:
        """None when the text is refused as out of scope."""
        return self.intent_at(self.strictness)

    @property
    def confidence(self) -> float:
        return max(self.confidences)

    @property
    def reply(self) -> str | None:
        """What to say to the intent, or to a refusal. None if nothing was written for it."""
        return self.replies.get(self.intent or OUT_OF_SCOPE)

    @property
    def also(self) -> list[Request]:
        """The further requests in the message that it would answer, in their order."""
        return [one for one in self.parts.further if is_answered(one.trust, self.strictness)]

    @property
    def request(self) -> str:
        """The part of the message that the answer is for."""
        return self.text[slice(*self.parts.main)]

    def intent_at(self, strictness: float) -> str | None:
        return self.best if is_answered(self.trust, strictness) else None

    def at(self, strictness: float) -> "Prediction":
        return self if strictness == self.strictness else replace(self, strictness=strictness)

    def briefly(self) -> "Prediction":
        """With the best intent alone in its ranking, to keep a large batch small."""
        return replace(self, intents=[self.best], confidences=[self.confidence])

    def __repr__(self) -> str:
        return (
            f"Prediction({self.text!r}, intent={self.intent!r}, confidence={self.confidence:.2f})"
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "trust": self.trust,
            "reply": self.reply,
            "ranking": [{"intent": name, "confidence": share} for name, share in self.ranking],
            "also": [{"intent": i, "confidence": c, "text": t} for i, c, t, *_ in self.also],
            "entities": [one._asdict() for one in self.entities],
        } | ({"note": CUT_NOTE} if self.truncated else {})


def nearest_examples(
    examples: Sequence[Example], vectors: Vectors, target: Vectors, count: int = 5
) -> list[Neighbour]:
    similarity = vectors @ target
    return [
        Neighbour(examples[row].text, examples[row].intent, float(similarity[row]))
        for row in np.argsort(-similarity, kind="stable")[:count].tolist()
    ]
