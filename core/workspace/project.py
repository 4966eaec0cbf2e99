"""One project: its texts, their undo history, and its settings."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..augment.variant import Rejection, rejection_key
from ..errors import TenshotError
from ..evaluation.renaming import Renames, stored_renames
from ..examples.entities import Annotations, valid_spans
from ..examples.example import Example
from ..examples.limits import check_counts, check_length
from ..recipe import USER_SETTINGS, Recipe, make_recipe, recipe_for
from ..text.sameness import folded, wording
from .database import Database, RepeatError
from .entries import DEFINITIONS, DESCRIPTION, FLAGS, LABEL_PARTS, REPLY, TEST, Edit, Entries, Entry

UNDO_DEPTH = 200
MAX_NAME_LENGTH = 80
RECIPE_SETTINGS = ("preset", *USER_SETTINGS)
OF_TEST_SET = " (test set)"  # ends the label of a step that touched nothing else
COLUMNS, PLACES = ", ".join(Entry._fields), ", ".join("?" * len(Entry._fields))
DISMISSED, RENAMES = "dismissed", "renames"  # in a stored step, beside the rows' ids


class ConflictError(TenshotError):
    def __init__(self) -> None:
        super().__init__(
            "These examples were changed in another tab or by an earlier click, so this change was "
            "not saved; the page now shows them as they are, and you can make it again."
        )


class UndoStep(NamedTuple):
    id: int
    label: str


class UndoHistory(NamedTuple):
    undo: UndoStep | None
    redo: UndoStep | None


@dataclass(frozen=True)
class Project:
    database: Database
    id: int
    name: str

    def entries(self) -> Entries:
        with self.database.reading() as connection:
            return self.entries_in(connection)

    def entries_in(self, connection: sqlite3.Connection) -> Entries:
        return Entries(self._entries(connection), self.renames_in(connection))

    def renames_in(self, connection: sqlite3.Connection) -> Renames:
        row = connection.execute("SELECT renames FROM projects WHERE id = ?", [self.id]).fetchone()
        return stored_renames(json.loads(row[0])) if row else ()

    def apply(self, edit: Edit) -> list[int]:
        """Save an edit, unless a row that it touches has changed. Returns the added rows' ids."""
        if edit.is_empty:
            return []
        with self.database.writing() as connection:
            return self.apply_in(connection, edit)[1]

    def apply_in(self, connection: sqlite3.Connection, edit: Edit) -> tuple[int, list[int]]:
        """Save an edit, and return the ids of its undo step and of the added rows."""
        added = list(edit.added)
        changes = {key: change for key, change in edit.changes.items() if change[0] != change[1]}
        wanted = {key: change.wanted for key, change in changes.items()}
        for entry in filter(None, [*added, *wanted.values()]):
            _check(entry)
        parts = {entry.part for entry in [*added, *(change.seen for change in changes.values())]}
        label = edit.label + OF_TEST_SET * (parts == {TEST})
        if added and edit.seen_ids is not None:
            self._check_not_added(connection, added, edit.seen_ids)
        dismissed = self._swap_dismissed(connection, edit.dismissed)
        if edit.dismissed and not dismissed:
            raise RepeatError("That was done already.")
        reverse = self._swap(connection, wanted)
        if any(reverse[key] != change.seen for key, change in changes.items()):
            raise ConflictError
        renames = None
        if edit.renames:
            renames = self._swap_renames(connection, self.renames_in(connection) + edit.renames)
        ids = self._insert(connection, added)
        count = "SELECT count(*), count(DISTINCT nullif(intent, '')) FROM entries WHERE project = ?"
        check_counts(*connection.execute(count, [self.id]).fetchone())
        connection.execute(
            "DELETE FROM edits WHERE project = :project AND (undone OR id NOT IN"
            " (SELECT id FROM edits WHERE project = :project ORDER BY id DESC LIMIT :depth))",
            {"project": self.id, "depth": UNDO_DEPTH - 1},
        )
        [[step_id]] = connection.execute(
            "INSERT INTO edits (project, label, reverse) VALUES (?, ?, ?) RETURNING id",
            [self.id, label, _stored_step(reverse | dict.fromkeys(ids), dismissed, renames)],
        )
        return step_id, ids

    def history(self) -> UndoHistory:
        with self.database.reading() as connection:
            return self._history(connection)

    def undo(self, step: UndoStep) -> None:
        self._reverse(step, undone=True)

    def redo(self, step: UndoStep) -> None:
        self._reverse(step, undone=False)

    def settings(self) -> dict[str, Any]:
        """The settings that the user has chosen. The rest follow each release's defaults."""
        with self.database.reading() as connection:
            return self.settings_in(connection)

    def change_settings(self, **changes: Any) -> None:
        with self.database.writing() as connection:
            self.change_settings_in(connection, **changes)

    def settings_in(self, connection: sqlite3.Connection) -> dict[str, Any]:
        row = connection.execute("SELECT settings FROM projects WHERE id = ?", [self.id]).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def change_settings_in(self, connection: sqlite3.Connection, /, **changes: Any) -> None:
        settings = self.settings_in(connection) | changes
        make_recipe(**_recipe_settings(settings))
        connection.execute(
            "UPDATE projects SET settings = ? WHERE id = ?", [json.dumps(settings), self.id]
        )

    def recipe(self) -> Recipe:
        entries, settings = self.entries(), _recipe_settings(self.settings())
        settings |= {"descriptions": entries.descriptions, "annotations": entries.annotations}
        return recipe_for(entries.examples, **settings)

    def annotations(self) -> Annotations:
        with self.database.reading() as connection:
            return Entries(self._entries(connection, "spans != ''")).annotations

    def descriptions(self) -> list[Example]:
        with self.database.reading() as connection:
            query = "SELECT text, intent FROM entries WHERE project = ? AND part = ? ORDER BY id"
            return [Example(*row) for row in connection.execute(query, [self.id, DESCRIPTION])]

    def device(self) -> str:
        return str(self.settings().get("device", "auto"))

    def rename(self, name: str) -> None:
        with self.database.writing() as connection:
            name = free_name(connection, name, self.id)
            connection.execute("UPDATE projects SET name = ? WHERE id = ?", [name, self.id])

    def rejections(self) -> frozenset[Rejection]:
        with self.database.reading() as connection:
            query = "SELECT source, text FROM rejections WHERE project = ?"
            return frozenset(connection.execute(query, [self.id]))

    def set_rejected(self, variants: Iterable[Rejection], rejected: bool) -> None:
        add = "INSERT OR IGNORE INTO rejections VALUES (?, ?, ?)"
        remove = "DELETE FROM rejections WHERE project = ? AND source = ? AND text = ?"
        if not rejected:  # they may be stored as their example was punctuated before
            keys = set(map(rejection_key, variants))
            variants = [stored for stored in self.rejections() if rejection_key(stored) in keys]
        with self.database.writing() as connection:
            connection.executemany(add if rejected else remove, [(self.id, *v) for v in variants])

    def _entries(self, connection: sqlite3.Connection, where: str = "true") -> dict[int, Entry]:
        query = f"SELECT id, {COLUMNS} FROM entries WHERE project = ? AND {where} ORDER BY id"
        return {row[0]: Entry.from_row(row[1:]) for row in connection.execute(query, [self.id])}

    def _check_not_added(
        self, connection: sqlite3.Connection, added: list[Entry], seen_ids: Collection[int]
    ) -> None:
        """Refuse texts that have come in since the page was drawn, under whichever intent."""
        unseen = {entry for key, entry in self._entries(connection).items() if key not in seen_ids}
        if unseen.issuperset(added):
            raise RepeatError("Those were added already.")
        if unseen and not set(map(_subject, unseen)).isdisjoint(map(_subject, added)):
            raise ConflictError

    def _insert(self, connection: sqlite3.Connection, entries: list[Entry]) -> list[int]:
        connection.executemany(
            f"INSERT INTO entries (project, {COLUMNS}) VALUES (?, {PLACES})",
            [(self.id, *entry.to_row()) for entry in entries],
        )
        [last] = connection.execute("SELECT last_insert_rowid()").fetchone()
        return list(range(last - len(entries) + 1, last + 1))

    def _swap(
        self, connection: sqlite3.Connection, wanted: Mapping[int, Entry | None]
    ) -> dict[int, Entry | None]:
        """Put rows in place and return what was there. Doing it again with that is an undo."""
        previous: dict[int, Entry | None] = {}
        take = f"DELETE FROM entries WHERE id = ? AND project = ? RETURNING {COLUMNS}"
        put = f"INSERT INTO entries (id, project, {COLUMNS}) VALUES (?, ?, {PLACES})"
        for key, entry in wanted.items():
            row = connection.execute(take, [key, self.id]).fetchone()
            previous[key] = Entry.from_row(row) if row else None
            if entry:
                connection.execute(put, [key, self.id, *entry.to_row()])
        connection.execute("UPDATE projects SET changed = ? WHERE id = ?", [time.time(), self.id])
        return previous

    def _swap_dismissed(
        self, connection: sqlite3.Connection, wanted: Mapping[str, bool]
    ) -> dict[str, bool]:
        """Like `_swap`, for messages of the log. Returns only those that changed."""
        update = (
            "UPDATE messages SET dismissed = ? WHERE project = ? AND plain = ? AND dismissed = ?"
        )
        return {
            text: not state
            for text, state in wanted.items()
            if connection.execute(update, [state, self.id, folded(text), not state]).rowcount
        }

    def _swap_renames(self, connection: sqlite3.Connection, wanted: Renames) -> Renames:
        """Like `_swap`, for the record of renames."""
        previous = self.renames_in(connection)
        update = "UPDATE projects SET renames = ? WHERE id = ?"
        connection.execute(update, [json.dumps(wanted), self.id])
        return previous

    def _history(self, connection: sqlite3.Connection) -> UndoHistory:
        query = (
            "SELECT id, label FROM edits WHERE project = ? AND undone = ? ORDER BY id {} LIMIT 1"
        )
        undo = connection.execute(query.format("DESC"), [self.id, False]).fetchone()
        redo = connection.execute(query.format("ASC"), [self.id, True]).fetchone()
        return UndoHistory(undo and UndoStep(*undo), redo and UndoStep(*redo))

    def _reverse(self, step: UndoStep, *, undone: bool) -> None:
        with self.database.writing() as connection:
            history = self._history(connection)
            if step != (history.undo if undone else history.redo):
                raise ConflictError
            [stored] = connection.execute(
                "SELECT reverse FROM edits WHERE id = ?", [step.id]
            ).fetchone()
            before = json.loads(stored)
            dismissed = self._swap_dismissed(connection, before.pop(DISMISSED, {}))
            if (renames := before.pop(RENAMES, None)) is not None:
                renames = self._swap_renames(connection, stored_renames(renames))
            rows = {int(key): row and Entry.from_row(row) for key, row in before.items()}
            connection.execute(
                "UPDATE edits SET undone = ?, reverse = ? WHERE id = ?",
                [undone, _stored_step(self._swap(connection, rows), dismissed, renames), step.id],
            )


