"""Run a project's experiments in the background, one at a time, and take them up after a restart."""

import threading
from contextlib import suppress

from filelock import Timeout

from ..errors import TenshotError
from ..lab.experiment import Experiment, Trial
from . import lab_tasks
from .chain import Chain
from .database import Database
from .experiments import StoredExperiment, add_experiment, list_experiments
from .project import Project
from .projects import list_projects
from .runs import Status, job_lock
from .worker import Worker

POLL_SECONDS = 0.2


class ExperimentJob(Chain):
    def __init__(self, stored: StoredExperiment, device: str, worker: Worker) -> None:
        self.trial: Trial | None = None  # None while another experiment has the turn
        self._stored, self._device = stored, device
        super().__init__(worker, self._take_turn)

    def _take_turn(self) -> None:
        # A file's lock, so that a second copy of the app waits too and then finds the work done.
        turn = job_lock(self._stored.database, "experiments")
        while not self.cancelled and not turn.is_locked:
            with suppress(Timeout):
                turn.acquire(timeout=POLL_SECONDS)
        try:
            if turn.is_locked:
                self._run_trials()
        except TenshotError as error:
            # If it was the app that stopped the job, the experiment stays active, to be resumed.
            if not (self.job and self.job.cancelled):
                self._stored.mark(Status.FAILED, str(error))
        finally:
            turn.release()

    def _run_trials(self) -> None:
        done = self._stored.outcomes()
        for trial in self._stored.plan().queue:
            if trial.key not in done:
                self.trial = trial
                self._stored.add({trial.key: self.do(lab_tasks.trial, trial, self._device)})
        self._stored.mark(Status.DONE)


class Laboratory:
    def __init__(self, database: Database, worker: Worker) -> None:
        self._database, self._worker = database, worker
        self._jobs: dict[int, ExperimentJob] = {}
        self._lock = threading.Lock()

    def start(self, project: Project, title: str, plan: Experiment) -> StoredExperiment:
        stored = add_experiment(project, title, plan)
        self.resume(project, stored)
        return stored

    def resume(self, project: Project, stored: StoredExperiment) -> None:
        with self._lock:
            job = self._jobs.get(stored.id)
            if job is None or job.ended.is_set() or job.cancelled:
                stored.mark(Status.ACTIVE)
                self._jobs[stored.id] = ExperimentJob(stored, project.device(), self._worker)

    def resume_interrupted(self) -> None:
        for project in list_projects(self._database):
            for stored in reversed(list_experiments(project)):
                if stored.status == Status.ACTIVE:
                    self.resume(project, stored)

    def cancel(self, stored: StoredExperiment) -> None:
        if job := self.job_of(stored):
            job.cancel()
        stored.mark(Status.CANCELLED)

    def job_of(self, stored: StoredExperiment) -> ExperimentJob | None:
        job = self._jobs.get(stored.id)
        return job if job and not job.ended.is_set() and not job.cancelled else None
