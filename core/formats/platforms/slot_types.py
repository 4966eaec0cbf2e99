"""For formats where a span names a slot, and the values and patterns belong to the slot's type."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...examples.entities import EntityPattern, ListedValue
from ...examples.limits import MAX_VALUES, check_amount
from ..reading import Reading, tidy
from .parts import list_of, text_of


class SlotTypes:
    """Declare every slot first. A type that no slot uses keeps its own name."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._slots: dict[str, dict[str, None]] = defaultdict(dict)
        self._size = 0

    def declare(self, slot: Any, kind: Any) -> None:
        self._slots[text_of(kind)][text_of(slot)] = None

    def add_value(self, kind: str, value: Any, synonyms: Any) -> None:
        place = f"A value of “{kind[:80]}”"
        own, *others = (tidy(text_of(words), place) for words in [value, *list_of(synonyms)])
        others = [words for words in dict.fromkeys(others) if words and words != own]
        for name in self._names(kind, 1 + len(others)) if own else []:
            self._reading.values.append(ListedValue(name, own, tuple(others)))

    def add_pattern(self, kind: str, pattern: Any) -> None:
        own = tidy(text_of(pattern), f"A pattern of “{kind[:80]}”")
        for name in self._names(kind, 1) if own else []:
            self._reading.patterns.append(EntityPattern(name, own))

    def _names(self, kind: str, size: int) -> Iterable[str]:
        names = self._slots.get(kind) or {kind: None}
        self._size += size * len(names)
        check_amount(self._size, MAX_VALUES, "values")
        return filter(None, (tidy(name, "The name of an entity") for name in names))
