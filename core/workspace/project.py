"""One project: its texts, their undo history, and its settings."""

import json
import sqlite3
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..augment.variant import Rejection
from ..errors import TenshotError
from ..examples.example import Example
from ..examples.limits import check_counts, check_length
from ..recipe import USER_SETTINGS, Recipe, make_recipe, recipe_for
from .database import Database
from .entries import DESCRIPTION, Edit, Entries, Entry

UNDO_DEPTH = 200
MAX_NAME_LENGTH = 80
RECIPE_SETTINGS = ("preset", *USER_SETTINGS)


class ConflictError(TenshotError):
    def __init__(self) -> None:
        super().__init__(
            "These examples were changed in another tab, so this change was not saved; "
            "the page now shows them as they are, and you can make it again."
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
            return Entries(self._entries(connection))

    def apply(self, edit: Edit) -> list[int]:
        """Save an edit, unless a row that it touches has changed. Returns the added rows' ids."""
        added = list(edit.added)
        changes = {key: change for key, change in edit.changes.items() if change[0] != change[1]}
        wanted = {key: change.wanted for key, change in changes.items()}
        if not added and not wanted:
            return []
        for entry in filter(None, [*added, *wanted.values()]):
            _check(entry)
        with self.database.writing() as connection:
            reverse = self._swap(connection, wanted)
            if any(reverse[key] != change.seen for key, change in changes.items()):
                raise ConflictError
            ids = self._insert(connection, added)
            count = "SELECT count(*), count(DISTINCT intent) FROM entries WHERE project = ?"
            check_counts(*connection.execute(count, [self.id]).fetchone())
            connection.execute(
                "DELETE FROM edits WHERE project = :project AND (undone OR id NOT IN"
                " (SELECT id FROM edits WHERE project = :project ORDER BY id DESC LIMIT :depth))",
                {"project": self.id, "depth": UNDO_DEPTH - 1},
            )
            connection.execute(
                "INSERT INTO edits (project, label, reverse) VALUES (?, ?, ?)",
                [self.id, edit.label, json.dumps(reverse | dict.fromkeys(ids))],
            )
        return ids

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
            return self._settings(connection)

    def change_settings(self, **changes: Any) -> None:
        with self.database.writing() as connection:
            settings = self._settings(connection) | changes
            make_recipe(**_recipe_settings(settings))
            connection.execute(
                "UPDATE projects SET settings = ? WHERE id = ?", [json.dumps(settings), self.id]
            )

    def recipe(self) -> Recipe:
        entries, settings = self.entries(), _recipe_settings(self.settings())
        return recipe_for(entries.examples, descriptions=entries.descriptions, **settings)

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
        with self.database.writing() as connection:
            connection.executemany(add if rejected else remove, [(self.id, *v) for v in variants])

    def _entries(self, connection: sqlite3.Connection) -> dict[int, Entry]:
        query = "SELECT id, text, intent, part FROM entries WHERE project = ? ORDER BY id"
        return {row[0]: Entry(*row[1:]) for row in connection.execute(query, [self.id])}

    def _settings(self, connection: sqlite3.Connection) -> dict[str, Any]:
        row = connection.execute("SELECT settings FROM projects WHERE id = ?", [self.id]).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def _insert(self, connection: sqlite3.Connection, entries: list[Entry]) -> list[int]:
        connection.executemany(
            "INSERT INTO entries (project, text, intent, part) VALUES (?, ?, ?, ?)",
            [(self.id, *entry) for entry in entries],
        )
        [last] = connection.execute("SELECT last_insert_rowid()").fetchone()
        return list(range(last - len(entries) + 1, last + 1))

    def _swap(
        self, connection: sqlite3.Connection, wanted: Mapping[int, Entry | None]
    ) -> dict[int, Entry | None]:
        """Put rows in place and return what was there. Doing it again with that is an undo."""
        previous: dict[int, Entry | None] = {}
        take = "DELETE FROM entries WHERE id = ? AND project = ? RETURNING text, intent, part"
        for key, entry in wanted.items():
            row = connection.execute(take, [key, self.id]).fetchone()
            previous[key] = Entry(*row) if row else None
            if entry:
                connection.execute(
                    "INSERT INTO entries VALUES (?, ?, ?, ?, ?)", [key, self.id, *entry]
                )
        connection.execute("UPDATE projects SET changed = ? WHERE id = ?", [time.time(), self.id])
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
            rows = {int(key): row and Entry(*row) for key, row in json.loads(stored).items()}
            connection.execute(
                "UPDATE edits SET undone = ?, reverse = ? WHERE id = ?",
                [undone, json.dumps(self._swap(connection, rows)), step.id],
            )


def _recipe_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in RECIPE_SETTINGS if name in settings}


def free_name(connection: sqlite3.Connection, name: str, own_id: int | None = None) -> str:
    """The name, numbered if another project has it."""
    name = " ".join(name.split())[:MAX_NAME_LENGTH]
    if not name:
        raise TenshotError("A project needs a name; type one.")
    rows = connection.execute("SELECT name FROM projects WHERE id IS NOT ?", [own_id])
    taken = {taken.casefold() for [taken] in rows}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(free for free in (name, *numbered) if free.casefold() not in taken)


def _check(entry: Entry) -> None:
    if not (entry.text.strip() or entry.part == DESCRIPTION) or not entry.intent.strip():
        raise TenshotError("An example needs both a text and an intent; fill in both.")
    check_length(entry.text, "The text")
    check_length(entry.intent, "The intent")
