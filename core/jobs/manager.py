"""Start and find the app's background work, which every tab shares and none owns."""

import hashlib
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from filelock import BaseFileLock, Timeout

from ..errors import TenshotError
from ..evaluation.gain import MIN_TEST_MESSAGES
from ..evaluation.quality import cross_validate
from ..examples.example import check_trainable
from ..model.folder import store_strictness
from ..model.traffic import RANDOM
from ..progress import Report
from ..recipe import EVERYDAY_PRESETS, PRESETS
from ..workspace.checks import StoredCheck, store_check
from ..workspace.database import Database
from ..workspace.experiments import StoredExperiment, list_experiments
from ..workspace.messages import MessageLog
from ..workspace.project import Project
from ..workspace.projects import list_projects
from ..workspace.runs import Run, Status, begin_run, fingerprint, job_lock
from .job import Job, Result, ThreadJob
from .task_names import tasks
from .worker import Worker

Arguments = ParamSpec("Arguments")
Task = Callable[Concatenate[Report, str, Arguments], Result]
Key = tuple[str, Hashable]  # a kind of work, and what it works on

REMEMBERED_PREVIEWS = 24
POLL_SECONDS = 0.2
WARM_UP_DELAY_SECONDS = 1  # in which the browser has the processor to draw the first screen


