"""Hold and store what one trial found. This needs no torch, so pages can use it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple, Self

from ..progress import Progress

Curve = list[tuple[int, float]]  # steps done, and a measurement then


def mean_curve(curves: Sequence[Curve]) -> Curve:
    return [(same[0][0], fmean(value for _, value in same)) for same in zip(*curves, strict=True)]


class ShownTriplet(NamedTuple):
    texts: list[str]  # anchor, positive, negative
    intents: list[str]
    points: list[int]  # their places among the replay's points; empty unless all are drawn
    near: float
    far: float


class Frame(NamedTuple):
    step: int
    places: list[list[float]]
    admitted: list[int]  # the points that the schedule allows
    counts: list[int]  # originals, variants and mixes admitted, drawn or not
    triplet: ShownTriplet | None


class Replay(NamedTuple):
    texts: list[str]
    intents: list[str]
    stages: list[int]  # original, variant or mix
    totals: list[int]
    frames: list[Frame]

    @classmethod
    def from_list(cls, stored: list[Any]) -> Self:
        texts, intents, stages, totals, frames = stored
        restored = [Frame._make([*rest, last and ShownTriplet(*last)]) for *rest, last in frames]
        return cls(texts, intents, stages, totals, restored)


@dataclass(frozen=True)
class Outcome:
    accuracies: Curve  # on the held-out texts
    losses: Curve
    right: str  # 1 or 0 for each held-out text, at the end
    layer_weights: list[float]
    seconds: float
    replay: Replay | None = None
    answers: Sequence[str] = field(default=(), compare=False)  # to those texts; not stored

    @property
    def accuracy(self) -> float:
        return self.accuracies[-1][1]

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if name != "answers"})

    @classmethod
    def from_json(cls, stored: str) -> Self:
        parts = json.loads(stored)
        for name in ("accuracies", "losses"):
            parts[name] = [(int(step), float(value)) for step, value in parts[name]]
        return cls(**parts | {"replay": parts["replay"] and Replay.from_list(parts["replay"])})


Outcomes = Mapping[str, Outcome]  # by the trial's key


@dataclass(frozen=True, kw_only=True)
class Checkpoint(Progress):
    """A trial that is under way."""

    accuracies: Curve
