"""Hold the progress and the result of background work, and let a page cancel it."""

import threading
import traceback
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..errors import TenshotError
from ..progress import Progress, Report, silent

Result = TypeVar("Result")

CANCELLED = "The job was cancelled."


def failure_message(error: Exception) -> str:
    """Return what to tell the user about an error, and print the details of an unexpected one."""
    if isinstance(error, TenshotError):
        return str(error)
    traceback.print_exception(error)
    problem = f"Something unexpected went wrong ({type(error).__name__})"
    return f"{problem}; the terminal that started Tenshot has the details."


class Job(Generic[Result]):
    """Pages read a job's state, and whoever does the work calls `report` and `end`."""

    def __init__(
        self,
        stop: Callable[[], None],
        listener: Report = silent,
        on_end: Callable[["Job[Any]"], None] = lambda job: None,
    ) -> None:
        self.inputs: tuple[Any, ...] = ()  # what it was started with
        self.progress = Progress("Starting the engine")
        self.latest: dict[type[Progress], Any] = {}  # the last event of each type
        self.value: Any = None  # until it has succeeded
        self.error: str | None = None
        self.cancelled = False
        self.is_queued = False  # until a worker is free
        self.ended = threading.Event()
        self._stop, self._listener, self._on_end = stop, listener, on_end

    def report(self, event: Progress) -> None:
        self.progress = self.latest[type(event)] = event
        self._listener(event)

    def cancel(self) -> None:
        if not (self.ended.is_set() or self.cancelled):
            self.cancelled = True
            self._stop()

    def end(self, value: object = None, error: str | None = None) -> None:
        self.value, self.error, self.is_queued = value, error, False
        try:
            self._on_end(self)
        finally:
            self.ended.set()

    def result(self) -> Result:
        """Wait for the end, and return the value or raise the error."""
        self.ended.wait()
        if self.error is not None:
            raise TenshotError(self.error)
        result: Result = self.value
        return result


class ThreadJob(Job[Any]):
    """This job only waits, for workers' jobs or for a server, so it runs in a thread of the app."""

    def __init__(self, work: Callable[["ThreadJob"], object]) -> None:
        super().__init__(stop=lambda: self.step.cancel() if self.step else None)
        self.step: Job[Any] | None = None  # the last job that it waited for
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def wait_for(self, step: Job[Result]) -> Result:
        """Return the result of another job, which is cancelled if this one is."""
        self.step = step
        if self.cancelled:
            step.cancel()
        return step.result()

    def report_or_stop(self, event: Progress) -> None:
        """Report from the job's own thread, and raise there if the job has been cancelled."""
        if self.cancelled:
            raise TenshotError(CANCELLED)
        self.report(event)

    def _run(self, work: Callable[["ThreadJob"], object]) -> None:
        try:
            self.end(work(self))
        except Exception as error:
            self.end(error=failure_message(error))
