"""A student beside its teacher: how many messages each handles right, its size and its speed."""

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
        """With its shares counted again from the answers, at this strictness."""
        if not self.answers:  # release 0.3 stored none
            return self
        rows = [Example("", label) for label, *_ in self.answers]
        both, decisions = [], []
        for figures, own in zip(self[:2], list(zip(*self.answers, strict=True))[1:], strict=True):
            predictions = [_prediction(answer, strictness) for answer in own]
            decisions.append([one.intent for one in predictions])
            if s := score(rows, predictions):
                costs = figures.megabytes, figures.texts_per_second
                figures = ModelFigures(
                    s.accuracy, s.refused, s.out_of_scope_refused, *costs, s.handled, s.wrong
                )
            both.append(figures)
        agreement = fmean(first == second for first, second in zip(*decisions, strict=True))
        return self._replace(teacher=both[0], student=both[1], agreement=agreement)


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
    student = teach_student(teacher, without_texts(log, held_out), report).with_replies(
        teacher.replies
    )
    student.save(folders[1])
    rows = test or [Example(text, "") for text in held_out]
    figures, answers = [], []
    for model, folder in zip((teacher, student), folders, strict=True):
        model.predict("warm")
        started = perf_counter()
        predictions = model.predict_lazily([row.text for row in rows], report)
        answers.append(
            [
                [(a.best, a.trust), *((r.intent, r.trust) for r in a.parts.further)]
                for a in predictions
            ]
        )
        speed = len(rows) / (perf_counter() - started)
        figures.append(ModelFigures(None, None, None, model_bytes(folder) / 1e6, speed))
    table = list(zip((row.intent for row in rows), answers[0], answers[1], strict=True))
    comparison = StudentComparison(figures[0], figures[1], 0, student.self_labelled, table)
    return comparison.at(teacher.recipe.strictness)


def _prediction(answer: Answer, strictness: float) -> Prediction:
    (best, trust), *further = answer
    parts = Parts(further=[Request(intent, 1, "", sure, 0) for intent, sure in further])
    return Prediction("", [best], [1], trust, strictness, parts=parts)
