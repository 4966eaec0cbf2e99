"""Match typed intent names to a project's own, so that no twin of one appears unnoticed."""

from collections.abc import Iterable
from difflib import get_close_matches

import regex

from ..examples.example import OUT_OF_SCOPE

NAMED_IN_A_NOTE = 3


class IntentNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys([*names, OUT_OF_SCOPE])
        self._by_key = {_key(name): name for name in reversed(self._names)}

    def __contains__(self, typed: str) -> bool:
        return self.spelled(typed) in self._names

    def spelled(self, typed: str) -> str:
        """The name that differs from this one only in case or separators, or else this one."""
        name = typed.strip()
        return name if name in self._names else self._by_key.get(_key(name), name)

    def note(self, typed: Iterable[str]) -> str:
        """Sentences on the names that were read as others, and on those that are new."""
        unknown = [n for n in dict.fromkeys(map(str.strip, typed)) if n and n not in self._names]
        if len(self._names) == 1:  # a project's first intents are no news
            unknown = [name for name in unknown if name in self]
        sentences = [self._sentence(name) for name in unknown[:NAMED_IN_A_NOTE]]
        if rest := unknown[NAMED_IN_A_NOTE:]:
            matched = sum(name in self for name in rest)
            sentences.append(f"Of the other names, {len(rest) - matched:,} are new.")
        return " ".join(sentences)

    def _sentence(self, name: str) -> str:
        if name in self:
            return f"“{name}” counts as “{self.spelled(name)}”."
        key = _key(name)
        similar = [other for other in self._by_key if key in other or other in key]
        similar += get_close_matches(key, self._by_key, 1, 0.8)
        other = f", not the same as “{self._by_key[similar[0]]}”" if similar else ""
        return f"“{name}” is a new intent{other}."


def _key(name: str) -> str:
    return regex.sub(r"[\s_-]+", "", name.casefold()) or name
