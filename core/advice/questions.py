"""Which messages of a log to ask about, and which failed test message each is like."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..discovery.findings import MIN_DOUBT, Findings, Message
from ..progress import Report

if TYPE_CHECKING:
    from ..discovery.analysis import LogAnalysis

MIN_LIKENESS = 0.6  # a cosine
LARGE_GROUP = 0.02  # of the log


class Question(NamedTuple):
    message: Message
    intent: str  # the best guess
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
    is_open = analysis.open_rows(barred)
    rows = analysis.queue(is_open)
    likes: list[str | None] = [None] * len(rows)
    if failed:
        task = "Reading the test messages that failed"
        likeness = analysis.vectors(rows) @ analysis.model.read_main(failed, report, task).vectors.T
        likes = [failed[row.argmax()] if row.max() >= MIN_LIKENESS else None for row in likeness]
    asked = [
        Question(analysis.message(row), analysis.answers[row].best, like)
        for row, like in zip(rows, likes, strict=True)
    ]
    unsure = Counter[str]()
    for row in np.flatnonzero(is_open & (analysis.doubts > MIN_DOUBT)):
        unsure[analysis.answers[row].best] += int(analysis.counts[row])
    return Questions(asked, unsure, int(analysis.counts.sum()))
