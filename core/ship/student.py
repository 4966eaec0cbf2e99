"""Compare a student with its teacher: the messages that each handles right, size and speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import NamedTuple, Self

from ..evaluation.scores import score, split_overlap
from ..examples.example import Example
from ..examples.log import shuffled, without_texts
from ..model.classifier import Classifier
from ..model.folder import model_bytes
from ..model.prediction import Parts, Prediction, Request
from ..progress import Report

HELD_OUT_SHARE, MAX_HELD_OUT = 0.05, 500

Answer = Sequence[tuple[str, float]]  # each request's top-ranked intent and trust, the main first


class ModelFigures(NamedTuple):
    """The shares are those of `Scores`, and None without test messages."""

    accuracy: float | None
    refused: float | None
    off_topic_refused: float | None
    megabytes: float
    texts_per_second: float
    handled: float | None = None
    wrong: float | None = None


class StudentComparison(NamedTuple):
    teacher: ModelFigures
    student: ModelFigures
    agreement: float  # the share of unseen messages that get the same answer, or refusal, from both
    messages: int  # that the student learned from
    answers: Sequence[tuple[str, Answer, Answer]] = ()  # the label or "", then each model's
    model_written: int = 0  # among the test messages

    def at(self, strictness: float) -> Self:
        """Return the comparison with its shares counted again from the answers, at this strictness."""
        if not self.answers:  # release 0.3 stored none
            return self
        rows = [Example("", label) for label, *_ in self.answers]
        by_teacher = [_prediction(answer, strictness) for _, answer, _ in self.answers]
        by_student = [_prediction(answer, strictness) for _, _, answer in self.answers]
        return self._replace(
            teacher=_rescored(self.teacher, rows, by_teacher),
            student=_rescored(self.student, rows, by_student),
            agreement=fmean(
                a.intent == b.intent for a, b in zip(by_teacher, by_student, strict=True)
            ),
        )


def train_and_compare(
    teacher: Classifier,
    folders: tuple[Path, Path],
    log: Mapping[str, int],
    test: Sequence[Example],
    report: Report,
) -> StudentComparison:
    """Save a student in the second folder; the first is the teacher's."""
    from ..training.student import teach_student  # pages need only the classes above

    test, _ = split_overlap(test, teacher.learned)
    log = without_texts(log, (row.text for row in [*test, *teacher.learned]))
    held_out = [] if test else shuffled(log)[: min(round(HELD_OUT_SHARE * len(log)), MAX_HELD_OUT)]
    student = teach_student(teacher, without_texts(log, held_out), report)
    student.save(folders[1])
    rows = test or [Example(text, "") for text in held_out]
    figures, answers = [], []
    for model, folder in zip((teacher, student), folders, strict=True):
        model.predict("warm")
        started = perf_counter()
        answers.append(list(map(_answer, model.predict_lazily([row.text for row in rows], report))))
        speed = len(rows) / (perf_counter() - started)
        figures.append(ModelFigures(None, None, None, model_bytes(folder) / 1e6, speed))
    table = list(zip((row.intent for row in rows), answers[0], answers[1], strict=True))
    comparison = StudentComparison(figures[0], figures[1], 0, student.self_labelled, table)
    return comparison.at(teacher.recipe.strictness)


def _rescored(
    figures: ModelFigures, rows: list[Example], answers: list[Prediction]
) -> ModelFigures:
    if not (scores := score(rows, answers)):
        return figures
    shares = scores.accuracy, scores.refused, scores.out_of_scope_refused
    costs = figures.megabytes, figures.texts_per_second
    return ModelFigures(*shares, *costs, scores.handled, scores.wrong)


def _answer(prediction: Prediction) -> Answer:
    further = [(request.intent, request.trust) for request in prediction.parts.further]
    return [(prediction.best, prediction.trust), *further]


def _prediction(answer: Answer, strictness: float) -> Prediction:
    (best, trust), *further = answer
    parts = Parts(further=[Request(intent, 1, "", sure, 0) for intent, sure in further])
    return Prediction("", [best], [1], trust, strictness, parts=parts)
