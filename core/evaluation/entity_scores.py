"""Score found entities against marked ones. One is right only if its name and both edges are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from ..examples.entities import Annotations
from ..examples.example import Example
from ..model.prediction import Prediction


@dataclass(frozen=True)
class EntityScore:
    precision: float
    recall: float
    f1: float
    marked: int
    found: int
    right: int

    @classmethod
    def of(cls, marked: int, found: int, right: int) -> Self:
        shares = right / max(1, found), right / marked, 2 * right / (marked + found)
        return cls(*shares, marked, found, right)


@dataclass(frozen=True)
class EntityScores:
    overall: EntityScore  # of all spans together
    entities: dict[str, EntityScore]

    def sentences(self) -> str:
        total = self.overall
        return (
            f"Entities found exactly: {total.recall:.1%} of {total.marked:,} marked values. "
            f"Right among the {total.found:,} found: {total.precision:.1%}. F1: {total.f1:.1%}."
        )


def score_entities(
    rows: Sequence[Example], annotations: Annotations, predictions: Iterable[Prediction]
) -> EntityScores | None:
    """Return the scores of the entities that some row marks, or None if there are none."""
    spans = dict(annotations.marked)
    marked, found, right = (Counter[str]() for _ in range(3))
    for row, prediction in zip(rows, predictions, strict=True):
        wanted = {span[:3] for span in spans.get(row.text, ())}
        given = {entity.span[:3] for entity in prediction.entities}
        for counts, places in ((marked, wanted), (found, given), (right, wanted & given)):
            counts.update(entity for entity, _, _ in places)
    if not marked:
        return None
    overall = EntityScore.of(marked.total(), sum(found[name] for name in marked), right.total())
    scores = {name: EntityScore.of(marked[name], found[name], right[name]) for name in marked}
    return EntityScores(overall, dict(sorted(scores.items())))
