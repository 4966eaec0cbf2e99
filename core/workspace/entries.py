"""A project's texts as one tab saw them, and edits planned against that view."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import regex

from ..evaluation.renaming import Rename, Renames, new_names
from ..examples.entities import BUILT_IN, Annotations, EntityPattern, ListedValue, Marked, Span
from ..examples.example import OUT_OF_SCOPE, Example, count_by_intent, intents_of
from ..examples.log import wordings_of
from ..examples.span_edits import reworded, spliced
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
REMOVING_MODEL_LABELS = "removing the model’s labels"
_STAYING = {TEST: "test messages", REPLY: "reply"}


class Entry(NamedTuple):
    text: str
    intent: str
    part: str = TRAINING
    model_written: bool = False  # drafted by a language model; an edit keeps the mark
    spans: tuple[Span, ...] = ()
    is_picked: bool = False  # a test message that an earlier release chose for its outcome

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Entry":
        """A stored row. Those of earlier versions lack the last fields."""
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
        """What makes two rows the same, whoever wrote them."""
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
        """The same edit, with the texts that it adds marked as a language model's."""
        return replace(self, added=[e._replace(model_written=bool(e.text)) for e in self.added])


@dataclass(frozen=True)
class Entries:
    by_id: dict[int, Entry]
    renames: Renames = ()
    keeps_twins: bool = False  # whether an edit may add names that differ only in their spelling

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
    def fair_test_set(self) -> list[Example]:
        """The test messages that may make a score."""
        rows = self.by_id.values()
        return [Example(e.text, e.intent) for e in rows if e.part == TEST and not e.is_picked]

    @cached_property
    def labels(self) -> list[Label]:
        """The labelled real messages, without any test message, which is never learned from."""
        rows = [entry for entry in self.by_id.values() if entry.part in LABEL_PARTS]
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
        """All that a model learns its entities from."""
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
        """The part's texts that have spans, each once."""
        parts = _with_model_labels(part)
        by_text = {e.text: e.marked for e in self.by_id.values() if e.spans and e.part in parts}
        return tuple(by_text.values())

    def count_model_written(self, rows: Iterable[Example], part: str = TEST) -> int:
        """How many of these rows of the part a language model wrote."""
        marked = self._model_written(part)
        return sum(row.text in marked for row in rows)

    @cached_property
    def descriptions(self) -> list[Example]:
        """The intents' descriptions. An empty one only says that its intent exists."""
        return self.of_part(DESCRIPTION)

    @cached_property
    def replies(self) -> dict[str, str]:
        """By intent. The one for a refusal is under out_of_scope."""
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
        return new_names(intents_of(learned), run.renames, self.renames)

    @cached_property
    def intents(self) -> list[str]:
        """Every intent, with or without examples, out_of_scope included."""
        return list(
            count_by_intent([*self.examples, *self.descriptions, *as_examples(self.labels)])
        )

    @cached_property
    def names(self) -> IntentNames:
        return self.names_without(())

    def names_without(
        self, ids: Iterable[int], part: str = TRAINING, saved_together: Iterable[str] = ()
    ) -> IntentNames:
        """The names that other rows have. One that only these rows have is free to be respelled."""
        left_out = set(ids)
        return IntentNames(
            (e.intent for key, e in self.by_id.items() if e.intent and key not in left_out),
            () if self.keeps_twins else saved_together,
            for_test_set=part == TEST,
        )

    def replying(self, edit: Edit, replies: Mapping[str, str], *, only: bool = False) -> Edit:
        """Like `describing`, for replies."""
        given = [Example(text, intent) for intent, text in replies.items() if text]
        last = {row.intent: row.text for row in self._rows(given, REPLY, edit.added)[0]}
        return self._setting(REPLY, edit, map(Example, last.values(), last), only)

    def describing(self, edit: Edit, descriptions: Iterable[Example], *, only: bool) -> Edit:
        """Extend an edit to set these intents' descriptions and, if `only`, to remove all others."""
        return self._setting(DESCRIPTION, edit, descriptions, only)

    def _setting(self, part: str, edit: Edit, rows: Iterable[Example], only: bool) -> Edit:
        wanted, note = self._rows(rows, part, edit.added)
        rewritten = {entry.intent for entry in wanted if entry.text}
        own = {key: entry for key, entry in self.by_id.items() if entry.part == part}
        removed = {
            key: Change(entry, None)
            for key, entry in own.items()
            if entry.unmarked not in wanted and (only or entry.intent in rewritten)
        }
        kept = {entry.intent for key, entry in own.items() if key not in removed}
        present = {entry.unmarked for entry in own.values()}
        added = [e for e in wanted if e not in present and (e.text or e.intent not in kept)]
        return replace(
            edit,
            changes={**edit.changes, **removed},
            added=[*edit.added, *added],
            seen_ids=self.by_id,
            note=edit.note or note,
        )

    def ids_of(self, intent: str) -> list[int]:
        """An intent's rows. The reply to a refusal is no part of the out_of_scope examples."""
        return [
            key
            for key, entry in self.by_id.items()
            if entry.intent == intent and (entry.part, intent) != (REPLY, OUT_OF_SCOPE)
        ]

    def adding(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        """An edit that adds the examples which are not there yet."""
        present = {entry.unmarked for entry in self.by_id.values()}
        rows, note = self._rows(examples, part)
        added = [entry for entry in rows if entry not in present]
        return Edit(label, added=added, seen_ids=self.by_id, note=note)

    def replacing(self, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
        removed = {
            key: Change(e, None)
            for key, e in self.by_id.items()
            if e.part in _with_model_labels(part)
        }
        rows, note = self._rows(examples, part)
        # A file that was exported and comes back may have lost both.
        drafted, spans = self._model_written(part), dict(self.marked(part))
        added = [
            row._replace(model_written=row.text in drafted, spans=spans.get(row.text, ()))
            for row in rows
        ]
        return Edit(label, removed, added, self.by_id, note=note)

    def moving(self, label: str, ids: Collection[int], intent: str) -> Edit:
        """Return an edit that relabels these rows and no others. It is never a rename."""
        seen = self.by_id
        part = TEST if all(seen[key].part == TEST for key in ids) else TRAINING
        names = self.names_without(ids, part)
        name = names.spelled(intent)
        changes = {key: Change(seen[key], seen[key]._replace(intent=name)) for key in ids}
        notes = names.note([intent]), self._left_behind(changes)
        return Edit(label, changes, note=" ".join(filter(None, notes)))

    def renaming(self, label: str, old: str, typed: str) -> Edit:
        """Return an edit that renames an intent, or merges it into the one that has the name."""
        ids = self.ids_of(old)
        names = self.names_without(ids)
        new = names.spelled(typed)
        if new == old or not ids:
            return Edit(label)
        has_reply = new in (*self.replies, OUT_OF_SCOPE)  # the target keeps its own
        intents, changes = {*self.intents, OUT_OF_SCOPE}, {}
        for key in ids:
            entry = self.by_id[key]
            is_spare = entry.part == REPLY and has_reply
            changes[key] = Change(entry, None if is_spare else entry._replace(intent=new))
        for key, entry in self.by_id.items():
            if entry.part == TEST and key not in changes and entry.intent not in intents:
                changes[key] = Change(
                    entry, entry._replace(intent=_renamed(entry.intent, old, new))
                )
        rename = Rename(old, new, is_merge=new in intents)
        # A refusal stays a refusal, whatever becomes of the out_of_scope examples.
        renames = () if old == OUT_OF_SCOPE else (rename,)
        return Edit(label, changes, note=names.note([typed]), renames=renames)

    def rewording(self, label: str, ids: Iterable[int], old: str, new: str) -> Edit:
        """Replace `old` in any case, as the search finds it."""
        pattern = regex.compile(regex.escape(old), regex.IGNORECASE | regex.FULLCASE)
        changes = {}
        for key in ids if old else ():
            entry = self.by_id[key]
            places = [(found.start(), found.end(), new) for found in pattern.finditer(entry.text)]
            marked = spliced(entry.marked, places)
            if marked.text != entry.text:
                changes[key] = Change(entry, entry.with_text(marked))
        return Edit(label, changes)

    def revising(self, label: str, revisions: Mapping[Example, Example | None]) -> Edit:
        """Change or, for None, delete the examples and labels that read exactly so."""
        changes = {}
        for key, entry in self.by_id.items():
            example = Example(entry.text, entry.intent)
            if entry.part in (TRAINING, *LABEL_PARTS) and example in revisions:
                changes[key] = Change(entry, None)
                if revised := revisions[example]:
                    wanted = entry.with_text(reworded(entry.marked, revised.text))
                    changes[key] = Change(entry, wanted._replace(intent=revised.intent))
        return Edit(label, changes, note=self._left_behind(changes))

    def without_model_labels(self) -> Edit:
        ids = [key for key, entry in self.by_id.items() if entry.part == MODEL_LABELLED]
        return self.deleting(REMOVING_MODEL_LABELS, ids)

    def deleting(self, label: str, ids: Iterable[int]) -> Edit:
        return Edit(label, {key: Change(self.by_id[key], None) for key in ids})

    def of_part(self, part: str) -> list[Example]:
        return [Example(e.text, e.intent) for e in self.by_id.values() if e.part == part]

    def _left_behind(self, changes: Mapping[int, Change]) -> str:
        """Return a note if an intent loses its last examples, but has test messages or a reply."""
        after = [changes[key].wanted if key in changes else e for key, e in self.by_id.items()]
        parts = {(entry.intent, entry.part) for entry in after if entry}
        for intent in count_by_intent(self.examples):
            kept = [name for part, name in _STAYING.items() if (intent, part) in parts]
            has_examples = any((intent, part) in parts for part in _with_model_labels(TRAINING))
            if kept and not has_examples and intent != OUT_OF_SCOPE:
                return (
                    f"“{intent}” has no examples now, and keeps its {' and '.join(kept)}. "
                    "To move everything, undo this and use Edit intents."
                )
        return ""

    def _model_written(self, part: str) -> set[str]:
        return {e.text for e in self.by_id.values() if e.part == part and e.model_written}

    def _rows(
        self, examples: Iterable[Example], part: str, added: Iterable[Entry] = ()
    ) -> tuple[dict[Entry, None], str]:
        """The distinct rows, with intents spelled as the project does, and a note on those."""
        examples = list(examples)
        typed = dict.fromkeys(intent for _, intent in examples)
        names = self.names_without((), part, [*(entry.intent for entry in added), *typed])
        spelled = {name: names.spelled(name) for name in typed}
        rows = dict.fromkeys(Entry(text, spelled[intent], part) for text, intent in examples)
        return rows, names.note(typed)


def _renamed(label: str, old: str, new: str) -> str:
    """Return a test label such as `a|b` after a rename."""
    parts = [part.strip() for part in label.split("|")]
    if old not in parts:
        return label
    names = dict.fromkeys(new if part == old else part for part in parts)
    return "|".join(name for name in names if name != OUT_OF_SCOPE) or OUT_OF_SCOPE


def _with_model_labels(part: str) -> tuple[str, ...]:
    return (TRAINING, MODEL_LABELLED) if part == TRAINING else (part,)
