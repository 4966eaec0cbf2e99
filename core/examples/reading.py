"""What a reader takes and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import TenshotError
from .example import Example


@dataclass(frozen=True)
class ReadOptions:
    """Answers for files that are ambiguous. A column is a header or a number from 1."""

    encoding: str | None = None
    text_column: str | None = None
    intent_column: str | None = None


class AmbiguousFileError(TenshotError):
    """The file can be read in several ways. A page asks; a command names the flag."""

    def __init__(self, cause: str, option: str, choices: dict[str, str]) -> None:
        listed = ", ".join(f"“{choice}”" for choice in list(choices)[:8])
        super().__init__(f"{cause}; pass --{option.replace('_', '-')} with one of {listed}.")
        self.cause = cause
        self.option = option  # a field of ReadOptions
        self.choices = choices  # value -> a glimpse of what it holds

    def describe(self, choice: str) -> str:
        return f"{choice}: {self.choices[choice]}"


class Skipped(NamedTuple):
    place: str
    content: str
    reason: str


@dataclass
class Reading:
    format: str
    encoding: str | None = None
    rows: list[Example] = field(default_factory=list)  # the intent is "" where there is none
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def examples(self) -> list[Example]:
        return [row for row in self.rows if row.intent]

    def add(self, place: str, text: str, intent: str) -> None:
        """Keep a row; note why if it is not a usable example."""
        text, intent = text.strip(), intent.strip()
        if text:
            self.rows.append(Example(text, intent))
        if bool(text) != bool(intent):
            reason = "It has no intent." if text else "It has no text."
            self.skipped.append(Skipped(place, text or intent, reason))
