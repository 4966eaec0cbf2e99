"""Store a project's experiments: each plan, and every trial as soon as it has finished."""

import time
from dataclasses import dataclass
from functools import lru_cache

from ..errors import TenshotError
from ..lab.experiment import Experiment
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
        """Return each outcome by contender and seed, as a trial's key changes with the recipe."""
        query = "SELECT contender, seed, outcome FROM trials WHERE experiment = ?"
        return self.database.read(query, self.id)

    def add(self, outcomes: Outcomes) -> None:
        rows = [
            (self.id, contender, seed, outcomes[trial.key].to_json())
            for contender, trials in enumerate(self.plan().trials)
            for seed, trial in enumerate(trials)
            if trial.key in outcomes
        ]
        self.database.write_many("INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?)", rows)

    def is_active(self) -> bool:
        """Return whether it is active now, as `status` is from when it was listed."""
        query = "SELECT 1 FROM experiments WHERE id = ? AND status = ?"
        return bool(self.database.read(query, self.id, Status.ACTIVE))

    def mark(self, status: Status, error: str | None = None) -> None:
        update = "UPDATE experiments SET status = ?, error = ? WHERE id = ?"
        self.database.write(update, status, error, self.id)

    def delete(self) -> None:
        self.database.write("DELETE FROM experiments WHERE id = ?", self.id)


def add_experiment(
    project: Project,
    title: str,
    plan: Experiment,
    status: Status = Status.ACTIVE,
    started: float | None = None,
) -> StoredExperiment:
    row = plan.kind, title, started or time.time(), status, None
    database, stored = project.database, plan.to_json()
    with database.writing():
        same = "SELECT 1 FROM experiments WHERE project = ? AND status = ? AND plan = ?"
        if database.read(same, project.id, Status.ACTIVE, stored):
            raise RepeatError(f"This {plan.kind} is running already.")
        insert = "INSERT INTO experiments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        [[key]] = database.write(insert, project.id, *row, stored)
    return StoredExperiment(database, key, *row)


def list_experiments(project: Project) -> list[StoredExperiment]:
    """Return the experiments, the newest first."""
    query = "SELECT id, kind, title, started, status, error FROM experiments WHERE project = ?"
    rows = project.database.read(f"{query} ORDER BY id DESC", project.id)
    return [
        StoredExperiment(project.database, key, kind, title, started, Status(status), error)
        for key, kind, title, started, status, error in rows
    ]


@lru_cache(maxsize=8)
def _plan(database: Database, key: int) -> Experiment:
    for [stored] in database.read("SELECT plan FROM experiments WHERE id = ?", key):
        return Experiment.from_json(stored)
    raise TenshotError("This experiment was deleted in another tab; reload the page.")
