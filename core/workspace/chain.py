"""Long work as a chain of short jobs, so that a training run can go ahead between two of them."""

import threading
from collections.abc import Callable
from typing import Any, Concatenate

from ..errors import TenshotError
from ..progress import Report
from .worker import Arguments, Job, Result, Worker


class Chain:
    def __init__(self, worker: Worker, work: Callable[[], None]) -> None:
        self.ended = threading.Event()
        self.error: str | None = None
        self.job: Job[Any] | None = None
        self.cancelled = False
        self._worker = worker
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def cancel(self) -> None:
        self.cancelled = True
        if self.job:
            self._worker.cancel(self.job)

    def do(
        self,
        task: Callable[Concatenate[Report, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        job = self._worker.submit(task, *args, **kwargs)
        self.job = job
        if self.cancelled:
            self._worker.cancel(job)
        return job.result()

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        except TenshotError as error:
            self.error = None if self.cancelled else str(error)
        finally:
            self.ended.set()
