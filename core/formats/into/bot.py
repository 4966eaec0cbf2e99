"""A platform's file, opened for editing. Each platform says how; `editing.py` decides what."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.limits import MAX_TEXT_LENGTH
from ..bundle import Bundle
from ..platforms.entity_fitting import EntityRules
from ..platforms.fitting import Rules
from ..reading import Reading

NAMED = 5


@dataclass(eq=False)
class BotItem:
    """One example as it stands in the file."""

    text: str
    intent: str
    language: str
    node: Any  # the platform's own handle on it
    is_example: bool = True  # False for what no import takes, such as a row of test data


class Bot(ABC):
    """Intents go by the names that the reader gives them, and an item is edited at most once."""

    rules: Rules
    entity_rules = EntityRules("")
    takes_spans, spans_hold_values = True, False

    def __init__(self, files: Bundle, reading: Reading) -> None:
        self.files, self.reading = dict(files), reading
        self.items: list[BotItem] = []
        self.entities = {span.entity for spans in reading.spans.values() for span in spans}
        self.entities |= {listed.entity for listed in reading.values}
        self._warnings: dict[str, list[str]] = defaultdict(list)

    @abstractmethod
    def intents(self) -> Collection[str]:
        """Those without examples too."""

    @abstractmethod
    def create(self, intent: str) -> None: ...

    @abstractmethod
    def rename(self, old: str, new: str) -> None: ...

    @abstractmethod
    def retire(self, intent: str, heir: str | None) -> bool:
        """Delete an emptied intent, and point its references to `heir`. False if it must stay."""

    @abstractmethod
    def add(self, marked: Marked, intent: str, language: str) -> None: ...

    @abstractmethod
    def change(self, item: BotItem, marked: Marked | None, intent: str) -> None:
        """Give it this intent, and this text and spans unless they are None."""

    @abstractmethod
    def remove(self, item: BotItem) -> None: ...

    @abstractmethod
    def edited_files(self) -> Bundle:
        """All the files. Those that need no change keep their bytes."""

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        """False if it cannot be done safely. `old` is the reply that was read, or ""."""
        return False

    def add_value(self, listed: ListedValue, language: str) -> bool:
        """Add a value, or synonyms to one that is there. False if the file has no place for it."""
        return False

    def warn(self, sentence: str, *cases: str) -> None:
        """A sentence with cases lacks its full stop, and gathers those of every call."""
        self._warnings[sentence] += cases

    @property
    def warnings(self) -> list[str]:
        return [f"{s}: {quoted(cases)}." if cases else s for s, cases in self._warnings.items()]


def as_read(text: str) -> str:
    """A text as an import tidies it."""
    probe = Reading("")
    probe.add("A text", text[:MAX_TEXT_LENGTH], "an intent")
    return probe.rows[0].text if probe.rows else ""


def name_as_read(name: str) -> str:
    probe = Reading("")
    probe.add("An intent", "a text", name)
    return probe.rows[0].intent


def quoted(names: Iterable[str]) -> str:
    """The first few, for a sentence."""
    distinct = [" ".join(name.split()).replace("”", '"') for name in dict.fromkeys(names)]
    shown = ", ".join(f"“{n}”" if len(n) <= 60 else f"“{n[:59]}…”" for n in distinct[:NAMED])
    return f"{shown} and {len(distinct) - NAMED:,} more" if distinct[NAMED:] else shown
