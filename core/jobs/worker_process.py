"""Serve a `Worker`'s tasks. Messages are pickled over the parent's pipes, and never stored."""

import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from ..progress import Progress
from .job import CANCELLED, failure_message


class Cancelled(BaseException):
    """This stops a task. It is no Exception, so that no library swallows it."""


def serve() -> None:
    gc.set_threshold(50_000)  # collecting less often takes a tenth off importing torch
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    # Private copies of the pipes, so that a library which prints or reads cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sending = threading.Lock()
    cancelled: set[int] = set()

    def reply(*message: object) -> None:
        data = pickle.dumps(message)
        with sending, suppress(OSError):
            replies.write(data)
            replies.flush()

    def run(number: int, task: str, arguments: tuple[Any, ...]) -> None:
        def report(event: Progress) -> None:
            if number in cancelled:
                raise Cancelled
            reply(number, "progress", event)

        try:
            from . import tasks  # in a job's thread, so that requests are read while torch loads

            reply(number, "value", getattr(tasks, task)(report, *arguments))
        except Cancelled:
            reply(number, "error", CANCELLED)
        except Exception as error:
            reply(number, "error", failure_message(error))

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            number, call = pickle.load(requests)
            if call is None:
                cancelled.add(number)
            else:
                threading.Thread(target=run, args=[number, *call], daemon=True).start()
    sys.stderr.flush()
    os._exit(0)  # the parent has gone, so nobody wants the running jobs


if __name__ == "__main__":
    serve()
