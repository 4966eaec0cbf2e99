"""Say what each point of a map stands for."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..augment.corpus import Corpus
from ..examples.example import Example, name_as_words
from ..text.sameness import folded


class PointKind(StrEnum):
    EXAMPLE = "example"
    VARIANT = "variant"
    NAME = "name"  # or description
    MIX = "mix"


class Point(NamedTuple):
    kind: PointKind
    text: str
    intent: str
    source: str = ""  # a variant's example

    @property
    def example(self) -> Example:
        return Example(self.text, self.intent)


def corpus_points(corpus: Corpus) -> list[Point]:
    """Return a point for each row."""
    points = []
    for row, intent in enumerate(corpus.row_intents):
        if row < corpus.originals:
            kind, source = PointKind.EXAMPLE, ""
        elif row < len(corpus.texts):
            kind, source = PointKind.VARIANT, corpus.texts[corpus.origins[row]]
        else:
            kind, source = PointKind.NAME if row < len(corpus.readable) else PointKind.MIX, ""
        points.append(Point(kind, corpus.describe(row), intent, source))
    return points


def run_points(drawn: Sequence[Example], examples: Collection[Example]) -> list[Point]:
    """Return a run's points. Those beyond its `examples` are names of intents without any."""
    return [Point(PointKind.EXAMPLE if row in examples else PointKind.NAME, *row) for row in drawn]


def search(points: Sequence[Point], words: str) -> list[Point]:
    """Return the points whose text or intent holds these words, in any case, but no mixes."""
    wanted = folded(words)
    names = {point.intent for point in points}
    intents = {name for name in names if wanted in folded(name) or wanted in name_as_words(name)}
    return [
        point
        for point in points
        if point.kind != PointKind.MIX and (point.intent in intents or wanted in folded(point.text))
    ]
