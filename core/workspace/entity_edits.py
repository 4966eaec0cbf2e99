"""Plan edits of a project's entities: the marks on its texts, its values, patterns and kinds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from ..examples.entities import Annotations, Span
from ..examples.span_edits import with_spans
from .entries import (
    BUILT_IN_KIND,
    DEFINITIONS,
    LISTED_VALUE,
    PATTERN,
    TRAINING,
    Change,
    Edit,
    Entries,
    Entry,
)


def marking(label: str, entries: Entries, spans: Mapping[str, Sequence[Span]], part: str) -> Edit:
    """Return an edit that gives the part's rows with these texts exactly these spans."""
    changes = {
        key: Change(entry, entry._replace(spans=tuple(spans[entry.text])))
        for key, entry in entries.rows(part).items()
        if entry.text in spans
    }
    return Edit(label, changes)


def annotating(
    entries: Entries, edit: Edit, annotations: Annotations, part: str, *, only: bool = False
) -> Edit:
    """Extend an import with its file's annotations. Marks that were made here stay, unless `only`."""
    spans = dict(annotations.marked)

    def marked(entry: Entry) -> Entry:
        if entry.part != part or not spans:
            return entry
        kept = () if only else entry.spans
        return entry._replace(spans=with_spans(entry.text, kept, spans.get(entry.text, ())))

    changes = {
        key: Change(entry, wanted)
        for key, entry in entries.by_id.items()
        if entry.text in spans and (wanted := marked(entry)) != entry
    }
    edit = replace(edit, changes={**changes, **edit.changes}, added=list(map(marked, edit.added)))
    if part != TRAINING or not annotations:
        return edit
    return defining(entries, edit, annotations, lambda _: only)


def defining(
    entries: Entries,
    edit: Edit,
    annotations: Annotations,
    is_replaced: Callable[[Entry], bool] = lambda _: False,
) -> Edit:
    """Extend an edit to add these values, patterns and kinds, in the place of some others."""
    wanted = dict.fromkeys(_definitions(annotations))
    present, removed = set(), {}
    for key, entry in entries.rows(*DEFINITIONS).items():
        present.add(row := entry._replace(model_written=False))
        if row not in wanted and is_replaced(row):
            removed[key] = Change(entry, None)
    added = [*edit.added, *(entry for entry in wanted if entry not in present)]
    return replace(edit, changes={**edit.changes, **removed}, added=added, seen_ids=entries.by_id)


def renaming_entity(label: str, entries: Entries, old: str, new: str | None) -> Edit:
    """Return an edit that renames an entity everywhere or, for None, deletes it. Texts stay."""
    changes = {}
    for key, entry in entries.by_id.items():
        if entry.part != BUILT_IN_KIND and any(span.entity == old for span in entry.spans):
            spans = tuple(
                span._replace(entity=name)
                for span in entry.spans
                if (name := new if span.entity == old else span.entity)
            )
            is_gone = entry.part in DEFINITIONS and not spans
            changes[key] = Change(entry, None if is_gone else entry._replace(spans=spans))
    return Edit(label, changes)


def _definitions(annotations: Annotations) -> Iterable[Entry]:
    def row(part: str, entity: str, text: str, value: str = "") -> Entry:
        return Entry(text, "", part, spans=(Span(entity, 0, len(text), value * (value != text)),))

    rows = [
        row(LISTED_VALUE, entity, words, value)
        for entity, value, synonyms in annotations.values
        for words in (value, *synonyms)
    ]
    rows += [row(PATTERN, entity, pattern) for entity, pattern in annotations.patterns]
    rows += [row(BUILT_IN_KIND, kind, kind) for kind in annotations.built_in]
    return (entry for entry in rows if entry.text.strip())
