"""Open, migrate, read and write the workspace's SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ..errors import TenshotError

_VERSION_1 = """
CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    settings TEXT NOT NULL DEFAULT '{}',
    changed REAL NOT NULL
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    text TEXT NOT NULL,
    intent TEXT NOT NULL,
    part TEXT NOT NULL
);
CREATE INDEX entries_by_project ON entries (project);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    label TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    reverse TEXT NOT NULL
);
CREATE TABLE rejections (
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    source TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (project, source, text)
);
CREATE TABLE checks (
    project INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    result TEXT NOT NULL
);
CREATE TABLE runs (
    key TEXT PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,
    started REAL NOT NULL,
    status TEXT NOT NULL,
    error TEXT,
    recipe TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    story TEXT,
    examples TEXT NOT NULL
)
"""
_VERSION_2 = """
CREATE TABLE experiments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    started REAL NOT NULL,
    status TEXT NOT NULL,
    error TEXT,
    plan TEXT NOT NULL
);
CREATE TABLE trials (
    experiment INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    contender INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (experiment, contender, seed)
)
"""
_VERSION_3 = """
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    plain TEXT NOT NULL,
    text TEXT NOT NULL,
    frequency INTEGER NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project, plain)
);
CREATE INDEX messages_by_project ON messages (project, dismissed, frequency)
"""
_VERSION_4 = ""  # the same tables, but recipes and undo steps that release 0.3 cannot read
_VERSION_5 = """
ALTER TABLE entries ADD COLUMN model_written INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN spans TEXT NOT NULL DEFAULT '';
CREATE TABLE originals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    edit INTEGER,
    format TEXT NOT NULL,
    name TEXT NOT NULL,
    baseline TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE TRIGGER drop_undone_import AFTER DELETE ON edits WHEN old.undone
BEGIN DELETE FROM originals WHERE edit = old.id; END
"""
_VERSION_6 = ""  # only model folders changed
# A project's renames are those in effect now; a run's and a file's, those when it was stored.
# Earlier releases missed some phone numbers, so a log with stand-ins is searched again.
_VERSION_7 = """
ALTER TABLE projects ADD COLUMN renames TEXT NOT NULL DEFAULT '[]';
ALTER TABLE runs ADD COLUMN renames TEXT NOT NULL DEFAULT '[]';
ALTER TABLE originals ADD COLUMN renames TEXT NOT NULL DEFAULT '[]';
UPDATE projects SET settings = json_remove(settings, '$.kept_details')
WHERE NOT json_extract(settings, '$.kept_details')
"""
# Earlier releases put flags, corrections and the queue's refused messages into the test set. Where
# the undo history no longer tells how a row came, one that is in the log may be such a message.
_VERSION_8 = """
CREATE TABLE releases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    labels TEXT NOT NULL,
    strictness REAL NOT NULL
);
ALTER TABLE entries ADD COLUMN is_picked INTEGER NOT NULL DEFAULT 0;
WITH added AS (
    SELECT CAST(step.key AS INTEGER) AS id, replace(label, ' (test set)', '') AS label
    FROM edits, json_each(reverse) AS step
    WHERE step.type = 'null' AND NOT undone AND label NOT LIKE 'importing the project%'
)
UPDATE entries SET is_picked = 1 WHERE part = 'test' AND (
    id IN (SELECT id FROM added WHERE label IN ('your label', 'a correction', 'the flagged answer'))
    OR id NOT IN (SELECT id FROM added) AND (project, text) IN (SELECT project, text FROM messages)
)
"""
# Each leads from the one before; never edit one.
MIGRATIONS = (
    *(_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4),
    *(_VERSION_5, _VERSION_6, _VERSION_7, _VERSION_8),
)
VERSION = len(MIGRATIONS)

_open_transaction: ContextVar[tuple[Path, sqlite3.Connection]] = ContextVar("open_transaction")


class RepeatError(TenshotError):
    """The write was made already, by an earlier click or in another tab."""


def default_home() -> Path:
    chosen = os.environ.get("TENSHOT_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("tenshot", False)


@dataclass(frozen=True)
class Database:
    """The workspace's database. It keeps the rollback journal, which opens on a full disk."""

    home: Path

    def __post_init__(self) -> None:
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise TenshotError(
                f"The workspace folder “{self.home}” cannot be made; set TENSHOT_HOME to another."
            ) from error
        [[version]] = self.read("PRAGMA user_version")
        if version > VERSION:
            raise TenshotError(
                f"“{self.path}” has format version {version}, from a newer Tenshot than this one, "
                f"which reads version {VERSION}; upgrade Tenshot."
            )
        if version < VERSION:
            with self.writing():
                [[version]] = self.read("PRAGMA user_version")  # another process may have migrated
                for statement in ";\n".join(MIGRATIONS[version:]).split(";\n"):
                    self.write(statement)
                self.write(f"PRAGMA user_version = {VERSION}")

    @property
    def path(self) -> Path:
        return self.home / "workspace.sqlite"

    def read(self, query: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> list[Any]:
        """Run a statement, and return the rows of its RETURNING clause."""
        with self.writing() as connection:
            return connection.execute(statement, values).fetchall()

    def write_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.writing() as connection:
            connection.executemany(statement, rows)

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Let all reads in the block see one state of the database."""
        return self._transaction("DEFERRED", "read")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Make all writes in the block or none. They are on the disk by the time it ends."""
        return self._transaction("IMMEDIATE", "changed")

    @contextmanager
    def _transaction(self, mode: str, verb: str) -> Iterator[sqlite3.Connection]:
        """Begin a transaction, or join the one that this thread has open."""
        if (outer := _open_transaction.get(None)) and outer[0] == self.home:
            yield outer[1]
            return
        try:
            connection = sqlite3.connect(self.path, timeout=30, isolation_level=None)
            with closing(connection):
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute(f"BEGIN {mode}")
                token = _open_transaction.set((self.home, connection))
                try:
                    yield connection
                finally:
                    _open_transaction.reset(token)
                connection.execute("COMMIT")
        except sqlite3.IntegrityError as error:
            raise TenshotError("This project was deleted in another tab; open another.") from error
        except sqlite3.OperationalError as error:
            raise TenshotError(
                f"The workspace could not be {verb} ({error}), and is as it was; "
                f"free some disk space, check that you may write to “{self.home}”, and try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise TenshotError(
                f"“{self.path}” is damaged ({error}); restore a copy, or move it away to start anew."
            ) from error
