"""Recognise texts that need no model: an example typed again, a bare number or code, or punctuation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ..examples.example import OUT_OF_SCOPE, Example
from ..text.sameness import folded, normalise, without_accents, wording

# Letters and digits run together, as in a postcode. A number with its unit, such as 5pm, is not one.
_CODE = re.compile(r"(?i)(?!\d+[a-z]+$)(?:[a-z]*\d[a-z\d]*(?:[ -]|$)){1,3}")
MIN_CODE_DIGITS = 3  # a shorter number, alone in its intent, is a choice from a menu


class ExactMatches:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._intents: dict[tuple[int, str], set[str]] = defaultdict(set)
        numbers: dict[str, set[str]] = defaultdict(set)
        self._punctuation: set[str] = set()
        for text, intent in examples:
            for key in _keys(text):
                self._intents[key].add(intent)
            if not _has_letters(text):
                digits = _digits(text)
                (numbers[intent] if digits else self._punctuation).add(digits or intent)
        self._has_codes = any(_is_code(text) for text, _ in examples)
        # How many digits a number may have to be like an intent's own.
        self._lengths = {
            intent: range(min(map(len, codes)), max(map(len, codes)) + 1)
            for intent, codes in numbers.items()
            if len(codes) > 1 or len(min(codes)) >= MIN_CODE_DIGITS
        }
        self.intents_for = lru_cache(maxsize=4096)(self._intents_for)  # asked twice of most texts

    def intents_of_example(self, text: str) -> set[str] | None:
        """Return the intents of the examples that the text repeats, or None if there are none."""
        return next((self._intents[key] for key in _keys(text) if key in self._intents), None)

    def _intents_for(self, text: str) -> set[str] | None:
        """Return the only intents that the text can have, or None if the model must judge."""
        found = self.intents_of_example(text)
        if found is None and not _has_letters(text):
            if digits := _digits(text):
                found = {intent for intent, sizes in self._lengths.items() if len(digits) in sizes}
            else:
                found = self._punctuation if text.strip() else set()
        elif found is None and not self._has_codes and _is_code(text):
            found = set()
        return found and found - {OUT_OF_SCOPE}


def _keys(text: str) -> list[tuple[int, str]]:
    """Return the keys that a text is looked up by, the most exact first."""
    words = wording(text)
    return list(enumerate([text.strip(), folded(text), words, without_accents(words)]))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text)) or any(map(str.isalpha, normalise(text)))


def _is_code(text: str) -> bool:
    return len(text) < 30 and _has_letters(text) and bool(_CODE.fullmatch(folded(text)))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
