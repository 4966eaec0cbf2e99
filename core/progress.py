"""Events that long tasks report. A listener stops a task by raising from its callback."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    task: str
    done: int = 0
    total: int = 0  # 0 when the length is unknown

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0


@dataclass(frozen=True, kw_only=True)
class Step(Progress):
    """One finished training step."""

    stage: int
    loss: float
    ends_stage: bool
    seconds_left: float


Report = Callable[[Progress], None]


def silent(event: Progress) -> None:
    """The listener for callers that do not care."""
