"""Texts that need no judgement: an example typed again, and texts without a single letter."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from ..examples.example import OUT_OF_SCOPE, Example
from ..text.sameness import plain, wording


class ExactMatches:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._intents: dict[tuple[str, str], set[str]] = defaultdict(set)
        for text, intent in examples:
            for key in _keys(text):
                self._intents[key].add(intent)

    def intents_for(self, text: str) -> set[str] | None:
        """The only intents that the text can have, or None if the model must judge."""
        keys = _keys(text)
        found = next((self._intents[key] for key in keys if key in self._intents), None)
        if found is None:
            return set() if keys[-1][0] == "kind" else None
        return found - {OUT_OF_SCOPE}


def _keys(text: str) -> list[tuple[str, str]]:
    """The keys that a text is looked up by, the most exact first."""
    keys = [("typed", text.strip()), ("plain", plain(text)), ("wording", wording(text))]
    if not any(map(str.isalpha, text)):  # a number, else a symbol, else punctuation, else nothing
        categories = {unicodedata.category(char)[0] for char in text}
        keys.append(("kind", next((kind for kind in "NSP" if kind in categories), "")))
    return keys
