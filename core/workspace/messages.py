"""A project's log of unlabelled messages."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import TenshotError
from ..examples.limits import MAX_EXAMPLES, check_length
from ..examples.log import Log, without
from ..text.sameness import folded, wording
from .database import RepeatError
from .project import Project
from .runs import list_runs

PREDICTIONS = "log-2.safetensors"  # a run's cache; the number changes with what it holds
ADDED_LOGS = "logs"  # the setting with a hash of each log that was added


class Size(NamedTuple):
    """A log's counts. They also tell its states apart, as ids are never used twice."""

    distinct: int
    messages: int
    last_id: int | None


@dataclass(frozen=True)
class MessageLog:
    project: Project

    def size(self) -> Size:
        with self.project.database.reading() as connection:
            return self._size(connection)

    def log(self) -> Log:
        query = "SELECT text, frequency FROM messages WHERE project = ? ORDER BY id"
        with self.project.database.reading() as connection:
            return dict(connection.execute(query, [self.project.id]))

    def for_training(self) -> Log:
        """The log without the test messages, which a model must not learn from."""
        return without(self.log(), (row.text for row in self.project.entries().test_set))

    def add(self, log: Mapping[str, int]) -> None:
        """Add to the counts. The same log is refused, as it would double them."""
        if not log:
            return
        for text, frequency in log.items():
            check_length(text, "A message")
            if not 0 < frequency < 2**40:
                raise ValueError(frequency)
        with self.project.database.writing() as connection:
            query = "SELECT text, frequency FROM messages WHERE project = ?"
            stored = dict(connection.execute(query, [self.project.id]))
            spelling = {wording(text): text for text in stored}
            rows = [(spelling.setdefault(wording(t), t), count) for t, count in log.items()]
            digest = hashlib.sha256(json.dumps(sorted(rows)).encode()).hexdigest()
            added = self.project.settings_in(connection).get(ADDED_LOGS, [])
            if digest in added or dict(rows) == stored:
                raise RepeatError("These messages were added already, and are not counted again.")
            self.project.change_settings_in(connection, **{ADDED_LOGS: [*added, digest]})
            connection.executemany(
                "INSERT INTO messages (project, plain, text, frequency) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET frequency = frequency + excluded.frequency",
                [(self.project.id, folded(text), text, count) for text, count in rows],
            )
            if self._size(connection).distinct > MAX_EXAMPLES:
                raise TenshotError(
                    f"That would pass the limit of {MAX_EXAMPLES:,} distinct messages; "
                    "remove the old ones first."
                )

    def clear(self, seen: Size) -> None:
        with self.project.database.writing() as connection:
            if self._size(connection) != seen:
                raise TenshotError(
                    "The messages have changed since this page showed them, so none was removed; "
                    "look at them again first."
                )
            self.project.change_settings_in(connection, **{ADDED_LOGS: []})
            connection.execute("DELETE FROM messages WHERE project = ?", [self.project.id])
        for run in list_runs(self.project):
            for name in (PREDICTIONS, "heard-1.safetensors"):  # the latter is release 0.3's
                (run.folder / name).unlink(missing_ok=True)

    def dismissed(self) -> list[str]:
        """Those that the user rejected or skipped."""
        query = "SELECT text FROM messages WHERE project = ? AND dismissed = 1"
        with self.project.database.reading() as connection:
            return [text for [text] in connection.execute(query, [self.project.id])]

    def restore_dismissed(self, texts: Iterable[str]) -> None:
        """Mark those that a project file lists. What a user dismisses is an edit, to undo."""
        with self.project.database.writing() as connection:
            connection.executemany(
                "UPDATE messages SET dismissed = 1 WHERE project = ? AND plain = ?",
                [(self.project.id, folded(text)) for text in texts],
            )

    def _size(self, connection: sqlite3.Connection) -> Size:
        query = "SELECT count(*), total(frequency), max(id) FROM messages WHERE project = ?"
        distinct, messages, last_id = connection.execute(query, [self.project.id]).fetchone()
        return Size(distinct, int(messages), last_id)
