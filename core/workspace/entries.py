"""Hold a project's rows as one tab saw them, and view them as examples, labels and replies."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..evaluation.renaming import Renames, names_since
from ..examples.entities import BUILT_IN, Annotations, EntityPattern, ListedValue, Marked, Span
from ..examples.example import OUT_OF_SCOPE, Example, count_by_intent, intents_of
from ..examples.log import wordings_of
from ..model.traffic import SOURCES, Label, as_examples
from ..text.sameness import wording
from .intent_names import IntentNames

if TYPE_CHECKING:
    from .runs import Run

TRAINING, TEST, DESCRIPTION, MODEL_LABELLED = "training", "test", "description", "model-labelled"
REPLY = "reply"
# Such a row has no intent. Its one span names its entity, and the value that a synonym stands for.
DEFINITIONS = LISTED_VALUE, PATTERN, BUILT_IN_KIND = "listed-value", "pattern", "built-in"
# The source of the label in each part that holds labelled real messages. A skip has no intent.
LABEL_PARTS = {f"{source}-label": source for source in SOURCES}
# A flag records that someone found an answer wrong. Its intent, if any, is what they expected.
FLAGS = FLAG, CHECKED_FLAG = "flag", "checked-flag"
PARTS = TRAINING, TEST, DESCRIPTION, MODEL_LABELLED, REPLY, *DEFINITIONS, *LABEL_PARTS, *FLAGS


class Entry(NamedTuple):
    text: str
    intent: str
    part: str = TRAINING
    model_written: bool = False  # drafted by a language model; an edit keeps the mark
    spans: tuple[Span, ...] = ()
    is_picked: bool = False  # a test message that an earlier release chose for its outcome

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Entry":
        """Read a stored row. Those of earlier versions lack the last fields."""
        text, intent, part, model_written, stored, is_picked = cls(*row)
        listed = json.loads(stored) if stored and isinstance(stored, str) else stored
        spans = tuple(Span(str(name), int(a), int(b), str(value)) for name, a, b, value in listed)
        return cls(text, intent, part, bool(model_written), spans, bool(is_picked))

    def to_row(self) -> tuple[Any, ...]:
        return *self[:-2], json.dumps(self.spans) if self.spans else "", self.is_picked

    @property
    def marked(self) -> Marked:
        return Marked(self.text, self.spans)

    def with_text(self, marked: Marked) -> "Entry":
        return self._replace(text=marked.text, spans=marked.spans)

    @property
    def unmarked(self) -> "Entry":
        """Return what makes two rows the same, whoever wrote them."""
        return Entry(self.text, self.intent, self.part)


class Change(NamedTuple):
    seen: Entry
    wanted: Entry | None  # None deletes


@dataclass(frozen=True)
class Edit:
    label: str  # names the step on the Undo button
    changes: Mapping[int, Change] = field(default_factory=dict)
    added: Collection[Entry] = ()
    seen_ids: Collection[int] | None = None  # if given, no other row may hold an added text
    dismissed: Mapping[str, bool] = field(default_factory=dict)  # by message of the log
    note: str = ""  # on the intent names in it, for the user
    renames: Renames = ()  # of intents, to add to the project's record

    @property
    def is_empty(self) -> bool:
        changes_a_row = any(seen != wanted for seen, wanted in self.changes.values())
        return not (changes_a_row or self.added or self.dismissed or self.renames)

    def as_model_written(self) -> "Edit":
        """Return the same edit, with the texts that it adds marked as a language model's."""
        return replace(self, added=[e._replace(model_written=bool(e.text)) for e in self.added])


