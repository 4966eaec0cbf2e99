"""Record a run's map as it trains: the examples after each stage, and what the stage added."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ..augment.corpus import Corpus
from ..augment.mixemb import blend
from ..examples.example import Example, balanced_rows
from ..progress import Progress, Report
from ..recipe import ORIGINALS, PLUS_EDA
from ..vectors import Rows, Vectors
from .layout import TrainingMap, measure_clusters, place_near, tsne_places

if TYPE_CHECKING:
    from ..training.pipeline import TrainingState

MAX_POINTS = 150  # of each stage's additions
SAMPLES_PER_STAGE = 3


class AddedPoint(NamedTuple):
    text: str
    intent: str
    x: float
    y: float


class Addition(NamedTuple):
    """The data that one stage brought in."""

    size: int
    samples: list[str]
    drawn: int | None = None  # how many of them the steps used; not stored before release 0.5
    points: Sequence[AddedPoint] = ()  # some of those, on the stage's map

    @classmethod
    def from_stored(cls, size: Any, samples: Any, drawn: Any = None, points: Any = ()) -> Self:
        placed = [
            AddedPoint(str(text), str(name), float(x), float(y)) for text, name, x, y in points
        ]
        return cls(int(size), list(map(str, samples)), drawn and int(drawn), placed)


@dataclass(frozen=True, kw_only=True)
class MapSoFar(Progress):
    """The frames of a run that is under way."""

    map: TrainingMap
    additions: list[Addition]


class MapRecorder:
    def __init__(self, examples: Sequence[Example], report: Report) -> None:
        self.map = TrainingMap(list(examples), [], [])
        self.additions: list[Addition] = []
        self._report = report

    def record(self, state: "TrainingState") -> None:
        """Add a frame, and report the frames so far."""
        self._report(Progress("Drawing the map"))
        examples, positions = self.map.examples, self.map.positions
        intents = [example.intent for example in examples]
        vectors = state.encode([example.text for example in examples])
        positions.append(tsne_places(vectors, intents, positions[-1] if positions else None))
        self.map.shapes.append(measure_clusters(vectors, intents))
        if len(positions) > 1:
            self.additions.append(self._addition(len(self.additions), state, vectors))
        self._report(MapSoFar("Drawing the map", map=self.map, additions=self.additions))

    def _addition(self, stage: int, state: "TrainingState", vectors: Vectors) -> Addition:
        corpus = state.corpus
        if stage == ORIGINALS:
            return Addition(corpus.originals, _spaced(corpus.texts[: corpus.originals]))
        is_added = corpus.stages == stage
        rows = np.flatnonzero(is_added & state.is_drawn)
        if stage == PLUS_EDA:
            samples = _spaced([corpus.texts[row] for row in rows])
        else:  # the most even mixes, since one that is 99% of a parent shows nothing
            most_even = rows[np.argsort(abs(corpus.shares[rows, 0] - 0.5))[:2]]
            samples = list(map(corpus.describe, most_even))
        return Addition(int(is_added.sum()), samples, len(rows), self._place(rows, state, vectors))

    def _place(self, rows: Rows, state: "TrainingState", vectors: Vectors) -> list[AddedPoint]:
        """Return some of the rows as points beside their originals, whose `vectors` are given."""
        corpus, sources = state.corpus, self._map_rows(state.corpus)
        rows = rows[(sources[corpus.parents[rows]] >= 0).all(axis=1)]
        rows = rows[balanced_rows(corpus.labels[rows].tolist(), MAX_POINTS)]
        parents, order = np.unique(corpus.parents[rows], return_inverse=True)
        encoded = state.encode([corpus.texts[row] for row in parents])
        places = place_near(encoded, sources[parents], vectors, self.map.positions[-1])
        first, second = places[order.reshape(-1, 2).T]
        points = blend(first, second, corpus.shares[rows]).tolist()
        return [
            AddedPoint(corpus.describe(row), corpus.row_intents[row], round(x, 4), round(y, 4))
            for row, (x, y) in zip(rows.tolist(), points, strict=True)
        ]

    def _map_rows(self, corpus: Corpus) -> Rows:
        """Return, for each text, its original's row on the map, or -1 if that is not drawn."""
        row_of = {example: row for row, example in enumerate(self.map.examples)}
        originals = (Example(corpus.texts[row], corpus.intents[row]) for row in corpus.origins)
        return np.array([row_of.get(original, -1) for original in originals], dtype=int)


def _spaced(texts: list[str]) -> list[str]:
    return texts[:: max(1, len(texts) // SAMPLES_PER_STAGE)][:SAMPLES_PER_STAGE]
