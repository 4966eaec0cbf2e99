"""Describe what a format can hold, and make names and texts that it takes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...examples.entities import Span
from ...examples.example import OUT_OF_SCOPE, Example
from ...examples.limits import MAX_EXAMPLES, MAX_INTENTS, MAX_TEXT_LENGTH
from .parts import name_as_read

# YAML forbids these or ends a line at them, and no platform has a use for them.
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+")


@dataclass(frozen=True)
class Rules:
    """The limits of one format. The defaults allow whatever a project can hold, but roles."""

    platform: str

    clean_name: Callable[[str], str] = str  # of an intent
    name_length: int = MAX_TEXT_LENGTH
    names_ignore_case: bool = True
    fallback: str | None = None  # the platform's name for out_of_scope
    reserved_names: tuple[str, ...] = ()
    has_replies: bool = True

    clean_text: Callable[[str], str] = str
    clean_text_note: str = ""  # tells the user what `clean_text` does, and why
    text_length: int = MAX_TEXT_LENGTH
    repeat_key: Callable[[Example], object] | None = None  # equal for examples that count as one
    intents: int = MAX_INTENTS
    examples: int = MAX_EXAMPLES
    examples_per_intent: int = MAX_EXAMPLES

    clean_entity_name: Callable[[str], str] = str
    entity_name_length: int = MAX_TEXT_LENGTH
    has_spans: bool = True
    has_roles: bool = False
    spans_hold_values: bool = False
    can_mark: Callable[[str, Span], bool] = lambda text, span: True
    has_lists: bool = True  # and patterns and built-in kinds
    lists_ignore_case: bool = False
    can_list: Callable[[str], bool] = lambda form: True  # of a value or a synonym
    can_list_note: str = ""  # tells the user why `can_list` refuses one


def replace_controls(text: str) -> str:
    return CONTROLS.sub(" ", text).strip()


def one_line(text: str) -> str:
    return " ".join(CONTROLS.sub(" ", text).split())


def truncate(text: str, length: int) -> str:
    """Cut the text to `length` in UTF-16, where an emoji counts as two characters."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").rstrip()


class FreeNames:
    """Hands out names of a limited length, and numbers those that are taken already."""

    def __init__(self, length: int, taken: Iterable[str] = (), *, ignore_case: bool = True) -> None:
        self.length = length
        self._fold: Callable[[str], str] = str.casefold if ignore_case else str
        self._taken = set(map(self._fold, taken))

    def take(self, wanted: str) -> str:
        name, number = truncate(wanted, self.length), 1
        while self._fold(name) in self._taken or name_as_read(name) == OUT_OF_SCOPE:
            number += 1
            name = f"{truncate(wanted, self.length - len(str(number)) - 1)}_{number}"
        self._taken.add(self._fold(name))
        return name

    def release(self, name: str) -> None:
        self._taken.discard(self._fold(name))
