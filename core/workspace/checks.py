"""Quality checks as background work, and each project's latest result."""

from typing import NamedTuple

from ..evaluation.check import Check, Fold, cross_validate
from ..examples.example import Example
from . import tasks
from .chain import Chain
from .project import Project
from .runs import fingerprint
from .worker import Worker


class StoredCheck(NamedTuple):
    check: Check
    fingerprint: str  # of the examples that it ran on


def stored_check(project: Project) -> StoredCheck | None:
    with project.database.reading() as connection:
        query = "SELECT result, fingerprint FROM checks WHERE project = ?"
        row = connection.execute(query, [project.id]).fetchone()
    return StoredCheck(Check.from_json(row[0]), row[1]) if row else None


def store_check(project: Project, stored: StoredCheck) -> None:
    with project.database.writing() as connection:
        row = [project.id, stored.fingerprint, stored.check.to_json()]
        connection.execute("INSERT OR REPLACE INTO checks VALUES (?, ?, ?)", row)


class CheckJob(Chain):
    def __init__(self, project: Project, worker: Worker) -> None:
        self._project = project
        self._round = self._rounds = 0
        super().__init__(worker, self._check)

    @property
    def progress(self) -> tuple[float, str]:
        if not self.job or not self._rounds:
            return 0.0, self.job.progress.task if self.job else "Starting"
        steps = self.job.steps
        done = self._round + (steps[-1].fraction if steps else 0)
        task = "Waiting for a training run" if self.job.is_waiting else "Training and testing"
        return done / self._rounds, f"{task}: round {self._round + 1} of {self._rounds}"

    def _check(self) -> None:
        project = self._project
        examples, recipe = project.entries().own_examples, project.recipe()
        device, rejected = project.device(), project.rejections()
        survey = self.do(tasks.survey, examples, recipe, device)

        def run_fold(kept: list[Example], left_out: list[Example], number: int, total: int) -> Fold:
            self._round, self._rounds = number, total
            return self.do(tasks.fold, kept, left_out, recipe, rejected, device, survey.crutches)

        check = cross_validate(examples, recipe.seed, survey, run_fold)
        store_check(project, StoredCheck(check, fingerprint(examples)))
