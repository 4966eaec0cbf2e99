"""Keep frames of a run, to replay it."""

import numpy as np

from ..augment.corpus import Corpus
from ..examples.example import balanced_rows
from ..maps.layout import place_corpus
from ..progress import TrainingStep, Triplet
from ..recipe import STAGES, Recipe
from ..training.learners import Learner
from ..training.schedules import SCHEDULES
from ..vectors import Rows, Vectors
from .outcome import Frame, Replay, ShownTriplet

MAX_ORIGINALS = 150
MAX_MIXES = 400


class Recorder:
    def __init__(self, corpus: Corpus, recipe: Recipe, steps: int, learner: Learner) -> None:
        self._corpus, self._learner = corpus, learner
        self._schedule = SCHEDULES[recipe.schedule](corpus, recipe, steps)
        originals = balanced_rows(corpus.intents[: corpus.originals], MAX_ORIGINALS)
        self._drawn, self._rows = corpus.part(originals, MAX_MIXES)
        self._places: Vectors | None = None
        self._frames: list[Frame] = []

    def add_frame(self, step: TrainingStep | None) -> None:
        """Record the map after a step or, for None, before training."""
        vectors = self._learner.encode(self._drawn.readable)
        self._places = place_corpus(self._drawn, vectors, self._places)
        admitted = self._schedule.order[: step.admitted if step else self._schedule.admitted(0, [])]
        frame = Frame(
            step.done if step else 0,
            self._places.astype(float).round(3).tolist(),
            np.flatnonzero(np.isin(self._rows, admitted)).tolist(),
            self._counts(admitted),
            self._shown(step.triplet) if step and step.triplet else None,
        )
        self._frames.append(frame)

    def replay(self) -> Replay:
        drawn = self._drawn
        texts = [drawn.describe(row) for row in range(len(self._rows))]
        totals = self._counts(self._schedule.order)
        return Replay(texts, drawn.row_intents, drawn.stages.tolist(), totals, self._frames)

    def _counts(self, rows: Rows) -> list[int]:
        return [int(n) for n in np.bincount(self._corpus.stages[rows], minlength=len(STAGES))]

    def _shown(self, triplet: Triplet) -> ShownTriplet:
        rows, drawn = triplet[:3], self._rows.tolist()
        return ShownTriplet(
            [self._corpus.describe(row) for row in rows],
            [self._corpus.row_intents[row] for row in rows],
            [drawn.index(row) for row in rows] if set(rows) <= set(drawn) else [],
            triplet.near,
            triplet.far,
        )
