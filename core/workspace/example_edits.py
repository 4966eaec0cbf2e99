"""Plan edits of a project's examples, descriptions and replies, against the rows that a tab saw."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import regex

from ..evaluation.renaming import Rename
from ..examples.example import OUT_OF_SCOPE, Example, count_by_intent
from ..examples.span_edits import reworded, spliced
from .entries import (
    DESCRIPTION,
    LABEL_PARTS,
    MODEL_LABELLED,
    REPLY,
    TEST,
    TRAINING,
    Change,
    Edit,
    Entries,
    Entry,
    with_model_labels,
)

REMOVING_MODEL_LABELS = "removing the model’s labels"


def adding(entries: Entries, label: str, examples: Iterable[Example], part: str = TRAINING) -> Edit:
    """Return an edit that adds the examples which are not there yet."""
    present = {entry.unmarked for entry in entries.by_id.values()}
    rows, note = _spelled_rows(entries, examples, part)
    added = [entry for entry in rows if entry not in present]
    return Edit(label, added=added, seen_ids=entries.by_id, note=note)


def replacing(
    entries: Entries, label: str, examples: Iterable[Example], part: str = TRAINING
) -> Edit:
    rows, note = _spelled_rows(entries, examples, part)
    # A file that was exported and comes back may have lost both.
    drafted, spans = entries.model_written(part), dict(entries.marked(part))
    added = [
        row._replace(model_written=row.text in drafted, spans=spans.get(row.text, ()))
        for row in rows
    ]
    removal = deleting(entries, label, entries.rows(*with_model_labels(part)))
    return replace(removal, added=added, seen_ids=entries.by_id, note=note)


def deleting(entries: Entries, label: str, ids: Iterable[int]) -> Edit:
    return Edit(label, {key: Change(entries.by_id[key], None) for key in ids})


def without_model_labels(entries: Entries) -> Edit:
    return deleting(entries, REMOVING_MODEL_LABELS, entries.rows(MODEL_LABELLED))


def moving(entries: Entries, label: str, ids: Collection[int], intent: str) -> Edit:
    """Return an edit that relabels these rows and no others. It is never a rename."""
    seen = entries.by_id
    part = TEST if all(seen[key].part == TEST for key in ids) else TRAINING
    names = entries.names_without(ids, part)
    name = names.spelled(intent)
    changes = {key: Change(seen[key], seen[key]._replace(intent=name)) for key in ids}
    notes = names.note([intent]), _note_on_emptied_intent(entries, changes)
    return Edit(label, changes, note=" ".join(filter(None, notes)))


def renaming(entries: Entries, label: str, old: str, typed: str) -> Edit:
    """Return an edit that renames an intent, or merges it into the one that has the name."""
    ids = entries.ids_of(old)
    names = entries.names_without(ids)
    new = names.spelled(typed)
    if new == old or not ids:
        return Edit(label)
    has_reply = new in (*entries.replies, OUT_OF_SCOPE)  # the target keeps its own
    intents, changes = {*entries.intents, OUT_OF_SCOPE}, {}
    for key in ids:
        entry = entries.by_id[key]
        is_spare = entry.part == REPLY and has_reply
        changes[key] = Change(entry, None if is_spare else entry._replace(intent=new))
    for key, entry in entries.rows(TEST).items():
        if key not in changes and entry.intent not in intents:
            changes[key] = Change(entry, entry._replace(intent=_relabelled(entry.intent, old, new)))
    # A refusal stays a refusal, whatever becomes of the out_of_scope examples.
    renames = () if old == OUT_OF_SCOPE else (Rename(old, new, is_merge=new in intents),)
    return Edit(label, changes, note=names.note([typed]), renames=renames)


def rewording(entries: Entries, label: str, ids: Iterable[int], old: str, new: str) -> Edit:
    """Return an edit that replaces `old` in any case, as the search finds it."""
    pattern = regex.compile(regex.escape(old), regex.IGNORECASE | regex.FULLCASE)
    changes = {}
    for key in ids if old else ():
        entry = entries.by_id[key]
        places = [(found.start(), found.end(), new) for found in pattern.finditer(entry.text)]
        marked = spliced(entry.marked, places)
        if marked.text != entry.text:
            changes[key] = Change(entry, entry.with_text(marked))
    return Edit(label, changes)


def revising(entries: Entries, label: str, revisions: Mapping[Example, Example | None]) -> Edit:
    """Return an edit that changes or, for None, deletes these very examples and labels."""
    changes = {}
    for key, entry in entries.rows(TRAINING, *LABEL_PARTS).items():
        if (example := Example(entry.text, entry.intent)) in revisions:
            changes[key] = Change(entry, None)
            if revised := revisions[example]:
                wanted = entry.with_text(reworded(entry.marked, revised.text))
                changes[key] = Change(entry, wanted._replace(intent=revised.intent))
    return Edit(label, changes, note=_note_on_emptied_intent(entries, changes))


def replying(
    entries: Entries, edit: Edit, replies: Mapping[str, str], *, only: bool = False
) -> Edit:
    """Extend an edit to set these intents' replies and, if `only`, to remove all others."""
    given = [Example(text, intent) for intent, text in replies.items() if text]
    last = {row.intent: row.text for row in _spelled_rows(entries, given, REPLY, edit.added)[0]}
    return describing(entries, edit, map(Example, last.values(), last), only=only, part=REPLY)


