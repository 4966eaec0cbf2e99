"""Quality checks as background work, and each project's latest result."""

import threading
from collections.abc import Callable
from typing import Any, Concatenate, NamedTuple

from ..errors import TenshotError
from ..evaluation.check import Check, Fold, cross_validate
from ..examples.example import Example
from ..progress import Report
from . import tasks
from .project import Project
from .runs import fingerprint
from .worker import Arguments, Job, Result, Worker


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


class CheckJob:
    """Each round is a job of its own, so that a training run can go ahead between two of them."""

    def __init__(self, project: Project, worker: Worker) -> None:
        self.ended = threading.Event()
        self.error: str | None = None
        self._worker = worker
        self._job: Job[Any] | None = None
        self._cancelled = False
        self._round = self._rounds = 0
        threading.Thread(target=self._run, args=[project], daemon=True).start()

    @property
    def progress(self) -> tuple[float, str]:
        if not self._job or not self._rounds:
            return 0.0, self._job.progress.task if self._job else "Starting"
        steps = self._job.steps
        done = self._round + (steps[-1].fraction if steps else 0)
        task = "Waiting for a training run" if self._job.is_waiting else "Training and testing"
        return done / self._rounds, f"{task}: round {self._round + 1} of {self._rounds}"

    def cancel(self) -> None:
        self._cancelled = True
        if self._job:
            self._worker.cancel(self._job)

    def _run(self, project: Project) -> None:
        try:
            examples, recipe = project.entries().examples, project.recipe()
            device, rejected = project.settings().get("device", "auto"), project.rejections()
            survey = self._do(tasks.survey, examples, recipe, device)

            def run_fold(
                kept: list[Example], left_out: list[Example], number: int, total: int
            ) -> Fold:
                self._round, self._rounds = number, total
                return self._do(
                    tasks.fold, kept, left_out, recipe, rejected, device, survey.crutches
                )

            check = cross_validate(examples, recipe.seed, survey, run_fold)
            store_check(project, StoredCheck(check, fingerprint(examples)))
        except TenshotError as error:
            self.error = None if self._cancelled else str(error)
        finally:
            self.ended.set()

    def _do(
        self,
        task: Callable[Concatenate[Report, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        job = self._worker.submit(task, *args, **kwargs)
        self._job = job
        if self._cancelled:
            self._worker.cancel(job)
        return job.result()
