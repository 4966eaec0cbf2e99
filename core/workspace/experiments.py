"""A project's experiments: each one's plan, and every trial as soon as it has finished."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..errors import TenshotError
from ..lab.experiment import Experiment, Trial
from ..lab.outcome import Outcome, Outcomes
from .database import Database, RepeatError
from .project import Project
from .runs import Status


@dataclass(frozen=True)
class StoredExperiment:
    database: Database
    id: int
    kind: str
    title: str
    started: float
    status: Status
    error: str | None

    def plan(self) -> Experiment:
        return _plan(self.database, self.id)

    def outcomes(self) -> dict[str, Outcome]:
        trials = self.plan().trials
        return {trials[c][s].key: Outcome.from_json(stored) for c, s, stored in self.rows()}

    def rows(self) -> list[tuple[int, int, str]]:
        """Each outcome by contender and seed, as a trial's key changes with new recipe fields."""
        with self.database.reading() as connection:
            query = "SELECT contender, seed, outcome FROM trials WHERE experiment = ?"
            return connection.execute(query, [self.id]).fetchall()

    def add(self, outcomes: Outcomes) -> None:
        rows = [
            (self.id, contender, seed, outcomes[trial.key].to_json())
            for contender, seed, trial in _positions(self.plan())
            if trial.key in outcomes
        ]
        with self.database.writing() as connection:
            connection.executemany("INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?)", rows)

    def is_active(self) -> bool:
        """Return whether it is active now, as `status` is from when it was listed."""
        with self.database.reading() as connection:
            query = "SELECT 1 FROM experiments WHERE id = ? AND status = ?"
            return connection.execute(query, [self.id, Status.ACTIVE]).fetchone() is not None

    def mark(self, status: Status, error: str | None = None) -> None:
        with self.database.writing() as connection:
            update = "UPDATE experiments SET status = ?, error = ? WHERE id = ?"
            connection.execute(update, [status, error, self.id])

    def delete(self) -> None:
        with self.database.writing() as connection:
            connection.execute("DELETE FROM experiments WHERE id = ?", [self.id])


def add_experiment(
    project: Project,
    title: str,
    plan: Experiment,
    status: Status = Status.ACTIVE,
    started: float | None = None,
) -> StoredExperiment:
    row = plan.kind, title, started or time.time(), status, None
    stored = plan.to_json()
    with project.database.writing() as connection:
        same = "SELECT 1 FROM experiments WHERE project = ? AND status = ? AND plan = ?"
        if connection.execute(same, [project.id, Status.ACTIVE, stored]).fetchone():
            raise RepeatError(f"This {plan.kind} is running already.")
        insert = "INSERT INTO experiments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        [[key]] = connection.execute(insert, [project.id, *row, stored])
    return StoredExperiment(project.database, key, *row)


def list_experiments(project: Project) -> list[StoredExperiment]:
    """Newest first."""
    with project.database.reading() as connection:
        rows = connection.execute(
            "SELECT id, kind, title, started, status, error FROM experiments"
            " WHERE project = ? ORDER BY id DESC",
            [project.id],
        )
        return [
            StoredExperiment(project.database, key, kind, title, started, Status(status), error)
            for key, kind, title, started, status, error in rows
        ]


def _positions(plan: Experiment) -> Iterator[tuple[int, int, Trial]]:
    for contender, trials in enumerate(plan.trials):
        for seed, trial in enumerate(trials):
            yield contender, seed, trial


@lru_cache(maxsize=8)
def _plan(database: Database, key: int) -> Experiment:
    with database.reading() as connection:
        row = connection.execute("SELECT plan FROM experiments WHERE id = ?", [key]).fetchone()
    if row is None:
        raise TenshotError("This experiment was deleted in another tab; reload the page.")
    return Experiment.from_json(row[0])
