"""A project's texts as one tab saw them, and edits planned against that view."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..examples.example import Example, count_by_intent
from ..text.sameness import wording

TRAINING, TEST, DESCRIPTION, MODEL_LABELLED = "training", "test", "description", "model-labelled"
PARTS = TRAINING, TEST, DESCRIPTION, MODEL_LABELLED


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
        """All that a model learns from."""
        return [*self.own_examples, *self.model_labelled]

    @cached_property
    def own_examples(self) -> list[Example]:
        """Those that a person labelled, which alone may measure a model."""
        return self.of_part(TRAINING)

    @cached_property
    def model_labelled(self) -> list[Example]:
        return self.of_part(MODEL_LABELLED)

    @cached_property
    def test_set(self) -> list[Example]:
        return self.of_part(TEST)

    @cached_property
    def descriptions(self) -> list[Example]:
        """The intents' descriptions. An empty one only says that its intent exists."""
        return self.of_part(DESCRIPTION)

    @cached_property
    def intents(self) -> list[str]:
        """Every intent, with or without examples, out_of_scope included."""
        return list(count_by_intent([*self.examples, *self.descriptions]))

    def describing(self, edit: Edit, descriptions: Iterable[Example], *, only: bool) -> Edit:
        """Extend an edit to set these intents' descriptions and, if `only`, to remove all others."""
        wanted = dict.fromkeys(Entry(*one, DESCRIPTION) for one in descriptions)
        reworded = {entry.intent for entry in wanted if entry.text}
        own = {key: entry for key, entry in self.by_id.items() if entry.part == DESCRIPTION}
        removed = {
            key: Change(entry, None)
            for key, entry in own.items()
            if entry not in wanted and (only or entry.intent in reworded)
        }
        kept = {entry.intent for key, entry in own.items() if key not in removed}
        present = set(own.values())
        added = [e for e in wanted if e not in present and (e.text or e.intent not in kept)]
        return Edit(edit.label, {**edit.changes, **removed}, [*edit.added, *added])

    def ids_of(self, intent: str) -> list[int]:
        return [key for key, entry in self.by_id.items() if entry.intent == intent]

    def adding(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        """An edit that adds the examples which are not there yet."""
        present = set(self.by_id.values())
        entries = dict.fromkeys(Entry(*example, part) for example in examples)
        return Edit(label, added=[entry for entry in entries if entry not in present])

    def replacing(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        removed = {
            key: Change(e, None)
            for key, e in self.by_id.items()
            if e.part in _with_model_labels(part)
        }
        return Edit(label, removed, [Entry(*example, part) for example in dict.fromkeys(examples)])

    def moving(self, label: str, ids: Iterable[int], intent: str) -> Edit:
        """An edit that relabels rows. Given all of an intent's, it renames or merges the intent."""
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
        # An intent that is merged away takes the rest along, or it would live on through them.
        left = {e.intent for k, e in self.by_id.items() if e.part == TRAINING and k not in changes}
        moved = {seen.intent: wanted.intent for seen, wanted in changes.values() if wanted}
        for key, entry in self.by_id.items():
            if entry.part != TRAINING and entry.intent in moved and entry.intent not in left:
                changes[key] = Change(entry, entry._replace(intent=moved[entry.intent]))
        return Edit(label, changes)

    def correcting(self, label: str, example: Example, part: str) -> Edit:
        """Add an example or, if its text is there already, move that to the right intent."""
        same = {
            key: Change(entry, Entry(entry.text, example.intent, part))
            for key, entry in self.by_id.items()
            if entry.part in _with_model_labels(part)
            and wording(entry.text) == wording(example.text)
        }
        return Edit(label, same) if same else self.adding(label, [example], part)

    def without_model_labels(self) -> Edit:
        ids = [key for key, entry in self.by_id.items() if entry.part == MODEL_LABELLED]
        return self.deleting("removing the model’s labels", ids)

    def deleting(self, label: str, ids: Iterable[int]) -> Edit:
        return Edit(label, {key: Change(self.by_id[key], None) for key in ids})

    def of_part(self, part: str) -> list[Example]:
        return [Example(e.text, e.intent) for e in self.by_id.values() if e.part == part]


def _with_model_labels(part: str) -> tuple[str, ...]:
    return (TRAINING, MODEL_LABELLED) if part == TRAINING else (part,)
