"""A trained model: a tuned encoder, a head, and the examples it learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.special import softmax

from ..examples.example import Example, intents_of
from ..progress import Progress, Report, silent
from ..training.recipe import Recipe
from ..vectors import Vectors
from .encoder import Encoder
from .head import Head
from .prediction import Neighbour, Prediction, Ranked, nearest_examples

TEXTS_PER_BLOCK = 512


@dataclass(frozen=True, repr=False)
class Classifier:
    encoder: Encoder
    head: Head  # scores the intents in order, then out_of_scope if it has examples
    temperature: float
    examples: list[Example]
    vectors: Vectors  # one per example
    recipe: Recipe

    @cached_property
    def intents(self) -> list[str]:
        return intents_of(self.examples)

    def predict(self, texts: str | Sequence[str], report: Report = silent) -> list[Prediction]:
        """One answer per text, in order."""
        return list(self.predict_lazily([texts] if isinstance(texts, str) else list(texts), report))

    def predict_lazily(self, texts: Sequence[str], report: Report = silent) -> Iterator[Prediction]:
        """Like `predict`, for more answers than are worth holding in memory."""
        for start in range(0, len(texts), TEXTS_PER_BLOCK):
            report(Progress("Predicting", start, len(texts)))
            block = texts[start : start + TEXTS_PER_BLOCK]
            scores = self.head.scores(block, self.encoder.encode(block))
            yield from map(self._answer, block, softmax(scores / self.temperature, axis=1))

    def nearest(self, text: str, count: int = 5) -> list[Neighbour]:
        """The training examples closest in meaning to a text."""
        return nearest_examples(self.examples, self.vectors, self.encoder.encode([text])[0], count)

    def save(self, folder: str | PathLike[str]) -> None:
        from .storage import save  # storage builds classifiers, so it imports this module

        save(self, Path(folder))

    def _answer(self, text: str, chances: Vectors) -> Prediction:
        order = np.argsort(-chances[: len(self.intents)], kind="stable")
        names = map(self.intents.__getitem__, order.tolist())
        ranking = list(map(Ranked, names, chances[order].tolist()))
        in_scope = text.strip() and chances.argmax() < len(self.intents)
        return Prediction(text, ranking[0].intent if in_scope else None, ranking)

    def __repr__(self) -> str:
        return f"<Classifier of {len(self.intents)} intents from {len(self.examples)} examples>"
