"""Keep what happened during a run, so that its curves and cards can be shown again."""

import json
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from ..examples.example import Example
from ..maps.layout import ClusterShape, TrainingMap
from ..maps.recorder import Addition


@dataclass(frozen=True)
class TrainingHistory:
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
        fields = json.loads(stored)
        return cls(
            str(fields["device"]),
            float(fields["seconds"]),
            [float(loss) for loss in fields["losses"]],
            [Addition.from_stored(*stored) for stored in fields["additions"]],
            TrainingMap(
                [Example(*map(str, row)) for row in fields["map"]["examples"]],
                [np.array(frame, dtype=np.float32) for frame in fields["map"]["positions"]],
                [ClusterShape(*map(float, shape)) for shape in fields["map"]["shapes"]],
            ),
            int(fields.get("unlabelled", 0)),
            int(fields.get("self_labelled", 0)),
        )
