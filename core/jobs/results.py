"""These types pass between the tasks and the pages, so nothing here imports torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..augment.variant import Variant
from ..discovery.findings import MissingIntent
from ..evaluation.answer_cache import labels_digest
from ..evaluation.renaming import renamed
from ..labelling.progress import CurvePoint
from ..model.prediction import Influence, Neighbour, Prediction
from ..ship.card import Summary
from ..ship.student import ModelFigures, StudentComparison
from ..vectors import Vectors
from ..workspace.entries import Entries
from ..workspace.runs import RunModel

STUDENT_FOLDER = "student"  # inside a run's


class Hardware(NamedTuple):
    label: str | None  # None if the device is not there
    advice: str | None


class VariantPreview(NamedTuple):
    variants: list[Variant]
    mapped: list[Variant]  # the sample of them that a map draws
    is_complete: bool  # False if they are only those of the first examples


class Explanation(NamedTuple):
    prediction: Prediction
    nearest: list[Neighbour]
    influences: list[Influence]
    repairs: dict[str, str]


class LabellingState(NamedTuple):
    question: Prediction | None  # for the message to ask about; None when all are labelled
    source: str  # why it is asked
    group: MissingIntent | None  # of refused messages, if the question is in one
    flag_answers: list[Prediction]
    curve: list[CurvePoint]
    answers: dict[str, str]  # to a sample of the log
    changed: list[int]  # those of them that the last label changed
    places: Vectors  # of the first of them, on the map
    mixed_up: list[str]  # the two intents that the labels show to overlap most, if any do

    def renamed(self, names: Mapping[str, str]) -> "LabellingState":
        """Return this state with the current names of the run's intents."""
        return self._replace(
            question=self.question and renamed(self.question, names),
            flag_answers=[renamed(answer, names) for answer in self.flag_answers],
            answers={text: names.get(intent, intent) for text, intent in self.answers.items()},
            mixed_up=[names.get(intent, intent) for intent in self.mixed_up],
        )


class ExportRequest(NamedTuple):
    """An export depends only on these, so one that was made from an equal request is current."""

    run: RunModel
    int8: bool
    tests: Entries  # only the rows of the test set
    estimate: str | None  # the score for its card, if that is not from the test set
    new_names: Mapping[str, str]


class PackedExport(NamedTuple):
    summary: Summary
    packed: Path


def comparison_file(run: RunModel) -> Path:
    """Return the file that compares a student with its teacher, which had the run's labels."""
    suffix = f"-{labels_digest(run.labels)}" if run.labels else ""
    return run.folder / STUDENT_FOLDER / f"comparison{suffix}.json"


def stored_comparison(run: RunModel) -> StudentComparison | None:
    try:
        teacher, student, *rest = json.loads(comparison_file(run).read_bytes())
    except (OSError, ValueError):
        return None
    return StudentComparison(ModelFigures(*teacher), ModelFigures(*student), *rest)
