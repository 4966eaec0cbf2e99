"""What happened during a run, kept so that its curves and cards can be shown again."""

import json
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np

from ..evaluation.clusters import ClusterShape
from ..evaluation.maps import TrainingMap
from ..examples.example import Example


class Addition(NamedTuple):
    """The data that one stage brought in."""

    size: int
    samples: list[str]


@dataclass(frozen=True)
class Story:
    device: str
    seconds: float
    losses: list[float]
    additions: list[Addition]
    map: TrainingMap
    unlabelled: int = 0  # how many messages it was given
    self_labelled: int = 0  # and how many of those it used

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=lambda array: array.astype(float).round(4).tolist())

    @classmethod
    def from_json(cls, stored: str) -> Self:
        story = json.loads(stored)
        return cls(
            str(story["device"]),
            float(story["seconds"]),
            [float(loss) for loss in story["losses"]],
            [Addition(int(size), list(map(str, samples))) for size, samples in story["additions"]],
            TrainingMap(
                [Example(*map(str, row)) for row in story["map"]["examples"]],
                [np.array(frame, dtype=np.float32) for frame in story["map"]["positions"]],
                [ClusterShape(*map(float, shape)) for shape in story["map"]["shapes"]],
            ),
            int(story.get("unlabelled", 0)),
            int(story.get("self_labelled", 0)),
        )
