"""Store one project's texts, their undo history, and its settings."""

import json
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..augment.variant import Rejection, rejection_key
from ..errors import TenshotError
from ..evaluation.renaming import Renames, stored_renames
from ..examples.entities import valid_spans
from ..examples.limits import check_counts, check_length
from ..recipe import USER_SETTINGS, Recipe, make_recipe, recipe_for
from ..text.sameness import folded, wording
from .database import Database, RepeatError
from .entries import DEFINITIONS, DESCRIPTION, FLAGS, LABEL_PARTS, REPLY, TEST, Edit, Entries, Entry

UNDO_DEPTH = 200
MAX_NAME_LENGTH = 80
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

    def entries(self, where: str = "true") -> Entries:
        """Return the project's rows, or only those that meet an SQL condition."""
        query = f"SELECT id, {COLUMNS} FROM entries WHERE project = ? AND {where} ORDER BY id"
        with self.database.reading():
            rows, renames = self.database.read(query, self.id), self.renames()
        return Entries({row[0]: Entry.from_row(row[1:]) for row in rows}, renames)

    def renames(self) -> Renames:
        return stored_renames(self._json_column("renames"))

    def apply(self, edit: Edit) -> list[int]:
        """Save an edit, unless a row that it touches has changed. Return the added rows' ids."""
        if edit.is_empty:
            return []
        added = list(edit.added)
        changes = {key: change for key, change in edit.changes.items() if change[0] != change[1]}
        wanted = {key: change.wanted for key, change in changes.items()}
        for entry in filter(None, [*added, *wanted.values()]):
            _check_entry(entry)
        parts = {entry.part for entry in [*added, *(change.seen for change in changes.values())]}
        with self.database.writing():
            if added and edit.seen_ids is not None:
                self._check_not_added(added, edit.seen_ids)
            dismissed = self._swap_dismissed(edit.dismissed)
            if edit.dismissed and not dismissed:
                raise RepeatError("That was done already.")
            previous = self._swap_rows(wanted)
            if any(previous[key] != change.seen for key, change in changes.items()):
                raise ConflictError
            renames = self._swap_renames(self.renames() + edit.renames) if edit.renames else None
            ids = self._insert(added)
            label = edit.label + OF_TEST_SET * (parts == {TEST})
            self._add_step(label, _stored_step(previous | dict.fromkeys(ids), dismissed, renames))
        return ids

    def history(self) -> UndoHistory:
        query = "SELECT id, label, undone FROM edits WHERE project = ? ORDER BY id"
        rows = self.database.read(query, self.id)
        done = [UndoStep(key, label) for key, label, is_undone in rows if not is_undone]
        undone = [UndoStep(key, label) for key, label, is_undone in rows if is_undone]
        return UndoHistory(done[-1] if done else None, undone[0] if undone else None)

    def undo(self, step: UndoStep) -> None:
        self._reverse(step, undone=True)

    def redo(self, step: UndoStep) -> None:
        self._reverse(step, undone=False)

    def settings(self) -> dict[str, Any]:
        """Return the settings that the user has chosen. The rest follow each release's defaults."""
        return dict(self._json_column("settings"))

    def change_settings(self, /, **changes: Any) -> None:
        with self.database.writing():
            settings = self.settings() | changes
            make_recipe(**_recipe_settings(settings))  # which refuses a bad value
            self._set_column("settings", json.dumps(settings))

    def recipe(self, entries: Entries | None = None) -> Recipe:
        """Return the recipe to train with. A caller that holds the entries saves reading them."""
        entries, settings = entries or self.entries(), _recipe_settings(self.settings())
        settings |= {"descriptions": entries.descriptions, "annotations": entries.annotations}
        return recipe_for(entries.examples, **settings)

    def device(self) -> str:
        return str(self.settings().get("device", "auto"))

    def rename(self, name: str) -> None:
        with self.database.writing():
            self._set_column("name", free_name(self.database, name, self.id))

    def rejections(self) -> frozenset[Rejection]:
        query = "SELECT source, text FROM rejections WHERE project = ?"
        return frozenset(self.database.read(query, self.id))

    def set_rejected(self, variants: Iterable[Rejection], rejected: bool) -> None:
        add = "INSERT OR IGNORE INTO rejections VALUES (?, ?, ?)"
        remove = "DELETE FROM rejections WHERE project = ? AND source = ? AND text = ?"
        if not rejected:  # they may be stored as their example was punctuated before
            keys = set(map(rejection_key, variants))
            variants = [stored for stored in self.rejections() if rejection_key(stored) in keys]
        self.database.write_many(add if rejected else remove, [(self.id, *row) for row in variants])

    def _json_column(self, column: str) -> Any:
        """Return a value of the project's own row, or an empty one if the project was deleted."""
        rows = self.database.read(f"SELECT {column} FROM projects WHERE id = ?", self.id)
        return json.loads(rows[0][0]) if rows else ()

    def _set_column(self, column: str, value: object) -> None:
        self.database.write(f"UPDATE projects SET {column} = ? WHERE id = ?", value, self.id)

    def _check_not_added(self, added: list[Entry], seen_ids: Collection[int]) -> None:
        """Refuse texts that have come in since the page was drawn, under whichever intent."""
        unseen = {entry for key, entry in self.entries().by_id.items() if key not in seen_ids}
        if unseen.issuperset(added):
            raise RepeatError("Those were added already.")
        if unseen and not set(map(_conflict_key, unseen)).isdisjoint(map(_conflict_key, added)):
            raise ConflictError

    def _insert(self, entries: list[Entry]) -> list[int]:
        """Add rows, unless the project would then pass its limits, and return their ids."""
        insert = f"INSERT INTO entries (project, {COLUMNS}) VALUES (?, {PLACES})"
        self.database.write_many(insert, [(self.id, *entry.to_row()) for entry in entries])
        [[last]] = self.database.read("SELECT last_insert_rowid()")
        count = "SELECT count(*), count(DISTINCT nullif(intent, '')) FROM entries WHERE project = ?"
        check_counts(*self.database.read(count, self.id)[0])
        return list(range(last - len(entries) + 1, last + 1))

    def _add_step(self, label: str, reverse: str) -> None:
        """Add an undo step, and drop the undone steps and the oldest."""
        self.database.write(
            "DELETE FROM edits WHERE project = ? AND (undone OR id NOT IN"
            " (SELECT id FROM edits WHERE project = ? ORDER BY id DESC LIMIT ?))",
            *(self.id, self.id, UNDO_DEPTH - 1),
        )
        insert = "INSERT INTO edits (project, label, reverse) VALUES (?, ?, ?)"
        self.database.write(insert, self.id, label, reverse)

    def _swap_rows(self, wanted: Mapping[int, Entry | None]) -> dict[int, Entry | None]:
        """Put rows in place and return what was there. Doing it again with that is an undo."""
        previous: dict[int, Entry | None] = {}
        take = f"DELETE FROM entries WHERE id = ? AND project = ? RETURNING {COLUMNS}"
        put = f"INSERT INTO entries (id, project, {COLUMNS}) VALUES (?, ?, {PLACES})"
        with self.database.writing() as connection:
            for key, entry in wanted.items():
                row = connection.execute(take, [key, self.id]).fetchone()
                previous[key] = Entry.from_row(row) if row else None
                if entry:
                    connection.execute(put, [key, self.id, *entry.to_row()])
        self._set_column("changed", time.time())
        return previous

    def _swap_dismissed(self, wanted: Mapping[str, bool]) -> dict[str, bool]:
        """Dismiss or restore messages of the log, and return the old state of those that changed."""
        update = (
            "UPDATE messages SET dismissed = ? WHERE project = ? AND plain = ? AND dismissed = ?"
            " RETURNING 1"
        )
        return {
            text: not state
            for text, state in wanted.items()
            if self.database.write(update, state, self.id, folded(text), not state)
        }

    def _swap_renames(self, wanted: Renames) -> Renames:
        previous = self.renames()
        self._set_column("renames", json.dumps(wanted))
        return previous

    def _reverse(self, step: UndoStep, *, undone: bool) -> None:
        with self.database.writing():
            history = self.history()
            if step != (history.undo if undone else history.redo):
                raise ConflictError
            [[stored]] = self.database.read("SELECT reverse FROM edits WHERE id = ?", step.id)
            before = json.loads(stored)
            dismissed = self._swap_dismissed(before.pop(DISMISSED, {}))
            if (renames := before.pop(RENAMES, None)) is not None:
                renames = self._swap_renames(stored_renames(renames))
            rows = {int(key): row and Entry.from_row(row) for key, row in before.items()}
            reverse = _stored_step(self._swap_rows(rows), dismissed, renames)
            update = "UPDATE edits SET undone = ?, reverse = ? WHERE id = ?"
            self.database.write(update, undone, reverse, step.id)


def _stored_step(
    rows: dict[int, Entry | None], dismissed: dict[str, bool], renames: Renames | None
) -> str:
    return json.dumps(rows | {DISMISSED: dismissed, RENAMES: renames})


def _conflict_key(entry: Entry) -> tuple[str, bool]:
    """Return what two rows share if one would repeat or contradict the other."""
    return wording(entry.text) or entry.intent, entry.part == TEST


def _recipe_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in ("preset", *USER_SETTINGS) if name in settings}


def tidy_name(name: str, kind: str = "project") -> str:
    name = " ".join(name.split())[:MAX_NAME_LENGTH]
    if not name:
        raise TenshotError(f"A {kind} needs a name; type one.")
    return name


def free_name(database: Database, name: str, renamed_id: int | None = None) -> str:
    """Return the name, numbered if another project has it."""
    name = tidy_name(name)
    rows = database.read("SELECT name FROM projects WHERE id IS NOT ?", renamed_id)
    taken = {taken.casefold() for [taken] in rows}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(free for free in (name, *numbered) if free.casefold() not in taken)


def _check_entry(entry: Entry) -> None:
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
