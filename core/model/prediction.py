"""Define what a classifier answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..examples.entities import Span, with_role
from ..examples.example import OUT_OF_SCOPE, Example
from ..recipe import DEFAULT_STRICTNESS
from ..vectors import Vectors

CUT_NOTE = "A part of the message was too long for the encoder, and was cut."
ANSWER, ASK, HAND_OVER = "answer", "ask", "hand_over"
# Why a message is refused.
OFF_TOPIC, NEGATED, NO_WORDS, UNSURE, NOT_ALLOWED = (
    "off_topic", "negated", "no_words", "unsure", "not_allowed"
)  # fmt: skip
MAX_CHOICES = 5
RIVAL_SHARE = 0.3  # of the best confidence, for another intent to be offered beside it


def trust_of(confidences: Vectors) -> Vectors:
    """Return the highest strictness at which each row is worth answering.

    A refusal fails if the message has an intent, and an answer fails if it is wrong. Answering is
    the cheaper while a wrong answer costs less than `trust / (1 - trust)` refusals.
    """
    in_scope = confidences.sum(axis=1)
    return np.asarray(in_scope / (in_scope + 1 - confidences.max(axis=1)))


def is_answered(trust: Any, strictness: float) -> Any:
    """Return whether a text gets an answer and not a refusal, for one trust or an array."""
    return trust > strictness


class Ranked(NamedTuple):
    intent: str
    confidence: float  # the chance that this intent is right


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
    role: str | None = None

    @property
    def span(self) -> Span:
        """The span that would mark it in an example."""
        return Span(with_role(self.entity, self.role), self.start, self.end, self.value)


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
    confidences: Sequence[float]  # of each of those; what they lack of 1 is “none of these”
    trust: float  # the highest strictness at which it is answered
    strictness: float = DEFAULT_STRICTNESS
    truncated: bool = False
    parts: Parts = WHOLE
    replies: Mapping[str, str] = field(default_factory=dict)  # all of the model's
    entities: Sequence[Entity] = ()  # in order, and not overlapping
    reason_if_refused: str = OFF_TOPIC

    @cached_property
    def ranking(self) -> list[Ranked]:
        """The intents, likeliest first. Sorted on request, as that is slow beside a student."""
        return sorted(map(Ranked, self.intents, self.confidences), key=lambda row: -row.confidence)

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
    def in_scope(self) -> float:
        """The chance that the text has any intent. A brief ranking cannot tell, but the trust can."""
        chance = self.trust * (1 - self.confidence) / max(1e-9, 1 - self.trust)
        return min(1.0, max(self.confidence, chance))

    @property
    def action(self) -> str:
        """What a bot should do: answer, ask which of the `choices` was meant, or hand over."""
        return HAND_OVER if self.intent is None else ASK if self.choices else ANSWER

    @property
    def choices(self) -> list[str]:
        """The intents between which the model is torn, likeliest first. Mostly there are none."""
        least = RIVAL_SHARE * self.confidence
        if sorted(self.confidences)[-2:][0] < least or not self.intent or self.also:
            return []
        rivals = [intent for intent, chance in self.ranking[:MAX_CHOICES] if chance >= least]
        return rivals if len(rivals) > 1 else []

    @property
    def reason(self) -> str | None:
        """Why the message was refused, or None if it was not."""
        return None if self.intent else self.reason_if_refused

    @property
    def reply(self) -> str | None:
        """What to say to the intent, or to a refusal. None if nothing was written for it."""
        return self.replies.get(self.intent or OUT_OF_SCOPE)

    @property
    def also(self) -> list[Request]:
        """The further requests in the message that it would answer, in their order."""
        further = self.parts.further if self.intent else ()
        return [request for request in further if is_answered(request.trust, self.strictness)]

    @property
    def request(self) -> str:
        """The part of the message that the answer is for."""
        return self.text[slice(*self.parts.main)]

    def intent_at(self, strictness: float) -> str | None:
        return self.best if is_answered(self.trust, strictness) else None

    def at(self, strictness: float) -> "Prediction":
        return self if strictness == self.strictness else replace(self, strictness=strictness)

    def briefly(self) -> "Prediction":
        """Return the answer with only the top of its ranking, to keep a large batch small."""
        top = sorted(range(len(self.intents)), key=self.confidences.__getitem__, reverse=True)
        return replace(
            self,
            intents=[self.intents[column] for column in top[:MAX_CHOICES]],
            confidences=[self.confidences[column] for column in top[:MAX_CHOICES]],
        )

    def __repr__(self) -> str:
        return (
            f"Prediction({self.text!r}, intent={self.intent!r}, confidence={self.confidence:.2f})"
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "action": self.action,
            "choices": self.choices,
            "reason": self.reason,
            "trust": self.trust,
            "reply": self.reply,
            "ranking": [{"intent": name, "confidence": share} for name, share in self.ranking],
            "also": [{"intent": i, "confidence": c, "text": t} for i, c, t, *_ in self.also],
            "entities": [entity._asdict() for entity in self.entities],
        } | ({"note": CUT_NOTE} if self.truncated else {})


def nearest_examples(
    examples: Sequence[Example], vectors: Vectors, target: Vectors, count: int = 5
) -> list[Neighbour]:
    similarity = vectors @ target
    return [
        Neighbour(examples[row].text, examples[row].intent, float(similarity[row]))
        for row in np.argsort(-similarity, kind="stable")[:count].tolist()
    ]
