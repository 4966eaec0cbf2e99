"""Put a model's answers to some messages into a table, for a page or a results file."""

from collections.abc import Sequence

from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction
from .scores import is_handled, split_overlap


def results_table(
    rows: Sequence[Example], answers: Sequence[Prediction], learned: Sequence[Example] = ()
) -> tuple[list[str], list[tuple[object, ...]]]:
    """Return the columns and rows. `right` is None for a row with no label, or among `learned`."""
    cells: dict[str, list[object]] = {
        "text": [answer.text for answer in answers],
        "intent": [answer.intent or OUT_OF_SCOPE for answer in answers],
        # A refusal has no confidence: the model's is in an intent that it did not give.
        "confidence": [answer.intent and round(answer.confidence, 3) for answer in answers],
    }
    if any(answer.also for answer in answers):
        cells["also"] = ["|".join(more.intent for more in answer.also) for answer in answers]
    if any(answer.entities for answer in answers):
        found = ((f"{e.span.entity}: {e.value}" for e in answer.entities) for answer in answers)
        cells["entities"] = list(map(", ".join, found))
    if any(row.intent for row in rows):
        seen = set(split_overlap(rows, learned)[1])
        cells["expected"] = [row.intent for row in rows]
        cells["right"] = [
            is_handled(row.intent, answer) if row.intent and row not in seen else None
            for row, answer in zip(rows, answers, strict=True)
        ]
    return list(cells), list(zip(*cells.values(), strict=True))
