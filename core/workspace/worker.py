"""Run functions in a long-lived process, so that a crash there cannot take the app down."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from ..errors import TenshotError
from ..progress import Progress, Report, Step

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

CANCEL_GRACE_SECONDS = 3
# Two workers share the cores, and a thread that spins while it waits would hold up the other's.
SHARING = {"OMP_WAIT_POLICY": "PASSIVE"}
CRASHED = (
    "The background process stopped, most likely for lack of memory; "
    "close other programs and try again."
)


@dataclass(eq=False)
class Job(Generic[Result]):
    number: int
    call: tuple[Callable[..., Result], tuple[Any, ...], dict[str, Any]] | None  # until sent
    progress: Progress = field(default_factory=lambda: Progress("Starting the engine"))
    steps: list[Step] = field(default_factory=list)
    value: Any = None
    error: str | None = None
    cancelled: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_waiting(self) -> bool:
        return self.call is not None

    def result(self) -> Result:
        self.ended.wait()
        if self.error is not None:
            raise TenshotError(self.error)
        result: Result = self.value
        return result


class Worker:
    """Runs up to `slots` jobs at once, in the order they came."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._numbers = count()
        self._lock = threading.RLock()
        self._jobs: dict[int, Job[Any]] = {}  # running, then waiting
        self._process: subprocess.Popen[bytes] | None = None

    def submit(
        self,
        task: Callable[Concatenate[Report, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Job[Result]:
        with self._lock:
            job = Job(next(self._numbers), (task, args, kwargs))
            self._jobs[job.number] = job
            self._start_waiting_jobs()
        return job

    def cancel(self, job: Job[Any]) -> None:
        with self._lock:
            if job.ended.is_set() or job.cancelled:
                return
            job.cancelled = True
            if job.is_waiting:
                self._end(job, error="The job was cancelled.")
                return
            self._send(job.number, None)
        if self._slots == 1:  # with no other job to harm, one that does not stop can be killed
            threading.Thread(target=self._kill_if_stuck, args=[job], daemon=True).start()

    def close(self) -> None:
        with self._lock:
            for job in reversed(list(self._jobs.values())):
                self.cancel(job)
            if self._process:
                self._process.kill()

    def _kill_if_stuck(self, job: Job[Any]) -> None:
        job.ended.wait(CANCEL_GRACE_SECONDS)
        with self._lock:
            if not job.ended.is_set() and self._process:
                self._process.kill()

    def _start_waiting_jobs(self) -> None:
        for job in list(self._jobs.values())[: self._slots]:
            if job.call:
                self._process = self._process or self._launch()
                self._send(job.number, job.call)
                job.call = None

    def _launch(self) -> subprocess.Popen[bytes]:
        # Not multiprocessing: it would import __main__, which Streamlit replaces with the page.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=SHARING | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        threading.Thread(target=self._listen, args=[process], daemon=True).start()
        return process

    def _send(self, number: int, call: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # a dead process is the listener's to report
            pickle.dump((number, call), self._process.stdin)
            self._process.stdin.flush()

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, kind, content = pickle.load(process.stdout)
                if (job := self._jobs.get(number)) is None:
                    continue  # a library's own thread can report after the job has ended
                if kind == "progress":
                    job.progress = content
                    if isinstance(content, Step):
                        job.steps.append(content)
                else:
                    self._end(job, **{kind: content})
        with self._lock, suppress(OSError), process:
            process.kill()
            self._process = None
            for job in [job for job in self._jobs.values() if not job.is_waiting]:
                self._end(job, error=CRASHED)

    def _end(self, job: Job[Any], value: object = None, error: str | None = None) -> None:
        with self._lock:
            job.value, job.error, job.call = value, error, None
            del self._jobs[job.number]
            job.ended.set()
            self._start_waiting_jobs()