def describing(
    entries: Entries, edit: Edit, rows: Iterable[Example], *, only: bool, part: str = DESCRIPTION
) -> Edit:
    """Extend an edit to set these intents' descriptions and, if `only`, to remove all others."""
    wanted, note = _spelled_rows(entries, rows, part, edit.added)
    rewritten, stored = {entry.intent for entry in wanted if entry.text}, entries.rows(part)
    removed = {
        key: Change(entry, None)
        for key, entry in stored.items()
        if entry.unmarked not in wanted and (only or entry.intent in rewritten)
    }
    kept = {entry.intent for key, entry in stored.items() if key not in removed}
    present = {entry.unmarked for entry in stored.values()}
    new = [row for row in wanted if row not in present and (row.text or row.intent not in kept)]
    changes, added = {**edit.changes, **removed}, [*edit.added, *new]
    return replace(
        edit, changes=changes, added=added, seen_ids=entries.by_id, note=edit.note or note
    )


def _spelled_rows(
    entries: Entries, examples: Iterable[Example], part: str, added: Iterable[Entry] = ()
) -> tuple[dict[Entry, None], str]:
    """Return the distinct rows, with intents spelled as the project does, and a note on those."""
    examples = list(examples)
    typed = dict.fromkeys(intent for _, intent in examples)
    names = entries.names_without((), part, [*(entry.intent for entry in added), *typed])
    spelled = {name: names.spelled(name) for name in typed}
    rows = dict.fromkeys(Entry(text, spelled[intent], part) for text, intent in examples)
    return rows, names.note(typed)


def _note_on_emptied_intent(entries: Entries, changes: Mapping[int, Change]) -> str:
    """Return a note if an intent loses its last examples, but has test messages or a reply."""
    after = [changes[key].wanted if key in changes else row for key, row in entries.by_id.items()]
    parts = {(entry.intent, entry.part) for entry in after if entry}
    titles = {TEST: "test messages", REPLY: "reply"}
    for intent in count_by_intent(entries.examples):
        kept = [title for part, title in titles.items() if (intent, part) in parts]
        has_examples = any((intent, part) in parts for part in with_model_labels(TRAINING))
        if kept and not has_examples and intent != OUT_OF_SCOPE:
            return (
                f"“{intent}” has no examples now, and keeps its {' and '.join(kept)}. "
                "To move everything, undo this and use Edit intents."
            )
    return ""


def _relabelled(label: str, old: str, new: str) -> str:
    """Return a test label such as `a|b` after a rename."""
    parts = [part.strip() for part in label.split("|")]
    if old not in parts:
        return label
    names = dict.fromkeys(new if part == old else part for part in parts)
    return "|".join(name for name in names if name != OUT_OF_SCOPE) or OUT_OF_SCOPE
