"""What each point of a map stands for."""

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
    """One for each row."""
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
    """What a run drew beyond its `examples` are the names that stood in for missing ones."""
    return [Point(PointKind.EXAMPLE if one in examples else PointKind.NAME, *one) for one in drawn]


def search(points: Sequence[Point], words: str) -> list[Point]:
    """Those whose text or intent holds these words, in any case. A mix has no text of its own."""
    wanted = folded(words)
    intents = {
        intent
        for intent in {point.intent for point in points}
        if wanted in folded(intent) or wanted in name_as_words(intent)
    }
    return [
        point
        for point in points
        if point.kind != PointKind.MIX and (point.intent in intents or wanted in folded(point.text))
    ]
