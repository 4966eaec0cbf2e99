"""For formats where a span names a slot, and the values and patterns belong to the slot's type."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...examples.limits import MAX_VALUES, check_amount
from ..reading import Reading
from .entity_parts import add_pattern, add_value, built_in_kinds
from .parts import list_of, text_of


class SlotTypes:
    """Declare every slot first. A type that no slot uses keeps its own name."""

    def __init__(self, reading: Reading, system_prefix: str) -> None:
        self._reading, self._system_prefix = reading, system_prefix
        self._slots: dict[str, dict[str, None]] = defaultdict(dict)
        self._size = 0

    def declare(self, slot: Any, kind: str) -> None:
        self._slots[kind][text_of(slot)] = None
        if kind.startswith(self._system_prefix):
            self._reading.built_in.update(built_in_kinds(kind.removeprefix(self._system_prefix)))

    def add_value(self, kind: str, value: Any, synonyms: Any) -> None:
        for name in self._names(kind, 1 + len(list_of(synonyms))):
            add_value(self._reading, name, value, list_of(synonyms))

    def add_pattern(self, kind: str, pattern: Any) -> None:
        for name in self._names(kind, 1):
            add_pattern(self._reading, name, pattern)

    def _names(self, kind: str, size: int) -> Iterable[str]:
        names = self._slots.get(kind) or {kind: None}
        self._size += size * len(names)
        check_amount(self._size, MAX_VALUES, "values")
        return names