class JobManager:
    """Own the two workers, and keep the latest job under each key, where any tab can find it."""

    def __init__(self, home: Path) -> None:
        self.database = Database(home)
        self._trainer = Worker(slots=1)
        # A second process, so that previews and tests answer while a model trains.
        self._helper = Worker(slots=8)
        self._lock = threading.RLock()
        self._jobs: dict[Key, Job[Any]] = {}  # the oldest first

    def find(self, key: Key, *inputs: object) -> Job[Any] | None:
        """Return the key's latest job. If inputs are given, it must have been started with them."""
        job = self._jobs.get(key)
        return job if job and inputs in ((), job.inputs) else None

    def forget(self, key: Key) -> None:
        with self._lock:
            if job := self._jobs.pop(key, None):
                job.cancel()

    def start(
        self,
        key: Key,
        device: str,
        task: Task[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """Run a task in the helper, with `args` as the job's inputs."""
        return self._register(key, lambda: self._helper.submit(task, (device, *args)), args)

    def start_thread(self, key: Key, work: Callable[[ThreadJob], object]) -> Job[Any]:
        """Run work in a thread of the app, so that an API key in it reaches no other process."""
        return self._register(key, lambda: ThreadJob(work))

    def preview(
        self,
        device: str,
        task: Task[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """Return the job that all who make this call share, and start it if it is new or failed."""
        key = _preview_key(device, task, args)
        with self._lock:
            job = self._recall(key)
            if job is None or job.error is not None or job.cancelled:
                job = self._register(key, lambda: self._helper.submit(task, (device, *args)))
            for old in self._keys("preview")[:-REMEMBERED_PREVIEWS]:
                del self._jobs[old]
        return job

    def find_preview(self, device: str, task: object, *args: object) -> Job[Any] | None:
        return self._recall(_preview_key(device, task, args))

    def download(self, encoder: str) -> Job[None]:
        return self.preview("auto", tasks.download, encoder)

    def train(self, project: Project) -> Run:
        """Queue a run, whose job is found under ("train", run.key)."""
        entries = project.entries()
        recipe = project.recipe(entries)
        examples, test_texts = entries.examples, [row.text for row in entries.test_set]
        check_trainable(examples, recipe.descriptions)
        inputs = project.device(), examples, recipe, project.rejections()
        is_measured = sum(label.source == RANDOM for label in entries.labels) >= MIN_TEST_MESSAGES
        log = MessageLog(project).for_training() if is_measured else None
        with self._lock:
            run, lock = begin_run(project, examples, recipe)
            record = partial(_record_run, project, run, lock)
            arguments = *inputs, run.folder, test_texts, entries.labels, log
            submit = partial(self._trainer.submit, tasks.train, arguments, on_end=record)
            self._register(("train", run.key), submit)
        return run

    def runs_ahead(self, run: Run) -> int:
        with self._lock:
            keys = self._keys("train")
            earlier = [self._jobs[key] for key in keys[: keys.index(("train", run.key))]]
        return sum(not job.ended.is_set() for job in earlier)

    def check(self, project: Project) -> None:
        """Start a quality check, whose job is found under ("check", project.id)."""
        self.start_thread(("check", project.id), partial(self._check, project))

    def run_experiment(self, project: Project, stored: StoredExperiment) -> None:
        """Start or resume an experiment, whose job is found under ("experiment", stored.id)."""
        stored.mark(Status.ACTIVE)
        self.continue_experiment(project, stored)

    def continue_experiment(self, project: Project, stored: StoredExperiment) -> None:
        """Work on an active experiment, which an earlier or another copy of the app may have begun."""
        work = partial(self._run_trials, stored, project.device())
        self.start_thread(("experiment", stored.id), work)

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
        if not self.find(key := ("warm-up", None)):
            self.start_thread(key, lambda _: self._warm_up(device))

    def close(self) -> None:
        self._trainer.close()
        self._helper.close()

    def _register(
        self, key: Key, launch: Callable[[], Job[Any]], inputs: tuple[object, ...] = ()
    ) -> Job[Any]:
        """Launch a job in place of the key's last, unless that is under way with the same inputs."""
        with self._lock:
            job = self.find(key, *inputs)
            if job is None or job.ended.is_set() or job.cancelled:
                self.forget(key)
                job = launch()
                job.inputs = inputs
                self._jobs[key] = job
        return job

    def _recall(self, key: Key) -> Job[Any] | None:
        """Return the key's job, and make it the newest, so that it is dropped last."""
        with self._lock:
            if job := self._jobs.pop(key, None):
                self._jobs[key] = job
        return job

    def _keys(self, kind: str) -> list[Key]:
        return [key for key in self._jobs if key[0] == kind]

    def _warm_up(self, device: str) -> None:
        time.sleep(WARM_UP_DELAY_SECONDS)
        default, *others = (PRESETS[name] for name in EVERYDAY_PRESETS)
        self._trainer.submit(tasks.hardware, (device,))
        self.resume_experiments()
        self.download(default.encoder).ended.wait()
        self.preview(device, tasks.warm_up, default).ended.wait()
        for recipe in others:
            self.download(recipe.encoder).ended.wait()

    def _check(self, project: Project, job: ThreadJob) -> None:
        # Each step queues by itself, so that a training run can go ahead between two of them.
        def step(task: Callable[..., Any], listener: Report, *arguments: object) -> Any:
            return job.wait_for(self._trainer.submit(task, arguments, listener))

        entries, device, rejected = project.entries(), project.device(), project.rejections()
        examples, recipe = entries.human_examples, project.recipe(entries)
        steps = partial(step, tasks.find_patterns), partial(step, tasks.train_and_test)
        check = cross_validate(examples, recipe, device, job.report, *steps, rejected)
        store_check(project, StoredCheck(check, fingerprint(examples)))

    def _run_trials(self, stored: StoredExperiment, device: str, job: ThreadJob) -> None:
        # One experiment runs at a time. The lock is a file's, so a second copy of the app waits too.
        lock = job_lock(stored.database, "experiments")
        while not job.cancelled and not lock.is_locked:
            with suppress(Timeout):
                lock.acquire(timeout=POLL_SECONDS)
        if not lock.is_locked:
            return
        try:
            done = stored.outcomes()
            for trial in stored.plan().queue:
                if not stored.is_active():  # another copy of the app may have cancelled it
                    return
                if trial.key not in done:
                    outcome = job.wait_for(self._trainer.submit(tasks.trial, (device, trial)))
                    stored.add({trial.key: outcome})
            stored.mark(Status.DONE)
        except TenshotError as error:
            # If it was the app that stopped the job, the experiment stays active, to be resumed.
            if not (job.step and job.step.cancelled):
                stored.mark(Status.FAILED, str(error))
        finally:
            lock.release()


def _preview_key(device: str, task: object, args: tuple[object, ...]) -> Key:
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
    job.value, job.latest = None, {}  # they are large, and the run has stored them
    lock.release()
