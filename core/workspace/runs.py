"""Store training runs: each is a row in the database, and a model folder beside it."""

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
        """Return its examples, the names that stood in for intents without any, and its labels."""
        return with_fallback_names(self.examples(), self.recipe.descriptions) + as_examples(
            self.labels
        )

    def strictness(self) -> float:
        """Return the strictness as last chosen, which may be later than the training."""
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
        update = "UPDATE runs SET status = ?, story = ?, error = ? WHERE key = ?"
        self.database.write(update, status, history and history.to_json(), error, self.key)

    def delete(self) -> None:
        if self.status == Status.ACTIVE:
            raise TenshotError(f"Run {self.number} is still training; cancel it first.")
        delete = "DELETE FROM runs WHERE key = ?"
        try:
            self.database.write(delete, self.key)
        except TenshotError:  # on a full disk even deleting a row needs room, so make some
            shutil.rmtree(self.folder, ignore_errors=True)
            self.database.write(delete, self.key)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.with_suffix(".lock").unlink(missing_ok=True)

    def _column(self, name: str) -> str:
        for [value] in self.database.read(f"SELECT {name} FROM runs WHERE key = ?", self.key):
            return str(value)
        raise TenshotError(f"Run {self.number} was deleted in another tab; reload the page.")


def fingerprint(examples: Iterable[Example]) -> str:
    """Return a hash that is equal for the same examples in any order."""
    return hashlib.sha256(json.dumps(sorted(set(examples))).encode()).hexdigest()


def begin_run(
    project: Project,
    examples: Sequence[Example],
    recipe: Recipe,
    started: float | None = None,
    renames: Renames | None = None,
) -> tuple[Run, BaseFileLock]:
    """Return a new run, and a lock to release when it ends.

    The system frees the lock however the process dies, which is how an interrupted run is known.
    """
    key, digest, stored_recipe = uuid.uuid4().hex, fingerprint(examples), json.dumps(asdict(recipe))
    lock = job_lock(project.database, key)
    with project.database.writing():
        runs = list_runs(project)
        for run in runs:
            if (run.status, run.fingerprint, run.recipe) == (Status.ACTIVE, digest, recipe):
                raise RepeatError(f"Run {run.number} is training on these examples already.")
        with disk_errors("The run cannot start"):
            lock.acquire()
        number, started = runs[0].number + 1 if runs else 1, started or time.time()
        renames = project.renames() if renames is None else renames
        insert = "INSERT INTO runs VALUES (?, ?, ?, ?, ?, NULL, ?, ?, NULL, ?, ?)"
        inputs = stored_recipe, digest, json.dumps(examples), json.dumps(renames)
        project.database.write(insert, key, project.id, number, started, Status.ACTIVE, *inputs)
    run = Run(project.database, key, number, started, Status.ACTIVE, None, recipe, digest, renames)
    return run, lock


def list_runs(project: Project) -> list[Run]:
    """Return the runs, the newest first."""
    database, runs = project.database, []
    columns = "key, number, started, status, error, recipe, fingerprint, renames"
    query = f"SELECT {columns} FROM runs WHERE project = ? ORDER BY number DESC"
    with database.reading():  # so that no run can finish between reading its row and its lock
        rows = database.read(query, project.id)
        for key, number, started, stored, error, recipe, digest, renames in rows:
            is_dead = stored == Status.ACTIVE and not _is_locked(database, key)
            status = Status.INTERRUPTED if is_dead else Status(stored)
            recipe = Recipe.from_dict(json.loads(recipe))
            renames = stored_renames(json.loads(renames))
            runs.append(Run(database, key, number, started, status, error, recipe, digest, renames))
    return runs


def finished_runs(project: Project) -> list[Run]:
    return [run for run in list_runs(project) if run.status == Status.DONE]


def _is_locked(database: Database, key: str) -> bool:
    try:
        with job_lock(database, key):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def job_lock(database: Database, key: str) -> BaseFileLock:
    return FileLock(database.home / "runs" / f"{key}.lock", timeout=0, thread_local=False)
