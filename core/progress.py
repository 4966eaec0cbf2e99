"""Report the progress of long tasks. A listener stops a task by raising from its callback."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TEXTS_PER_BLOCK = 512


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
    """Ignore the event. This is the listener for callers that show no progress."""


def report_training(report: Report, task: str, done: int, total: int) -> Report:
    """Return a listener that shows a training's steps as the part of `total` after `done`."""

    def listen(event: Progress) -> None:
        if isinstance(event, TrainingStep):
            percent = round(100 * (done + event.fraction) / total)
            report(Progress(f"{task} {done + 1} of {total}", percent, 100))

    return listen


def blocks(texts: Sequence[str], report: Report, task: str) -> Iterator[Sequence[str]]:
    for start in range(0, len(texts), TEXTS_PER_BLOCK):
        report(Progress(task, start, len(texts)))
        yield texts[start : start + TEXTS_PER_BLOCK]
