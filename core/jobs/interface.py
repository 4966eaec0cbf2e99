"""What the app knows of the workers' tasks: their names, and the types of their results."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..augment.variant import Variant
from ..discovery.findings import Findings
from ..discovery.log_map import LogMap
from ..examples.example import Example
from ..model.prediction import Influence, Neighbour, Prediction
from ..ship.card import Summary
from ..ship.student import ModelFigures, StudentComparison

if TYPE_CHECKING:
    from . import tasks as tasks
else:

    class _TaskNames:
        """`tasks.train` is "train": calls are type-checked, yet the app never imports torch."""

        def __getattr__(self, name: str) -> str:
            return name

    tasks = _TaskNames()

MIX_STEPS = 20
STUDENT, COMPARISON = "student", "comparison.json"  # in a run's folder


class Hardware(NamedTuple):
    label: str | None  # None if the device is not there
    advice: str | None


class Explanation(NamedTuple):
    prediction: Prediction
    nearest: list[Neighbour]
    influences: list[Influence]
    repairs: dict[str, str]


class Discovery(NamedTuple):
    findings: Findings
    map: LogMap


class Export(NamedTuple):
    summary: Summary
    packed: Path
    strictness: float
    test_set: list[Example]  # as it was
    new_names: dict[str, str]  # that its answers were scored under


class AudienceExample(NamedTuple):
    """A sentence from the audience, taken as an example of the intent nearest to it."""

    example: Example
    partner: Neighbour  # the nearest other example
    variants: list[Variant]


def stored_comparison(folder: Path) -> StudentComparison | None:
    try:
        teacher, student, *rest = json.loads((folder / STUDENT / COMPARISON).read_bytes())
    except (OSError, ValueError):
        return None
    return StudentComparison(ModelFigures(*teacher), ModelFigures(*student), *rest)
