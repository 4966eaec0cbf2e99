"""The app's background work. One manager serves every tab, and outlives them."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from filelock import BaseFileLock, Timeout

from ..drafting.collecting import Collected, from_connection
from ..drafting.connection import Connection
from ..drafting.request import DraftRequest
from ..errors import TenshotError
from ..evaluation.gain import MIN_TEST_MESSAGES
from ..evaluation.quality import cross_validate
from ..examples.example import check_trainable
from ..model.folder import store_strictness
from ..model.traffic import RANDOM
from ..progress import Progress, Report, silent
from ..recipe import EVERYDAY_PRESETS, PRESETS
from ..workspace.checks import StoredCheck, store_check
from ..workspace.database import Database
from ..workspace.experiments import StoredExperiment, list_experiments
from ..workspace.messages import MessageLog
from ..workspace.project import Project
from ..workspace.projects import list_projects
from ..workspace.runs import Run, Status, begin_run, fingerprint, job_lock
from .interface import tasks
from .worker import Job, JobSequence, Result, Worker

Arguments = ParamSpec("Arguments")
Task = Callable[Concatenate[Report, str, Arguments], Result]
Key = tuple[str, Hashable]  # a kind of work, and what it works on

REMEMBERED_PREVIEWS = 24
POLL_SECONDS = 0.2


class JobManager:
    def __init__(self, home: Path) -> None:
        self.database = Database(home)
        self._trainer = Worker(slots=1)
        # A second process, so that previews and tests answer while a model trains.
        self._helper = Worker(slots=8)
        self._lock = threading.RLock()
        self._jobs: dict[Key, tuple[object, Job[Any]]] = {}  # each with the version of its inputs
        self._warming_up = threading.Lock()

    def find(self, key: Key, version: object = None) -> Job[Any] | None:
        """The latest job under this key, if it was started for this version of its inputs."""
        started_for, job = self._jobs.get(key, (None, None))
        return job if started_for == version else None

    def start(
        self,
        key: Key,
        version: object,
        device: str,
        task: Task[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """A job for the helper, which any tab can find again. It ends the key's earlier one,
        unless that is the same job and is still under way.
        """
        with self._lock:
            same = self.find(key, version)
            if same and not (same.ended.is_set() or same.cancelled):
                return same
            self.forget(key)
            job = self._helper.submit(task, (device, *args))
            self._jobs[key] = version, job
        return job

    def preview(
        self,
        device: str,
        task: Task[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """A job that all who ask the same share. One that failed is tried again."""
        key = preview_key(device, task, *args)
        with self._lock:
            job = self.find(key)
            if job is None or job.error is not None or job.cancelled:
                job = self.start(key, None, device, task, *args, **kwargs)
            self._jobs[key] = self._jobs.pop(key)  # now the most recent
            for old in self._keys("preview")[:-REMEMBERED_PREVIEWS]:
                del self._jobs[old]
        return job

    def forget(self, key: Key) -> None:
        with self._lock:
            if key in self._jobs:
                self._jobs.pop(key)[1].cancel()

    def download(self, encoder: str) -> Job[None]:
        return self.preview("auto", tasks.download, encoder)

    def train(self, project: Project) -> Run:
        """Queue a run, whose job is found under ("train", run.key)."""
        entries, recipe = project.entries(), project.recipe()
        examples, test_texts = entries.examples, [row.text for row in entries.test_set]
        check_trainable(examples, recipe.descriptions)
        inputs = project.device(), examples, recipe, project.rejections()
        is_measured = sum(label.source == RANDOM for label in entries.labels) >= MIN_TEST_MESSAGES
        log = MessageLog(project).for_training() if is_measured else None
        with self._lock:
            run, lock = begin_run(project, examples, recipe)
            record = partial(_record_run, project, run, lock)
            arguments = *inputs, run.folder, test_texts, entries.labels, log
            job = self._trainer.submit(tasks.train, arguments, on_end=record)
            self._jobs["train", run.key] = None, job
        return run

    def runs_ahead(self, run: Run) -> int:
        with self._lock:
            keys = self._keys("train")
            earlier = [self._jobs[key][1] for key in keys[: keys.index(("train", run.key))]]
        return sum(not job.ended.is_set() for job in earlier)

    def check(self, project: Project) -> None:
        """Start a quality check, whose job is found under ("check", project.id)."""
        self._start_sequence(("check", project.id), partial(_check, project))

    def draft(self, project: Project, request: DraftRequest, connection: Connection) -> None:
        """Ask for drafts, whose job is found under ("draft", project.id) until it is forgotten."""
        with self._lock:
            earlier = self.find(("draft", project.id))
            if not (earlier and earlier.value):
                self.ask(("draft", project.id), partial(from_connection, request, connection))

    def ask(self, key: Key, work: Callable[[Report], object]) -> None:
        """Start work that calls a language model, unless the key's earlier job is under way.

        It only waits, so it runs in a thread here, and the API key reaches no other process.
        """
        with self._lock:
            if (earlier := self.find(key)) is None or earlier.ended.is_set():
                job: Job[object] = Job(stop=lambda: None)
                self._jobs[key] = None, job
                threading.Thread(target=_ask, args=[job, work], daemon=True).start()

    def hold_drafts(self, project: Project, collected: Collected) -> None:
        """Keep pasted drafts as `draft` does, so that a reload does not lose them."""
        job: Job[Collected] = Job(stop=lambda: None)
        job.end(collected)
        with self._lock:
            self.forget(("draft", project.id))
            self._jobs["draft", project.id] = None, job

    def run_experiment(self, project: Project, stored: StoredExperiment) -> None:
        """Start or resume an experiment, whose job is found under ("experiment", stored.id)."""
        stored.mark(Status.ACTIVE)
        self.continue_experiment(project, stored)

    def continue_experiment(self, project: Project, stored: StoredExperiment) -> None:
        """Work on an active experiment, which an earlier or another copy of the app may have begun."""
        work = partial(_run_experiment, stored, project.device())
        self._start_sequence(("experiment", stored.id), work)

    def cancel_experiment(self, stored: StoredExperiment) -> None:
        self.forget(("experiment", stored.id))
        stored.mark(Status.CANCELLED)

    def resume_experiments(self) -> None:
        for project in list_projects(self.database):
            for stored in reversed(list_experiments(project)):
                if stored.status == Status.ACTIVE:
                    self.continue_experiment(project, stored)

    def warm_up(self, device: str) -> None:
        """Download the encoders and start both workers, once, while the user reads a page."""
        if self._warming_up.acquire(blocking=False):
            threading.Thread(target=self._warm_up, args=[device], daemon=True).start()

    def close(self) -> None:
        self._trainer.close()
        self._helper.close()

    def _keys(self, kind: str) -> list[Key]:
        return [key for key in self._jobs if key[0] == kind]

    def _start_sequence(self, key: Key, work: Callable[[JobSequence], None]) -> None:
        with self._lock:
            if (job := self.find(key)) is None or job.ended.is_set():
                self._jobs[key] = None, JobSequence(self._trainer, work)

    def _warm_up(self, device: str) -> None:
        default, *others = (PRESETS[name] for name in EVERYDAY_PRESETS)
        self._trainer.submit(tasks.hardware, (device,))
        self.resume_experiments()
        self.download(default.encoder).ended.wait()
        self.preview(device, tasks.warm_up, default).ended.wait()
        for recipe in others:
            self.download(recipe.encoder).ended.wait()


def preview_key(device: str, task: object, *args: object) -> Key:
    return "preview", hashlib.sha256(repr((device, task, args)).encode(errors="replace")).digest()


def _record_run(project: Project, run: Run, lock: BaseFileLock, job: Job[Any]) -> None:
    with suppress(TenshotError):  # if even this cannot be written, the run reads as interrupted
        if job.cancelled:
            run.finish(Status.CANCELLED)
        elif job.error is not None:
            run.finish(Status.FAILED, error=job.error)
        else:
            chosen = project.settings().get("strictness")
            if chosen not in (None, run.recipe.strictness):  # it was moved during the training
                store_strictness(run.folder, chosen)
            run.finish(Status.DONE, job.value)
    job.value, job.steps, job.latest = None, [], {}  # the run has them now
    lock.release()


def _check(project: Project, job: JobSequence) -> None:
    examples, step = project.entries().own_examples, partial(job.run, tasks.check_step)
    device, rejected = project.device(), project.rejections()
    check = cross_validate(examples, project.recipe(), device, job.report, rejected, step)
    store_check(project, StoredCheck(check, fingerprint(examples)))


def _ask(job: Job[object], work: Callable[[Report], object]) -> None:
    def report(event: Progress) -> None:
        if job.cancelled:
            raise TenshotError("The job was cancelled.")
        job.report(event)

    value, problem = None, None
    try:
        value = work(report)
    except TenshotError as error:
        problem = str(error)
    finally:
        job.end(value, problem)


def _run_experiment(stored: StoredExperiment, device: str, job: JobSequence) -> None:
    # One runs at a time. The lock is a file's, so a second copy of the app waits too.
    turn = job_lock(stored.database, "experiments")
    while not job.cancelled and not turn.is_locked:
        with suppress(Timeout):
            turn.acquire(timeout=POLL_SECONDS)
    try:
        if turn.is_locked:
            done = stored.outcomes()
            for trial in stored.plan().queue:
                if not stored.is_active():  # another copy of the app may have cancelled it
                    return
                if trial.key not in done:
                    stored.add({trial.key: job.run(tasks.trial, silent, device, trial)})
            stored.mark(Status.DONE)
    except TenshotError as error:
        # If it was the app that stopped the job, the experiment stays active, to be resumed.
        if not (job.current and job.current.cancelled):
            stored.mark(Status.FAILED, str(error))
    finally:
        turn.release()
