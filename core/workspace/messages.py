"""A project's log of unlabelled messages."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import TenshotError
from ..evaluation.answer_cache import clear_answers
from ..examples.limits import MAX_EXAMPLES, check_length
from ..examples.log import Log, without_details, without_texts
from ..text.sameness import folded, wording
from ..text.stand_ins import replace_details
from .database import RepeatError
from .entries import Entries
from .project import Project
from .runs import fingerprint, list_runs

ADDED_LOGS = "logs"  # the setting with a hash of each log that was added
# The setting that says whether the user kept any private details. Logs of release 0.4 lack it.
KEPT_DETAILS = "kept_details"


class Size(NamedTuple):
    """A log's counts. They also tell its states apart, as ids are never used twice."""

    distinct: int
    messages: int
    last_id: int | None


class LogVersion(NamedTuple):
    """A log, with what tells whether the messages to ask about have changed."""

    messages: "MessageLog"
    size: Size
    test_set: str  # its fingerprint
    dismissed: tuple[str, ...]


@dataclass(frozen=True)
class MessageLog:
    project: Project

    def version(self, entries: Entries) -> LogVersion:
        return LogVersion(
            self, self.size(), fingerprint(entries.fair_test_set), (*self.dismissed(),)
        )

    def size(self) -> Size:
        with self.project.database.reading() as connection:
            return self._size(connection)

    def log(self) -> Log:
        """With stand-ins for every private detail that the user has not chosen to keep."""
        with self.project.database.reading() as connection:
            stored, is_decided = self._stored(connection), self._is_decided(connection)
        return stored if is_decided else without_details(stored)

    def undecided(self) -> Log:
        """The messages as an earlier release stored them, until `decide` is called."""
        with self.project.database.reading() as connection:
            return {} if self._is_decided(connection) else self._stored(connection)

    def decide(self, *, keep_details: bool) -> None:
        """Keep the private details that an earlier release stored, or erase them."""
        with self.project.database.writing() as connection:
            if self._is_decided(connection):
                raise RepeatError("That was decided already.")
            self._decide(connection, keep_details)

    def for_training(self) -> Log:
        """The log without the test messages, which a model must not learn from."""
        return without_texts(self.log(), (row.text for row in self.project.entries().fair_test_set))

    def add(self, log: Mapping[str, int], *, keep_details: bool = False) -> None:
        """Add to the counts, with stand-ins. The same log is refused, as it would double them."""
        if not log:
            return
        for text, frequency in log.items():
            check_length(text, "A message")
            if not 0 < frequency < 2**40:
                raise ValueError(frequency)
        replaced = without_details(log)
        with self.project.database.writing() as connection:
            if not self._is_decided(connection):
                self._decide(connection, keep_details=False)
            stored = self._stored(connection)
            spelling = {wording(text): text for text in stored}
            chosen = log if keep_details else replaced
            rows = [(spelling.setdefault(wording(t), t), count) for t, count in chosen.items()]
            # Of the stand-ins, so that it is the same whether or not the details are kept.
            hashed = sorted((spelling.get(wording(t), t), n) for t, n in replaced.items())
            digest = hashlib.sha256(json.dumps(hashed).encode()).hexdigest()
            added = self.project.settings_in(connection).get(ADDED_LOGS, [])
            if digest in added or dict(rows) == stored:
                raise RepeatError("These messages were added already, and are not counted again.")
            self.project.change_settings_in(connection, **{ADDED_LOGS: [*added, digest]})
            if keep_details:
                self.project.change_settings_in(connection, **{KEPT_DETAILS: True})
            self._insert(connection, [(text, count, False) for text, count in rows])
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
            self.project.change_settings_in(connection, **{ADDED_LOGS: [], KEPT_DETAILS: False})
            self._erase(connection)
        for run in list_runs(self.project):
            clear_answers(run.folder)

    def dismissed(self) -> list[str]:
        """Those that the user rejected or skipped."""
        query = "SELECT text FROM messages WHERE project = ? AND dismissed = 1"
        with self.project.database.reading() as connection:
            texts = [text for [text] in connection.execute(query, [self.project.id])]
            return texts if self._is_decided(connection) else list(map(replace_details, texts))

    def restore_dismissed(self, texts: Iterable[str]) -> None:
        """Mark those that a project file lists. What a user dismisses is an edit, to undo."""
        with self.project.database.writing() as connection:
            connection.executemany(
                "UPDATE messages SET dismissed = 1 WHERE project = ? AND plain = ?",
                [
                    (self.project.id, folded(form))
                    for t in texts
                    for form in {t, replace_details(t)}
                ],
            )

    def _stored(self, connection: sqlite3.Connection) -> Log:
        query = "SELECT text, frequency FROM messages WHERE project = ? ORDER BY id"
        return dict(connection.execute(query, [self.project.id]))

    def _is_decided(self, connection: sqlite3.Connection) -> bool:
        return KEPT_DETAILS in self.project.settings_in(connection)

    def _decide(self, connection: sqlite3.Connection, keep_details: bool) -> None:
        """Kept messages are written anew too, as their new ids tell pages that the log changed."""
        query = "SELECT text, frequency, dismissed FROM messages WHERE project = ? ORDER BY id"
        rows = connection.execute(query, [self.project.id]).fetchall()
        if not keep_details:
            rows = [(replace_details(text), *rest) for text, *rest in rows]
        self._erase(connection)
        self._insert(connection, rows)
        self.project.change_settings_in(connection, **{KEPT_DETAILS: keep_details})

    def _insert(self, connection: sqlite3.Connection, rows: list[tuple[str, int, bool]]) -> None:
        connection.executemany(
            "INSERT INTO messages (project, plain, text, frequency, dismissed) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET frequency = frequency + excluded.frequency",
            [(self.project.id, folded(row[0]), *row) for row in rows],
        )

    def _erase(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA secure_delete = ON")  # or the file's free pages would keep them
        connection.execute("DELETE FROM messages WHERE project = ?", [self.project.id])

    def _size(self, connection: sqlite3.Connection) -> Size:
        query = "SELECT count(*), total(frequency), max(id) FROM messages WHERE project = ?"
        distinct, messages, last_id = connection.execute(query, [self.project.id]).fetchone()
        return Size(distinct, int(messages), last_id)
