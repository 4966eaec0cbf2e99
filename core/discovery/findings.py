"""Hold what a model finds in a log. This imports no torch, so that pages can use it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..examples.example import OUT_OF_SCOPE
from ..model.prediction import Ranked


class Message(NamedTuple):
    text: str
    frequency: int
    ranking: list[Ranked]  # the likeliest few intents

    @property
    def intent(self) -> str:
        return self.ranking[0].intent

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"ranking": [ranked._asdict() for ranked in self.ranking]}


class LogAnswer(NamedTuple):
    text: str
    frequency: int
    intent: str | None  # None if the message is refused
    confidence: float


class MissingIntent(NamedTuple):
    name: str
    size: int  # in messages, counting repeats
    typical: list[str]  # the most typical first
    members: list[str]


@dataclass(frozen=True)
class Findings:
    messages: int  # counting repeats, as the shares do
    distinct: int
    coverage: dict[str, float]  # the share that each intent would answer, largest first
    refused: float
    queue: list[Message]
    missing: list[MissingIntent]
    answers: list[LogAnswer] = field(default_factory=list, repr=False)  # the most frequent first

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "answers"} | {
            "queue": [message.to_dict() for message in self.queue],
            "missing": [group._asdict() for group in self.missing],
        }


def answer_table(findings: Findings) -> tuple[list[str], list[list[str]]]:
    """Return the header and rows of the whole log with its answers, for `write_csv`."""
    return ["text", "count", "intent", "confidence"], [
        [text, str(frequency), intent or OUT_OF_SCOPE, f"{confidence:.3f}" if intent else ""]
        for text, frequency, intent, confidence in findings.answers
    ]
