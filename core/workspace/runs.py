"""Training runs: a row in the database, and a model folder beside it."""

import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from ..disk import disk_errors, folder_bytes
from ..errors import TenshotError
from ..evaluation.renaming import Renames, stored_renames
from ..examples.example import Example, with_fallback_names
from ..model.folder import stored_strictness
from ..model.traffic import Label, as_examples
from ..recipe import Recipe
from .database import Database, RepeatError
from .history import TrainingHistory
from .project import Project


class Status(StrEnum):
    ACTIVE = "active"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"


class Release(NamedTuple):
    """What a pinned version has beside its run and its labels."""

    id: int
    name: str
    strictness: float


class RunModel(NamedTuple):
    """All that a worker needs to answer as a run does."""

    folder: Path
    labels: tuple[Label, ...]
    strictness: float


@dataclass(frozen=True)
class Run:
    database: Database
    key: str
    number: int
    started: float
    status: Status
    error: str | None
    recipe: Recipe
    fingerprint: str
    renames: Renames  # those that its intents' names had been through
    labels: tuple[Label, ...] = ()  # which its folder does not hold; see `Entries.taught`
    release: Release | None = None

    @property
    def title(self) -> str:
        return f"“{self.release.name}”" if self.release else f"run {self.number}"

    @property
    def model(self) -> RunModel:
        return RunModel(self.folder, self.labels, self.strictness())

    @property
    def folder(self) -> Path:
        return self.database.home / "runs" / self.key

    def examples(self) -> list[Example]:
        return [Example(*row) for row in json.loads(self._column("examples"))]

    def learned(self) -> list[Example]:
        """Its examples, the names that stood in for intents without any, and its labels."""
        return [
            *with_fallback_names(self.examples(), self.recipe.descriptions),
            *as_examples(self.labels),
        ]

    def strictness(self) -> float:
        """As last chosen, which may be later than the training."""
        return self.release.strictness if self.release else stored_strictness(self.folder)

    def history(self) -> TrainingHistory:
        return TrainingHistory.from_json(self._column("story"))

    def disk_bytes(self) -> int:
        return folder_bytes(self.folder)

    def finish(
        self, status: Status, history: TrainingHistory | None = None, error: str | None = None
    ) -> None:
        """Record how the run ended. Pass DONE only once the model is on the disk."""
        if status != Status.DONE:
            shutil.rmtree(self.folder, ignore_errors=True)
        with self.database.writing() as connection:
            connection.execute(
                "UPDATE runs SET status = ?, story = ?, error = ? WHERE key = ?",
                [status, history and history.to_json(), error, self.key],
            )

    def delete(self) -> None:
        if self.status == Status.ACTIVE:
            raise TenshotError(f"Run {self.number} is still training; cancel it first.")
        try:
            self._delete_row()
        except TenshotError:  # on a full disk even deleting a row needs room, so make some
            shutil.rmtree(self.folder, ignore_errors=True)
            self._delete_row()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.with_suffix(".lock").unlink(missing_ok=True)

    def _delete_row(self) -> None:
        with self.database.writing() as connection:
            connection.execute("DELETE FROM runs WHERE key = ?", [self.key])

    def _column(self, name: str) -> str:
        with self.database.reading() as connection:
            row = connection.execute(
                f"SELECT {name} FROM runs WHERE key = ?", [self.key]
            ).fetchone()
        if row is None:
            raise TenshotError(f"Run {self.number} was deleted in another tab; reload the page.")
        return str(row[0])


def fingerprint(examples: Iterable[Example]) -> str:
    """A hash that is equal for the same examples in any order."""
    return hashlib.sha256(json.dumps(sorted(set(examples))).encode()).hexdigest()


def begin_run(
    project: Project,
    examples: Sequence[Example],
    recipe: Recipe,
    started: float | None = None,
    renames: Renames | None = None,
) -> tuple[Run, BaseFileLock]:
    """A new run, and a lock to release when it ends.

    The system frees the lock however the process dies, which is how an interrupted run is known.
    """
    key = uuid.uuid4().hex
    lock = job_lock(project.database, key)
    inputs = {
        "project": project.id,
        "status": Status.ACTIVE,
        "recipe": json.dumps(asdict(recipe)),
        "fingerprint": fingerprint(examples),
    }
    with project.database.writing() as connection:
        for other, number in connection.execute(
            "SELECT key, number FROM runs WHERE project = :project AND status = :status"
            " AND recipe = :recipe AND fingerprint = :fingerprint",
            inputs,
        ):
            if _true_status(project.database, other, Status.ACTIVE) == Status.ACTIVE:
                raise RepeatError(f"Run {number} is training on these examples already.")
        with disk_errors("The run cannot start"):
            lock.acquire()
        inputs["renames"] = json.dumps(
            project.renames_in(connection) if renames is None else renames
        )
        connection.execute(
            "INSERT INTO runs SELECT :key, :project, coalesce(max(number), 0) + 1, :started,"
            " :status, NULL, :recipe, :fingerprint, NULL, :examples, :renames"
            " FROM runs WHERE project = :project",
            inputs
            | {"key": key, "started": started or time.time(), "examples": json.dumps(examples)},
        )
    return next(run for run in list_runs(project) if run.key == key), lock


def list_runs(project: Project) -> list[Run]:
    """Newest first."""
    database = project.database
    with database.reading() as connection:
        rows = connection.execute(
            "SELECT key, number, started, status, error, recipe, fingerprint, renames FROM runs"
            " WHERE project = ? ORDER BY number DESC",
            [project.id],
        )
        runs = []
        for key, number, started, stored, error, recipe, digest, renames in rows:
            # Tried inside the transaction, so that the run cannot finish in between.
            status = _true_status(database, key, Status(stored))
            recipe = Recipe.from_dict(json.loads(recipe))
            renames = stored_renames(json.loads(renames))
            runs.append(Run(database, key, number, started, status, error, recipe, digest, renames))
    return runs


def finished_runs(project: Project) -> list[Run]:
    """Newest first."""
    return [run for run in list_runs(project) if run.status == Status.DONE]


def _true_status(database: Database, key: str, stored: Status) -> Status:
    if stored != Status.ACTIVE:
        return stored
    try:
        with job_lock(database, key):
            return Status.INTERRUPTED
    except Timeout:
        return Status.ACTIVE
    except OSError:
        return Status.INTERRUPTED


def job_lock(database: Database, key: str) -> BaseFileLock:
    return FileLock(database.home / "runs" / f"{key}.lock", timeout=0, thread_local=False)
