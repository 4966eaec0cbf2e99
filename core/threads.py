"""Share the processor between NumPy and an encoder."""

import os
from contextlib import ExitStack
from functools import cached_property
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

MAX_CORES = 8  # more gain little, as Python then takes most of the time


class _OneNumpyThread:
    """Limit NumPy to one thread, as its others spin after a product and slow the encoder down.

    The limit is the whole process's, so it is lifted when the last thread leaves.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(self._controller.limit(limits=1))
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()

    @cached_property
    def _controller(self) -> Any:
        return ThreadpoolController().select(user_api="blas")


one_numpy_thread = _OneNumpyThread()


def usable_cores() -> int:
    """Return how many cores to use: at most OMP_NUM_THREADS, which torch and NumPy obey too."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(limit) if limit.isdecimal() else MAX_CORES))
