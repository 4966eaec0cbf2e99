"""Which messages of a log to ask about, and which failed test message each is like."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..discovery.findings import Message
from ..discovery.to_label import doubt_about, to_label
from ..examples.log import without
from ..model.prediction import Ranked
from ..progress import Report

if TYPE_CHECKING:
    from ..discovery.analysis import LogAnalysis

MIN_LIKENESS = 0.6  # a cosine


class Question(NamedTuple):
    message: Message
    like: str | None  # the failed test message that it is nearest to, if any is near


class Questions(NamedTuple):
    asked: list[Question]  # the most useful first
    unsure: Counter[str]  # the messages that the model is unsure of, by its best guess
    messages: int  # in the log. Both counts include repeats.


def choose_questions(
    analysis: "LogAnalysis", failed: Sequence[str], barred: Iterable[str], report: Report
) -> Questions:
    """`barred` must hold the test messages. Those that `failed` play no part in the choice.

    Choosing by them would lift the test score more than the score on new messages.
    """
    model, predicted, counts = analysis.model, analysis.predicted, analysis.counts
    left = without(dict.fromkeys(analysis.texts, 1), [*barred, *(e.text for e in model.examples)])
    is_open = np.array([text in left for text in analysis.texts])
    rows = to_label(predicted, counts, is_open, model.vectors)
    likes: list[str | None] = [None] * len(rows)
    if failed:
        vectors = model.judge_all(failed, report, "Reading the test messages that failed").vectors
        likeness = predicted.vectors(rows) @ vectors.T
        likes = [failed[one.argmax()] if one.max() >= MIN_LIKENESS else None for one in likeness]
    asked = []
    for row, like in zip(rows, likes, strict=True):
        names = [model.intents[choice] for choice in predicted.choices[row]]
        ranking = list(map(Ranked, names, predicted.confidences[row].tolist()))
        asked.append(Question(Message(analysis.texts[row], int(counts[row]), ranking), like))
    unsure = Counter[str]()
    for row in np.flatnonzero(doubt_about(predicted)):
        unsure[model.intents[predicted.choices[row, 0]]] += int(counts[row])
    return Questions(asked, unsure, int(counts.sum()))
