"""Match typed intent names to a project's own, so that no twin of one appears unnoticed."""

from collections.abc import Iterable
from difflib import get_close_matches

from ..examples.example import OUT_OF_SCOPE
from ..text.sameness import name_key

NAMED_IN_A_NOTE = 3


class IntentNames:
    """A project's intent names, to which typed ones are matched.

    `saved_together` are the names of one save: a new one's first spelling stands for the rest.

    With `for_test_set`, a label such as `a|b` is read as two names.
    """

    def __init__(
        self,
        names: Iterable[str],
        saved_together: Iterable[str] = (),
        *,
        for_test_set: bool = False,
    ) -> None:
        self._names = dict.fromkeys([*names, OUT_OF_SCOPE])
        self._by_key = {name_key(name): name for name in reversed(self._names)}
        self._for_test_set = for_test_set
        new = self._names_in(saved_together)
        self._spellings = {name_key(name): name for name in reversed(new)} | self._by_key

    def __contains__(self, typed: str) -> bool:
        return name_key(typed.strip()) in self._by_key

    def spelled(self, typed: str) -> str:
        """Return the name that differs from this one only in case or separators, or this one."""
        return "|".join(
            name if name in self._names else self._spellings.get(name_key(name), name)
            for name in self._names_in([typed])
        )

    def note(self, typed: Iterable[str]) -> str:
        """Return sentences on the names that were read as others, and on those that are new."""
        unknown = [name for name in self._names_in(typed) if name not in self._names]
        if len(self._names) == 1:  # a project's first intents are no news
            unknown = [name for name in unknown if self.spelled(name) != name]
        sentences = [self._sentence(name) for name in unknown[:NAMED_IN_A_NOTE]]
        if rest := unknown[NAMED_IN_A_NOTE:]:
            new = sum(self.spelled(name) == name for name in rest)
            sentences.append(f"Of the other names, {new:,} are new.")
        return " ".join(sentences)

    def _names_in(self, labels: Iterable[str]) -> list[str]:
        names: list[str] = []
        for label in dict.fromkeys(labels):
            is_several = self._for_test_set and label not in self and label.strip("| ")
            names += map(str.strip, label.split("|") if is_several else [label])
        return list(dict.fromkeys(filter(None, names)))

    def _sentence(self, name: str) -> str:
        if self.spelled(name) != name:
            return f"“{name}” counts as “{self.spelled(name)}”."
        key = name_key(name)
        similar = [other for other in self._by_key if key in other or other in key]
        similar += get_close_matches(key, self._by_key, 1, 0.8)
        other = f", not the same as “{self._by_key[similar[0]]}”" if similar else ""
        return f"“{name}” is a new intent{other}."
