"""Turn the running changes in an editable table into saved edits."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from ..examples.entities import from_markup
from ..examples.span_edits import reworded, spliced, with_spans
from .entries import TRAINING, Change, Edit, Entries, Entry
from .project import Project


class TableRow(NamedTuple):
    typed: Entry  # blank once the row is deleted
    id: int | None  # None while nothing is saved for it


class TableEdits:
    """The rows that a table opened with, and what has been saved for each since.

    The table keeps its first rows while someone types, so that it does not lose their place.
    """

    def __init__(self, entries: Entries, ids: list[int], part: str = TRAINING) -> None:
        self.rows = [entries.by_id[key]._replace(spans=()) for key in ids]  # as in the cells
        self.known = dict(entries.by_id)  # the project, if nobody else has changed it
        self.incomplete = 0
        self.is_stale = False  # whether a cell shows something other than was saved
        self.marked_up = ""  # the text into which the latest save had markup typed
        self._blank = Entry("", "", part)
        self._ids = ids
        self._edited: dict[int, TableRow] = {}  # by position among the first rows
        self._added: list[TableRow] = []

    def save(self, project: Project, state: Mapping[str, Any]) -> str:
        """Save the table's `state`, its every change since it opened, and return a note."""
        edited = dict(self._pair_edited(state))
        added, deleted = self._pair_added([self._entry(row) for row in state["added_rows"]])
        pairs = [*edited.values(), *added, *((row, self._blank) for row in deleted)]
        retyped = {
            place: (before.id, typed)
            for place, (before, typed) in enumerate(pairs)
            if typed != before.typed and not _is_incomplete(typed)
        }
        stored = {key: typed.intent for key, typed in retyped.values() if key}
        moved = [key for key, intent in stored.items() if intent != self.known[key].intent]
        typed_names = [typed.intent for _, typed in retyped.values()]
        names = Entries(self.known).names_without(moved, self._blank.part, typed_names)
        changes: dict[int, Change] = {}
        new: dict[int, Entry] = {}
        self.marked_up = ""
        intents = []  # as typed, where they changed
        for place, (key, typed) in retyped.items():
            saved = self.known[key] if key else self._blank
            wanted = with_typed_spans(typed, saved) if typed.text else None
            if wanted:
                self.marked_up = wanted.text if wanted.text != typed.text else self.marked_up
                self.is_stale |= bool(self.marked_up) or _entity_values(wanted) != _entity_values(
                    saved
                )
            if wanted and saved.intent != typed.intent:
                intents.append(typed.intent)
                wanted = wanted._replace(intent=names.spelled(typed.intent))
            if key:
                changes[key] = Change(saved, wanted)
            elif wanted:
                new[place] = wanted

        ids = project.apply(Edit("the table edit", changes, new.values(), self.known))
        self.known |= zip(ids, new.values(), strict=True)
        for key, change in changes.items():
            if change.wanted:
                self.known[key] = change.wanted
            else:
                del self.known[key]
        id_at = dict(zip(new, ids, strict=True))
        rows = [
            TableRow(typed, before.id if before.id in self.known else id_at.get(place))
            for place, (before, typed) in enumerate(pairs)
        ]
        self._edited = dict(zip(edited, rows, strict=False))
        self._added = rows[len(edited) : len(edited) + len(added)]
        self.incomplete = sum(_is_incomplete(row.typed) for row in rows)
        self.is_stale |= any(names.spelled(name) != name for name in intents)
        return names.note(intents)

    def _pair_edited(
        self, state: Mapping[str, Any]
    ) -> Iterator[tuple[int, tuple[TableRow, Entry]]]:
        """Yield by position each first row that was ever touched, as it was and as it is."""
        cells = {int(position): row for position, row in state["edited_rows"].items()}
        deleted = set(state["deleted_rows"])
        for position in sorted({*self._edited, *cells, *deleted}):
            first = self.rows[position]
            before = self._edited.get(position, TableRow(first, self._ids[position]))
            now = {} if position in deleted else first._asdict() | cells.get(position, {})
            yield position, (before, self._entry(now))

    def _pair_added(self, now: list[Entry]) -> tuple[list[tuple[TableRow, Entry]], list[TableRow]]:
        """Return each added row as it was and is, and those that are gone.

        They are matched by content, as the table renumbers them when one is deleted.
        """
        pairs, deleted = [], []
        matcher = SequenceMatcher(None, [row.typed for row in self._added], now, autojunk=False)
        for _, i, j, k, m in matcher.get_opcodes():
            for before, typed in zip_longest(self._added[i:j], now[k:m]):
                if typed is None:
                    deleted.append(before)
                else:
                    pairs.append((before or TableRow(self._blank, None), typed))
        return pairs, deleted

    def _entry(self, row: Mapping[str, Any]) -> Entry:
        text, intent = ((row.get(name) or "").strip() for name in ("text", "intent"))
        return self._blank._replace(
            text=text, intent=intent, model_written=row.get("model_written", False)
        )


def with_typed_spans(typed: Entry, before: Entry) -> Entry:
    """Return the row with the spans that are typed into it as markup, and those that it had."""
    if typed.text == before.text:
        return typed.with_text(before.marked)
    text, spans = spliced(from_markup(typed.text), [])  # trimmed
    kept = reworded(before.marked, text).spans
    return typed._replace(text=text, spans=with_spans(text, spans, kept))


def _entity_values(entry: Entry) -> list[tuple[str, str]]:
    return [(span.entity, entry.text[span.start : span.end]) for span in entry.spans]


def _is_incomplete(entry: Entry) -> bool:
    return bool(entry.text) != bool(entry.intent)
