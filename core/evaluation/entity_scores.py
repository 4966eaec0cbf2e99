"""Found entities against the marked ones. One is right only if its name and both edges are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ..examples.entities import Annotations
from ..examples.example import Example
from ..model.prediction import Prediction
from .scores import Scores, score, split_overlap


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
        one = self.overall
        return (
            f"Entities found exactly: {one.recall:.1%} of {one.marked:,} marked values. "
            f"Right among the {one.found:,} found: {one.precision:.1%}. F1: {one.f1:.1%}."
        )


def score_with_entities(
    rows: Sequence[Example],
    annotations: Annotations,
    predictions: Iterable[Prediction],
    learned: Sequence[Example] = (),
) -> Scores | None:
    answers = [one.briefly() for one in predictions]
    scores = score(rows, answers, learned)
    return scores and replace(scores, entities=score_entities(rows, annotations, answers, learned))


def score_entities(
    rows: Sequence[Example],
    annotations: Annotations,
    predictions: Iterable[Prediction],
    learned: Sequence[Example] = (),
) -> EntityScores | None:
    """Leaves out rows among `learned`, and entities that no row marks. None if that leaves none."""
    spans = dict(annotations.marked)
    seen = set(split_overlap(rows, learned)[1] if spans and learned else ())
    marked, found, right = (Counter[str]() for _ in range(3))
    for row, prediction in zip(rows, predictions, strict=True):
        if row not in seen:
            wanted = {span[:3] for span in spans.get(row.text, ())}
            given = {entity.span[:3] for entity in prediction.entities}
            for counts, own in ((marked, wanted), (found, given), (right, wanted & given)):
                counts.update(entity for entity, _, _ in own)
    if not marked:
        return None
    each = {name: EntityScore.of(marked[name], found[name], right[name]) for name in sorted(marked)}
    overall = EntityScore.of(marked.total(), sum(found[name] for name in marked), right.total())
    return EntityScores(overall, each)
