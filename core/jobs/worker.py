"""Run tasks in a long-lived process, so that a crash there cannot take the app down."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from ..progress import Report, silent
from .job import CANCELLED, Job

CANCEL_GRACE_SECONDS = 3
# Two workers share the cores, and a thread that spins while it waits would hold up the other's.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE"}
CRASHED = (
    "The background process stopped, most likely for lack of memory; "
    "close other programs and try again."
)


class Worker:
    """A worker is a process that runs up to `slots` jobs at once, in the order in which they came."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._numbers = count()
        self._lock = threading.RLock()
        self._jobs: dict[int, Job[Any]] = {}  # running, then queued
        self._calls: dict[int, object] = {}  # of the queued jobs
        self._process: subprocess.Popen[bytes] | None = None

    def submit(
        self,
        task: object,
        arguments: tuple[object, ...],
        listener: Report = silent,
        on_end: Callable[[Job[Any]], None] = lambda job: None,
    ) -> Job[Any]:
        """Queue a task, by its name in `tasks`. `on_end` is called before the job reads as ended."""
        with self._lock:
            number = next(self._numbers)
            job = self._jobs[number] = Job(partial(self._stop, number), listener, on_end)
            job.is_queued, self._calls[number] = True, (task, arguments)
            self._start_queued_jobs()
        return job

    def close(self) -> None:
        with self._lock:
            for job in reversed(list(self._jobs.values())):
                job.cancel()
            if self._process:
                self._process.kill()

    def _stop(self, number: int) -> None:
        with self._lock:
            if number in self._calls:
                self._end(number, error=CANCELLED)
            elif job := self._jobs.get(number):
                self._send(number, None)
                if self._slots == 1:  # with no other job to harm, a stuck one can be killed
                    threading.Thread(target=self._kill_if_stuck, args=[job], daemon=True).start()

    def _kill_if_stuck(self, job: Job[Any]) -> None:
        job.ended.wait(CANCEL_GRACE_SECONDS)
        with self._lock:
            if not job.ended.is_set() and self._process:
                self._process.kill()

    def _start_queued_jobs(self) -> None:
        for number, job in list(self._jobs.items())[: self._slots]:
            if job.is_queued:
                self._process = self._process or self._launch()
                self._send(number, self._calls.pop(number))
                job.is_queued = False

    def _launch(self) -> subprocess.Popen[bytes]:
        # Not multiprocessing: it would import __main__, which Streamlit replaces with the page.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=NO_SPINNING | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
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
                    job.report(content)
                else:
                    self._end(number, **{kind: content})
        with self._lock, suppress(OSError), process:
            process.kill()
            self._process = None
            for number in self._jobs.keys() - self._calls.keys():
                self._end(number, error=CRASHED)

    def _end(self, number: int, value: object = None, error: str | None = None) -> None:
        with self._lock:
            self._calls.pop(number, None)
            self._jobs.pop(number).end(value, error)
            self._start_queued_jobs()
