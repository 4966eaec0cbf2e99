"""A student beside its teacher: accuracy, size and speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

from ..evaluation.scores import score, split_overlap
from ..examples.example import Example
from ..examples.log import shuffled, without
from ..model.classifier import Classifier
from ..model.folder import model_bytes
from ..progress import Report

HELD_OUT_SHARE, MAX_HELD_OUT = 0.05, 500


class ModelFigures(NamedTuple):
    accuracy: float | None  # None without test messages
    refused: float | None  # of the in-scope ones
    off_topic_refused: float | None
    megabytes: float
    texts_per_second: float


class StudentComparison(NamedTuple):
    teacher: ModelFigures
    student: ModelFigures
    agreement: float  # the share of unseen messages that get the same answer, or refusal, from both
    messages: int  # that the student learned from


def train_and_compare(
    teacher: Classifier,
    folders: tuple[Path, Path],
    log: Mapping[str, int],
    test: Sequence[Example],
    report: Report,
) -> StudentComparison:
    """Save a student in the second folder; the first is the teacher's."""
    from ..training.student import teach_student  # pages need only the classes above

    test, _ = split_overlap(test, teacher.examples)
    log = without(log, (row.text for row in [*test, *teacher.examples]))
    held_out = [] if test else shuffled(log)[: min(round(HELD_OUT_SHARE * len(log)), MAX_HELD_OUT)]
    student = teach_student(teacher, without(log, held_out), report)
    student.save(folders[1])
    texts = held_out or [row.text for row in test]
    both, decisions = [], []
    for model, folder in zip((teacher, student), folders, strict=True):
        model.predict("warm")
        started = perf_counter()
        answers = [one.briefly() for one in model.predict_lazily(texts, report)]
        speed = len(texts) / (perf_counter() - started)
        figures = ModelFigures(None, None, None, model_bytes(folder) / 1e6, speed)
        if test and (scores := score(test, answers)):
            figures = figures._replace(
                accuracy=scores.accuracy,
                refused=scores.refused,
                off_topic_refused=scores.out_of_scope_refused,
            )
        both.append(figures)
        decisions.append([one.intent for one in answers])
    agreement = fmean(first == second for first, second in zip(*decisions, strict=True))
    return StudentComparison(both[0], both[1], agreement, student.self_labelled)