def _stored_step(
    rows: dict[int, Entry | None], dismissed: dict[str, bool], renames: Renames | None
) -> str:
    return json.dumps(rows | {DISMISSED: dismissed, RENAMES: renames})


def _subject(entry: Entry) -> tuple[str, bool]:
    """What two rows share if one would repeat or contradict the other."""
    return wording(entry.text) or entry.intent, entry.part == TEST


def _recipe_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in RECIPE_SETTINGS if name in settings}


def tidy_name(name: str) -> str:
    name = " ".join(name.split())[:MAX_NAME_LENGTH]
    if not name:
        raise TenshotError("A project needs a name; type one.")
    return name


def free_name(connection: sqlite3.Connection, name: str, own_id: int | None = None) -> str:
    """The name, numbered if another project has it."""
    name = tidy_name(name)
    rows = connection.execute("SELECT name FROM projects WHERE id IS NOT ?", [own_id])
    taken = {taken.casefold() for [taken] in rows}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(free for free in (name, *numbered) if free.casefold() not in taken)


def _check(entry: Entry) -> None:
    check_length(entry.text, "The text")
    is_definition = entry.part in DEFINITIONS
    if is_definition and entry.text and len(entry.spans) == 1 and not entry.intent:
        return
    if is_definition or entry.spans != valid_spans(entry.text, entry.spans):
        raise TenshotError(f"The entities of “{entry.text[:60]}” do not fit it; mark them again.")
    if entry.part == REPLY and not entry.intent.strip():
        raise TenshotError("A reply needs an intent; fill that in.")
    has_intent = entry.intent.strip() or entry.part in (*LABEL_PARTS, *FLAGS)
    if not ((entry.text.strip() or entry.part == DESCRIPTION) and has_intent):
        raise TenshotError("An example needs both a text and an intent; fill in both.")
    check_length(entry.intent, "The intent")
