"""The test messages that a model got wrong, and what each intent's have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..evaluation.scores import is_handled
from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction


class FailedMessage(NamedTuple):
    row: Example
    answer: str | None  # None if it was refused


def failures_of(rows: Sequence[Example], answers: Iterable[Prediction]) -> list[FailedMessage]:
    """Leaves out rows with several requests, which no one intent's examples would fix."""
    return [
        FailedMessage(row, answer.intent)
        for row, answer in zip(rows, answers, strict=True)
        if not is_handled(row.intent, answer) and "|" not in row.intent
    ]


def describe(failures: Sequence[FailedMessage], total: int, is_learned: bool) -> str:
    """What went wrong with one intent's test messages, of which there are `total`."""
    intent, count = failures[0].row.intent, len(failures)
    if intent == OUT_OF_SCOPE:
        return f"Off-topic test messages got an answer: {count:,} of {total:,}."
    if not is_learned:
        return f"“{intent}” is in the test set, but the model never learned it."
    answers = Counter(failure.answer for failure in failures)
    refused = answers.pop(None, 0)
    ways = [f"{refused:,} refused"] if refused else []
    ways += [f"{times:,} taken for “{answer}”" for answer, times in answers.most_common(1)]
    if rest := answers.total() - max(answers.values(), default=0):
        ways.append(f"{rest:,} for something else")
    return f"“{intent}” failed on {count:,} of {total:,} in the test set: {', '.join(ways)}."
