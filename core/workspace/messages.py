"""Store a project's log of unlabelled messages."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import TenshotError
from ..evaluation.answer_cache import clear_answers
from ..examples.limits import MAX_EXAMPLES, check_length
from ..examples.log import Log, without_details, without_texts
from ..text.sameness import folded, wording
from ..text.stand_ins import replace_details
from .database import RepeatError
from .entries import TEST, Entries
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
        test_set = fingerprint(entries.fair_test_set)
        return LogVersion(self, self.size(), test_set, tuple(self.dismissed()))

    def size(self) -> Size:
        [[distinct, messages, last_id]] = self._select("count(*), total(frequency), max(id)")
        return Size(distinct, int(messages), last_id)

    def log(self) -> Log:
        """Return the log, with stand-ins for the private details that the user has not kept."""
        with self.project.database.reading():
            stored, is_decided = self._stored(), self._is_decided()
        return stored if is_decided else without_details(stored)

    def undecided(self) -> Log:
        """Return the messages as an earlier release stored them, until `decide` is called."""
        with self.project.database.reading():
            return {} if self._is_decided() else self._stored()

    def decide(self, *, keep_details: bool) -> None:
        """Keep the private details that an earlier release stored, or erase them."""
        with self.project.database.writing():
            if self._is_decided():
                raise RepeatError("That was decided already.")
            rows = self._select("text, frequency, dismissed")
            if not keep_details:
                rows = [(replace_details(text), *rest) for text, *rest in rows]
            # Kept messages are written anew too, as their new ids tell pages that the log changed.
            self._erase()
            self._insert(rows)
            self.project.change_settings(**{KEPT_DETAILS: keep_details})

    def for_training(self) -> Log:
        """Return the log without the test messages, which a model must not learn from."""
        test_set = self.project.entries(f"part = '{TEST}'").fair_test_set
        return without_texts(self.log(), (row.text for row in test_set))

    def add(self, log: Mapping[str, int], *, keep_details: bool = False) -> None:
        """Add to the counts, with stand-ins. The same log is refused, as it would double them."""
        if not log:
            return
        for text, frequency in log.items():
            check_length(text, "A message")
            if not 0 < frequency < 2**40:
                raise ValueError(frequency)
        replaced = without_details(log)
        with self.project.database.writing():
            if not self._is_decided():
                self.decide(keep_details=False)
            stored = self._stored()
            spelling = {wording(text): text for text in stored}
            chosen = log if keep_details else replaced
            rows = [(spelling.setdefault(wording(t), t), count) for t, count in chosen.items()]
            # The stand-ins are hashed, so that it does not matter whether the details are kept.
            hashed = sorted((spelling.get(wording(t), t), n) for t, n in replaced.items())
            digest = hashlib.sha256(json.dumps(hashed).encode()).hexdigest()
            added = self.project.settings().get(ADDED_LOGS, [])
            if digest in added or dict(rows) == stored:
                raise RepeatError("These messages were added already, and are not counted again.")
            self.project.change_settings(**{ADDED_LOGS: [*added, digest]})
            if keep_details:
                self.project.change_settings(**{KEPT_DETAILS: True})
            self._insert([(text, count, False) for text, count in rows])
            if self.size().distinct > MAX_EXAMPLES:
                raise TenshotError(
                    f"That would pass the limit of {MAX_EXAMPLES:,} distinct messages; "
                    "remove the old ones first."
                )

    def clear(self, seen: Size) -> None:
        with self.project.database.writing():
            if self.size() != seen:
                raise TenshotError(
                    "The messages have changed since this page showed them, so none was removed; "
                    "look at them again first."
                )
            self.project.change_settings(**{ADDED_LOGS: [], KEPT_DETAILS: False})
            self._erase()
        for run in list_runs(self.project):
            clear_answers(run.folder)

    def dismissed(self) -> list[str]:
        """Return the messages that the user rejected or skipped."""
        with self.project.database.reading():
            texts = [text for [text] in self._select("text", "dismissed = 1")]
            return texts if self._is_decided() else list(map(replace_details, texts))

    def restore_dismissed(self, texts: Iterable[str]) -> None:
        """Mark those that a project file lists. What a user dismisses is an edit, to undo."""
        keys = {folded(form) for text in texts for form in (text, replace_details(text))}
        update = "UPDATE messages SET dismissed = 1 WHERE project = ? AND plain = ?"
        self.project.database.write_many(update, [(self.project.id, key) for key in keys])

    def _select(self, columns: str, where: str = "true") -> list[Any]:
        query = f"SELECT {columns} FROM messages WHERE project = ? AND {where} ORDER BY id"
        return self.project.database.read(query, self.project.id)

    def _stored(self) -> Log:
        return dict(self._select("text, frequency"))

    def _is_decided(self) -> bool:
        return KEPT_DETAILS in self.project.settings()

    def _insert(self, rows: list[tuple[str, int, bool]]) -> None:
        self.project.database.write_many(
            "INSERT INTO messages (project, plain, text, frequency, dismissed) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET frequency = frequency + excluded.frequency",
            [(self.project.id, folded(row[0]), *row) for row in rows],
        )

    def _erase(self) -> None:
        self.project.database.write("PRAGMA secure_delete = ON")  # or free pages would keep them
        self.project.database.write("DELETE FROM messages WHERE project = ?", self.project.id)
