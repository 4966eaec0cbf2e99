"""Which messages of a log to ask about, and which failed test message each is like."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..discovery.findings import Findings, Message
from ..discovery.to_label import doubt_about, to_label
from ..examples.example import OUT_OF_SCOPE
from ..examples.log import without
from ..model.prediction import Ranked
from ..progress import Report

if TYPE_CHECKING:
    from ..discovery.analysis import LogAnalysis

MIN_LIKENESS = 0.6  # a cosine
MIN_TRUST = 0.1  # below it, the best guess says nothing of a message
LARGE_GROUP = 0.02  # of the log


class Question(NamedTuple):
    message: Message
    intent: str  # the best guess, or out_of_scope if there is none to speak of
    like: str | None  # the failed test message that it is nearest to, if any is near


class Questions(NamedTuple):
    asked: list[Question]  # the most useful first
    unsure: Counter[str]  # the messages that the model is unsure of, by that intent
    messages: int  # in the log. Both counts include repeats.


def in_large_groups(findings: Findings) -> list[str]:
    """Messages that are dealt with as a group, and so not asked about one by one."""
    large = (group for group in findings.missing if group.size >= LARGE_GROUP * findings.messages)
    return [text for group in large for text in group.members]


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
    best = np.array(model.intents, dtype=object)[predicted.choices[:, 0]]
    intents = np.where(predicted.trust < MIN_TRUST, OUT_OF_SCOPE, best)
    asked = []
    for row, like in zip(rows, likes, strict=True):
        names = [model.intents[choice] for choice in predicted.choices[row]]
        ranking = list(map(Ranked, names, predicted.confidences[row].tolist()))
        message = Message(analysis.texts[row], int(counts[row]), ranking)
        asked.append(Question(message, intents[row], like))
    unsure = Counter[str]()
    for row in np.flatnonzero(doubt_about(predicted) * is_open):
        unsure[intents[row]] += int(counts[row])
    return Questions(asked, unsure, int(counts.sum()))
