"""A trained model: a tuned encoder, a head, and the examples it learned from."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from ..examples.example import Example, intents_of
from ..progress import Progress, Report, silent
from ..training.recipe import Recipe
from ..vectors import Vectors
from .calibration import Calibration, Clusters
from .encoder import Encoder
from .head import Head
from .literals import Literals
from .prediction import Neighbour, Prediction, Ranked, nearest_examples
from .spelling import speller_for

TEXTS_PER_BLOCK = 512
LITERAL_CONFIDENCE = 0.99


class Classifier:
    def __init__(
        self,
        encoder: Encoder,
        head: Head,
        calibration: Calibration,
        examples: list[Example],
        vectors: Vectors,
        recipe: Recipe,
    ) -> None:
        self.encoder = encoder
        self.head = head  # scores the intents in order, then out_of_scope if it has examples
        self.calibration = calibration
        self.examples = examples  # an intent that has none stands in with its name
        self.vectors = vectors  # one per example
        self.recipe = recipe
        self.intents = intents_of(examples)
        self._clusters = Clusters(examples, vectors)
        self.speller = speller_for(recipe, examples, encoder.knows)
        self._literals = Literals(examples)

    def predict(self, texts: str | Sequence[str], report: Report = silent) -> list[Prediction]:
        """One answer per text, in order."""
        return list(self.predict_lazily([texts] if isinstance(texts, str) else list(texts), report))

    def predict_lazily(self, texts: Sequence[str], report: Report = silent) -> Iterator[Prediction]:
        """Like `predict`, for more answers than are worth holding in memory."""
        for start in range(0, len(texts), TEXTS_PER_BLOCK):
            report(Progress("Predicting", start, len(texts)))
            block = texts[start : start + TEXTS_PER_BLOCK]
            confidences, trust = self.calibration.apply(*self.evidence(block), len(self.intents))
            yield from map(self._answer, block, confidences, trust.tolist())

    def evidence(self, texts: Sequence[str]) -> tuple[Vectors, Vectors]:
        """What the calibration is given: the scores, and the signs of how far to trust them."""
        vectors, scores, spelling = self._read(texts)
        return scores, self._clusters.signs(vectors, scores, spelling)

    def scores(self, texts: Sequence[str]) -> Vectors:
        """The head's raw scores, which still move when a confidence is stuck near 1."""
        return self._read(texts)[1]

    def nearest(self, text: str, count: int = 5) -> list[Neighbour]:
        """The training examples closest in meaning to a text."""
        return nearest_examples(self.examples, self.vectors, self._read([text])[0][0], count)

    def save(self, folder: str | PathLike[str]) -> None:
        from .storage import save  # storage builds classifiers, so it imports this module

        save(self, Path(folder))

    def _read(self, texts: Sequence[str]) -> tuple[Vectors, Vectors, Vectors]:
        """The vectors, the scores, and spelling's part of the scores."""
        repaired = [self.speller.repair(text) for text in texts]
        vectors = self.encoder.encode(repaired)
        return vectors, *self.head.scores(repaired, vectors)

    def _answer(self, text: str, confidences: Vectors, trust: float) -> Prediction:
        if (allowed := self._literals.intents_for(text)) is not None:
            trust = float(bool(allowed))
        if allowed:
            among = (confidences + 1e-12) * [intent in allowed for intent in self.intents]
            among /= among.sum()
            confidences = LITERAL_CONFIDENCE * among + (1 - LITERAL_CONFIDENCE) * confidences
        order = np.argsort(-confidences, kind="stable")
        names = map(self.intents.__getitem__, order.tolist())
        ranking = list(map(Ranked, names, confidences[order].tolist()))
        return Prediction(text, ranking, trust, self.recipe.strictness, self.encoder.cuts(text))

    def __repr__(self) -> str:
        return f"<Classifier of {len(self.intents)} intents from {len(self.examples)} examples>"
