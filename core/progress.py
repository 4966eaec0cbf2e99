"""Events that long tasks report. A listener stops a task by raising from its callback."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

TEXTS_PER_BLOCK = 512

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    task: str
    done: int = 0
    total: int = 0  # 0 when the length is unknown

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0


class Triplet(NamedTuple):
    """Three rows of the corpus, and the cosine distances from the first to the other two."""

    anchor: int
    positive: int
    negative: int
    near: float
    far: float


@dataclass(frozen=True, kw_only=True)
class TrainingStep(Progress):
    """A finished training step. A long run reports only some."""

    stage: int
    ends_stage: bool
    admitted: int  # how many rows the schedule allows
    losses: list[float]  # of each step since the last report
    triplet: Triplet | None  # this step's hardest
    seconds_left: float


Report = Callable[[Progress], None]


def silent(event: Progress) -> None:
    """The listener for callers that do not care."""


def blocks(texts: Sequence[str], report: Report, task: str) -> Iterator[Sequence[str]]:
    for start in range(0, len(texts), TEXTS_PER_BLOCK):
        report(Progress(task, start, len(texts)))
        yield texts[start : start + TEXTS_PER_BLOCK]


def two_at_a_time(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in two threads. It takes an item only when the one before is under way."""
    with ThreadPoolExecutor(2) as pool:
        started: deque[Future[Result]] = deque()
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2:
                yield started.popleft().result()
        yield from (one.result() for one in started)
