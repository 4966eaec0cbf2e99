"""A model's answers to some messages as one table, for a page or a results file."""

from collections.abc import Sequence
from typing import NamedTuple

from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction
from .scores import is_handled, split_overlap


class ResultsTable(NamedTuple):
    columns: list[str]
    rows: list[tuple[object, ...]]


def results_table(
    rows: Sequence[Example], answers: Sequence[Prediction], learned: Sequence[Example] = ()
) -> ResultsTable:
    """`right` is None for a row with no label, and for one among `learned`."""
    cells: dict[str, list[object]] = {
        "text": [one.text for one in answers],
        "intent": [one.intent or OUT_OF_SCOPE for one in answers],
        # A refusal has no confidence: the model's is in an intent that it did not give.
        "confidence": [round(one.confidence, 3) if one.intent else None for one in answers],
    }
    if any(one.also for one in answers):
        cells["also"] = ["|".join(more.intent for more in one.also) for one in answers]
    if any(one.entities for one in answers):
        found = ((f"{e.span.entity}: {e.value}" for e in one.entities) for one in answers)
        cells["entities"] = list(map(", ".join, found))
    if any(row.intent for row in rows):
        seen = set(split_overlap(rows, learned)[1])
        cells["expected"] = [row.intent for row in rows]
        cells["right"] = [
            is_handled(row.intent, answer) if row.intent and row not in seen else None
            for row, answer in zip(rows, answers, strict=True)
        ]
    return ResultsTable(list(cells), list(zip(*cells.values(), strict=True)))
