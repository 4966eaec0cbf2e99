"""A project's texts as one tab saw them, and edits planned against that view."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..examples.example import Example

TRAINING, TEST = "training", "test"


class Entry(NamedTuple):
    text: str
    intent: str
    part: str = TRAINING


class Change(NamedTuple):
    seen: Entry
    wanted: Entry | None  # None deletes


@dataclass(frozen=True)
class Edit:
    label: str  # names the step on the Undo button
    changes: Mapping[int, Change] = field(default_factory=dict)
    added: Iterable[Entry] = ()


@dataclass(frozen=True)
class Entries:
    by_id: dict[int, Entry]

    @cached_property
    def examples(self) -> list[Example]:
        return self.of_part(TRAINING)

    @cached_property
    def test_set(self) -> list[Example]:
        return self.of_part(TEST)

    def ids_of(self, intent: str) -> list[int]:
        return [key for key, entry in self.by_id.items() if entry.intent == intent]

    def adding(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        """Leaves out what is already there."""
        present = set(self.by_id.values())
        entries = dict.fromkeys(Entry(*example, part) for example in examples)
        return Edit(label, added=[entry for entry in entries if entry not in present])

    def replacing(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        removed = {key: Change(e, None) for key, e in self.by_id.items() if e.part == part}
        return Edit(label, removed, [Entry(*example, part) for example in dict.fromkeys(examples)])

    def moving(self, label: str, ids: Iterable[int], intent: str) -> Edit:
        """Renames an intent when given all of its ids, and merges when the name is taken."""
        seen = self.by_id
        return Edit(
            label, {i: Change(seen[i], seen[i]._replace(intent=intent.strip())) for i in ids}
        )

    def rewording(self, label: str, ids: Iterable[int], old: str, new: str) -> Edit:
        changes = {
            key: Change(entry, entry._replace(text=entry.text.replace(old, new).strip()))
            for key in ids
            if old and old in (entry := self.by_id[key]).text
        }
        return Edit(label, changes)

    def revising(self, label: str, revisions: Mapping[Example, Example | None]) -> Edit:
        """Change or, for None, delete the examples that read exactly so."""
        changes = {}
        for key, entry in self.by_id.items():
            if (
                entry.part == TRAINING
                and (example := Example(entry.text, entry.intent)) in revisions
            ):
                revised = revisions[example]
                changes[key] = Change(entry, Entry(*revised) if revised else None)
        return Edit(label, changes)

    def correcting(self, label: str, example: Example, part: str) -> Edit:
        """Add an example or, if its text is there already, move that to the right intent."""
        same = [
            k
            for k, e in self.by_id.items()
            if e.part == part and e.text.lower() == example.text.lower()
        ]
        return (
            self.moving(label, same, example.intent)
            if same
            else self.adding(label, [example], part)
        )

    def deleting(self, label: str, ids: Iterable[int]) -> Edit:
        return Edit(label, {key: Change(self.by_id[key], None) for key in ids})

    def of_part(self, part: str) -> list[Example]:
        return [Example(e.text, e.intent) for e in self.by_id.values() if e.part == part]
