"""Define the options that readers take, and the results that readers and writers return."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from ..errors import TenshotError
from ..examples.entities import (
    BUILT_IN,
    Annotations,
    EntityPattern,
    ListedValue,
    Marked,
    Span,
    join_pieces,
    pieces_of,
    valid_spans,
)
from ..examples.example import OUT_OF_SCOPE, Example
from ..examples.limits import MAX_TEXT_LENGTH, check_counts, check_length, check_size
from ..examples.log import Log, tally

Replies = Mapping[str, str]  # by intent
NO_REPLIES: Replies = MappingProxyType({})
LAYOUTS = {
    "row-per-example": "each row has a text and its intent",
    "column-per-intent": "each column has an intent at the top and its texts below",
    "row-per-intent": "each row has an intent first and its texts after it",
    "row-per-intent-with-reply": "each row has an intent first, then its reply and its texts",
}
CELL_LINES = {"split": "several examples", "keep": "one example"}
HEADERS = {"yes": "it names the columns", "no": "it is an example"}
ALL_SHEETS = "*"
SHOWN = 5
_OUT_OF_SCOPE_SPELLINGS = re.compile(r"out[ _-]?of[ _-]?scope", re.IGNORECASE)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    """Holds the answers for a file that is ambiguous. A column is a header or a number from 1."""

    encoding: str | None = None
    sheet: str | None = None  # a name, or ALL_SHEETS
    layout: str | None = None  # a key of LAYOUTS
    header: str | None = None  # a key of HEADERS
    text_column: str | None = None
    intent_column: str | None = None
    cell_lines: str | None = None  # a key of CELL_LINES
    test_set: bool = False  # it may have two requests in a row, or one row for an intent

    @property
    def chosen_columns(self) -> set[str]:
        return {name.casefold() for name in (self.text_column, self.intent_column) if name}


class AmbiguousFileError(TenshotError):
    """The file can be read in several ways. A page asks; a command names the flag."""

    def __init__(self, cause: str, option: str, choices: dict[str, str]) -> None:
        listed = ", ".join(f"“{choice}”" for choice in list(choices)[:8])
        super().__init__(f"{cause}; pass --{option.replace('_', '-')} with one of {listed}.")
        self.cause = cause
        self.option = option  # a field of ReadOptions
        self.choices = choices  # value -> a glimpse of what it means

    def describe(self, choice: str) -> str:
        return f"{choice}: {self.choices[choice]}"


class ReadingWarning(UserWarning):
    """A part of a file was left out, or may have been misread."""


class Skipped(NamedTuple):
    place: str
    content: str
    reason: str


class Original(NamedTuple):
    format: str
    name: str
    data: bytes  # a folder is zipped


@dataclass
class Reading:
    format: str
    encoding: str | None = None
    rows: list[Example] = field(default_factory=list)  # the intent is "" where there is none
    languages: list[str] = field(default_factory=list)  # one per row, "" where the file is silent
    descriptions: list[Example] = field(default_factory=list)  # empty text only names the intent
    replies: dict[str, str] = field(default_factory=dict)  # a refusal's is under out_of_scope
    spans: dict[str, tuple[Span, ...]] = field(default_factory=dict)  # by text
    values: list[ListedValue] = field(default_factory=list)
    patterns: list[EntityPattern] = field(default_factory=list)
    built_in: set[str] = field(default_factory=set)  # the kinds that the file's bot finds by itself
    original: "Original | None" = None  # a platform's own file, to write changes back into
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # choices made for the user, as sentences
    warnings: list[str] = field(default_factory=list)  # what may have been misread
    _characters: int = 0

    @property
    def examples(self) -> list[Example]:
        return [row for row in self.rows if row.intent]

    @property
    def annotations(self) -> Annotations:
        return Annotations(
            tuple(Marked(*marked) for marked in self.spans.items()),
            tuple(dict.fromkeys(self.values)),
            tuple(dict.fromkeys(self.patterns)),
            tuple(kind for kind in BUILT_IN if kind in self.built_in),
        )

    @property
    def log(self) -> Log:
        return tally(row.text for row in self.rows)

    @property
    def first_warnings(self) -> list[str]:
        shown = list(map(_printable, self.warnings[:SHOWN]))
        more = len(self.warnings) - SHOWN
        return [*shown, f"There are {more:,} more like these."] if more > 0 else shown

    def add(self, place: str, text: str, intent: str, language: str = "") -> None:
        """Keep a row; note why if it is not a usable example. Every reader ends here."""
        text, intent = tidy(text, place), tidy_intent(intent, place)
        if text:
            self.rows.append(Example(text, intent))
            self.languages.append(language)
            self._characters += len(text)  # filled slots can outgrow the file
            check_counts(len(self.rows))
            check_size(self._characters)
        if bool(text) != bool(intent):
            self.skip(place, text or intent, "It has no intent." if text else "It has no text.")

    def add_marked(self, place: str, marked: Marked, intent: str, language: str = "") -> None:
        self.add(place, marked.text, intent, language)
        self.mark(place, marked)

    def mark(self, place: str, marked: Marked) -> str:
        """Record a text's spans, unless it has some already, and return the text as it is kept."""
        if (text := tidy(marked.text, place)) and marked.spans:
            whole, spans = join_pieces(
                (_with_plain_breaks(words), tidy(entity, place), tidy(value, place))
                for words, entity, value in pieces_of(*marked)
            )
            cut = len(whole) - len(whole.lstrip())
            moved = (span._replace(start=span.start - cut, end=span.end - cut) for span in spans)
            if kept := valid_spans(text, moved):
                self.spans.setdefault(text, kept)
        return text

    def describe(self, place: str, description: str, intent: str) -> None:
        if (intent := tidy_intent(intent, place)) != OUT_OF_SCOPE:
            self.descriptions.append(Example(tidy(description, place), intent))
            check_counts(len(self.rows), len(self.descriptions))

    def reply(self, place: str, text: str, intent: str) -> None:
        """Keep an intent's first reply. One that is too long does not cost the file its examples."""
        intent = tidy_intent(intent, place)
        if len(text) > MAX_TEXT_LENGTH:
            self.skip(place, text, f"The reply has more than {MAX_TEXT_LENGTH:,} characters.")
        elif intent and (text := tidy(text, place)):
            self.replies.setdefault(intent, text)

    def skip(self, place: str, content: str, reason: str) -> None:
        self.skipped.append(Skipped(_printable(place), _printable(content[:500]), reason))
        check_counts(len(self.skipped))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(_printable(sentence))


def tidy(text: str, place: str) -> str:
    """Return a cell as it is stored: trimmed, with plain line breaks, and within the length limit."""
    text = text.rstrip("\0").strip()  # fixed-width exports pad with NUL
    check_length(text, place)
    return _with_plain_breaks(text)


def tidy_intent(name: str, place: str) -> str:
    name = tidy(name, place)
    return OUT_OF_SCOPE if _OUT_OF_SCOPE_SPELLINGS.fullmatch(name) else name


def _with_plain_breaks(text: str) -> str:
    return _printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _printable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


class Written(NamedTuple):
    data: bytes
    changes: list[str]  # a sentence for each thing that had to change to suit the format
