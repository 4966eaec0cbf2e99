"""The app's workspace and its background jobs. One instance serves every tab, and outlives them."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate

from filelock import BaseFileLock

from ..errors import TenshotError
from ..examples.example import check_trainable
from ..progress import Report
from ..training.recipe import EVERYDAY_PRESETS, PRESETS
from . import tasks
from .checks import CheckJob
from .database import Database
from .laboratory import Laboratory
from .messages import Messages
from .project import Project
from .runs import Run, Status, begin_run
from .story import Story
from .worker import Arguments, Job, Result, Worker

REMEMBERED_PREVIEWS = 24


class Studio:
    def __init__(self, home: Path) -> None:
        self.database = Database(home)
        self._trainer = Worker(slots=1)
        # A second process, so that previews and tests answer while a model trains.
        self._helper = Worker(slots=8)
        self.lab = Laboratory(self.database, self._trainer)
        self._lock = threading.Lock()
        self._previews: OrderedDict[bytes, Job[Any]] = OrderedDict()
        self._slots: dict[Hashable, tuple[object, Job[Any]]] = {}
        self._training: dict[str, Job[Story]] = {}
        self._checks: dict[int, CheckJob] = {}
        self._is_warm = False

    def warm_up(self) -> None:
        """Download the encoders and start both workers while the user reads the first page."""
        with self._lock:
            if self._is_warm:
                return
            self._is_warm = True
        threading.Thread(target=self._warm_up, daemon=True).start()

    def preview(
        self,
        task: Callable[Concatenate[Report, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """A job for the helper, shared by all who ask the same. One that failed is tried again."""
        key = hashlib.sha256(repr((task.__name__, args, kwargs)).encode(errors="replace")).digest()
        with self._lock:
            job = self._previews.pop(key, None)
            if job is None or job.error is not None or job.cancelled:
                job = self._helper.submit(task, *args, **kwargs)
            self._previews[key] = job
            if len(self._previews) > REMEMBERED_PREVIEWS:
                self._previews.popitem(last=False)
        return job

    def start(
        self,
        slot: Hashable,
        version: object,
        task: Callable[Concatenate[Report, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        """A long job for the helper, which any tab can find again. It ends the slot's earlier one."""
        self.forget(slot)
        job = self._helper.submit(task, *args, **kwargs)
        self._slots[slot] = version, job
        return job

    def started(self, slot: Hashable, version: object) -> Job[Any] | None:
        """The slot's job, if it was started for this version of its inputs."""
        started_for, job = self._slots.get(slot, (None, None))
        return job if started_for == version else None

    def forget(self, slot: Hashable) -> None:
        with self._lock:
            if slot in self._slots:
                self._helper.cancel(self._slots.pop(slot)[1])

    def abandon(self, job: Job[Any]) -> None:
        self._helper.cancel(job)

    def train(self, project: Project) -> Run:
        examples, recipe = project.entries().examples, project.recipe()
        check_trainable(examples, recipe.descriptions)
        device, rejected = project.device(), project.rejections()
        run, lock = begin_run(project, examples, recipe)
        log = Messages(project) if project.settings().get("unlabelled") else None
        job = self._trainer.submit(tasks.train, examples, recipe, rejected, device, run.folder, log)
        self._training[run.key] = job
        threading.Thread(target=self._record, args=[run, job, lock], daemon=True).start()
        return run

    def job_of(self, run: Run) -> Job[Story] | None:
        """None once the run has ended, or if another copy of the app is training it."""
        return self._training.get(run.key)

    def runs_ahead(self, job: Job[Story]) -> int:
        others = list(self._training.values())
        return sum(other.number < job.number and not other.ended.is_set() for other in others)

    def cancel(self, run: Run) -> None:
        if job := self.job_of(run):
            self._trainer.cancel(job)

    def check(self, project: Project) -> None:
        with self._lock:
            if (job := self.check_of(project)) is None or job.ended.is_set():
                self._checks[project.id] = CheckJob(project, self._trainer)

    def check_of(self, project: Project) -> CheckJob | None:
        return self._checks.get(project.id)

    def close(self) -> None:
        self._trainer.close()
        self._helper.close()

    def _record(self, run: Run, job: Job[Story], lock: BaseFileLock) -> None:
        job.ended.wait()
        with suppress(TenshotError):  # if even this cannot be written, the run reads as interrupted
            if job.cancelled:
                run.finish(Status.CANCELLED)
            elif job.error is not None:
                run.finish(Status.FAILED, error=job.error)
            else:
                run.finish(Status.DONE, job.result())
        lock.release()
        del self._training[run.key]

    def _warm_up(self) -> None:
        default, *others = (PRESETS[name] for name in EVERYDAY_PRESETS)
        self._trainer.submit(tasks.hardware, "auto")
        with suppress(TenshotError):  # on a full disk they wait for the Resume button
            self.lab.resume_interrupted()
        self.preview(tasks.download, default.encoder).ended.wait()
        self.preview(tasks.warm_up, default).ended.wait()
        for recipe in others:
            self.preview(tasks.download, recipe.encoder).ended.wait()