@dataclass(frozen=True)
class Entries:
    by_id: dict[int, Entry]
    renames: Renames = ()
    keeps_twins: bool = False  # whether an edit may add names that differ only in their spelling

    @cached_property
    def examples(self) -> list[Example]:
        """Return all the examples that a model learns from."""
        return [*self.human_examples, *self.model_labelled]

    @cached_property
    def human_examples(self) -> list[Example]:
        """Return the examples that a person labelled, which alone may measure a model."""
        return self.of_part(TRAINING)

    @cached_property
    def model_labelled(self) -> list[Example]:
        return self.of_part(MODEL_LABELLED)

    @cached_property
    def test_set(self) -> list[Example]:
        return self.of_part(TEST)

    @cached_property
    def fair_test_set(self) -> list[Example]:
        """Return the test messages that may make a score."""
        return [Example(*row[:2]) for row in self.rows(TEST).values() if not row.is_picked]

    @cached_property
    def labels(self) -> list[Label]:
        """Return the labelled real messages, but no test message, which is never learned from."""
        rows = self.rows(*LABEL_PARTS).values()
        tested = wordings_of(row.text for row in self.fair_test_set) if rows else ()
        labels = {wording(e.text): Label(e.text, e.intent, LABEL_PARTS[e.part]) for e in rows}
        return [label for key, label in labels.items() if key not in tested]

    def labels_for(self, run: "Run") -> tuple[Label, ...]:
        """Return the labels by the run's names, which may be from before a rename or merge."""
        old_names = {new: old for old, new in self.new_names(run).items()}
        return tuple(row._replace(intent=old_names.get(row[1], row[1])) for row in self.labels)

    def taught(self, run: "Run") -> "Run":
        """Return the run with today's labels. A pinned version keeps those that it had."""
        if run.release or not self.labels:
            return run
        return replace(run, labels=self.labels_for(run))

    @cached_property
    def annotations(self) -> Annotations:
        """Return all that a model learns its entities from."""
        rows = [entry for entry in self.by_id.values() if entry.spans]
        lists: dict[tuple[str, str], dict[str, None]] = {}
        for entry in rows:
            if entry.part == LISTED_VALUE:
                entity, _, _, value = entry.spans[0]
                synonyms = lists.setdefault((entity, value or entry.text), {})
                synonyms |= {entry.text: None} if value else {}
        patterns = (EntityPattern(e.spans[0].entity, e.text) for e in rows if e.part == PATTERN)
        kinds = {entry.text for entry in rows if entry.part == BUILT_IN_KIND}
        return Annotations(
            self.marked(TRAINING),
            tuple(ListedValue(*key, tuple(synonyms)) for key, synonyms in lists.items()),
            tuple(dict.fromkeys(patterns)),
            tuple(kind for kind in BUILT_IN if kind in kinds),
        )

    @cached_property
    def test_annotations(self) -> Annotations:
        return Annotations(self.marked(TEST))

    def marked(self, part: str) -> tuple[Marked, ...]:
        """Return the part's texts that have spans, each once."""
        rows = self.rows(*with_model_labels(part)).values()
        return tuple({row.text: row.marked for row in rows if row.spans}.values())

    def count_model_written(self, rows: Iterable[Example], part: str = TEST) -> int:
        """Return how many of these rows of the part a language model wrote."""
        marked = self.model_written(part)
        return sum(row.text in marked for row in rows)

    @cached_property
    def descriptions(self) -> list[Example]:
        """Return the intents' descriptions. An empty one only says that its intent exists."""
        return self.of_part(DESCRIPTION)

    @cached_property
    def replies(self) -> dict[str, str]:
        """Return the replies by intent. The one for a refusal is under out_of_scope."""
        return {intent: text for text, intent in self.of_part(REPLY)}

    def replies_for(self, run: "Run") -> dict[str, str]:
        """Return the replies by the run's own names, which may be from before a rename or merge."""
        names = self.new_names(run)
        now = {name: names.get(name, name) for name in [*intents_of(run.learned()), OUT_OF_SCOPE]}
        return {old: self.replies[new] for old, new in now.items() if new in self.replies}

    def new_names(self, run: "Run") -> dict[str, str]:
        """Return today's name for each of the run's intents that has been renamed or merged."""
        # Only a pinned version's labels can have earlier names.
        learned = (run if run.release else replace(run, labels=())).learned()
        return names_since(intents_of(learned), run.renames, self.renames)

    @cached_property
    def intents(self) -> list[str]:
        """Return every intent, with or without examples, out_of_scope included."""
        return list(count_by_intent(self.examples + self.descriptions + as_examples(self.labels)))

    @cached_property
    def names(self) -> IntentNames:
        return self.names_without(())

    def names_without(
        self, ids: Iterable[int], part: str = TRAINING, saved_together: Iterable[str] = ()
    ) -> IntentNames:
        """Return the names of the other rows, as one that only these have may be respelled."""
        left_out = set(ids)
        return IntentNames(
            (e.intent for key, e in self.by_id.items() if e.intent and key not in left_out),
            () if self.keeps_twins else saved_together,
            for_test_set=part == TEST,
        )

    def ids_of(self, intent: str) -> list[int]:
        """Return an intent's rows. The reply to a refusal is not among those of out_of_scope."""
        return [
            key
            for key, entry in self.by_id.items()
            if entry.intent == intent and (entry.part, intent) != (REPLY, OUT_OF_SCOPE)
        ]

    def rows(self, *parts: str) -> dict[int, Entry]:
        return {key: entry for key, entry in self.by_id.items() if entry.part in parts}

    def of_part(self, part: str) -> list[Example]:
        return [Example(e.text, e.intent) for e in self.by_id.values() if e.part == part]

    def model_written(self, part: str) -> set[str]:
        return {e.text for e in self.by_id.values() if e.part == part and e.model_written}


def with_model_labels(part: str) -> tuple[str, ...]:
    return (TRAINING, MODEL_LABELLED) if part == TRAINING else (part,)
