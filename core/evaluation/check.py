"""Split the examples into folds for cross-validation, and hold and store its result."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from math import ceil, sqrt
from random import Random
from typing import NamedTuple, Self

from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..model.prediction import Prediction
from ..recipe import DEFAULT_STRICTNESS, Recipe
from ..text.sameness import wording
from .scores import Scores, score
from .statistics import interval

FOLDS = 5
TOO_FEW = "The quality cannot be estimated yet; give two intents a second example each."


class HeldOut(NamedTuple):
    """The answer to an example from a model that saw neither it nor its variants."""

    example: Example
    answer: str
    confidence: float
    label_confidence: float  # in the example's own intent
    trust: float

    @property
    def prediction(self) -> Prediction:
        return Prediction(self.example.text, [self.answer], [self.confidence], self.trust)


class AccidentalWord(NamedTuple):
    """A word that marks one intent's examples without being about that intent."""

    word: str
    intent: str
    pull: float = 0.0  # how far adding it to other messages moves them towards the intent


class WrongLabel(NamedTuple):
    example: Example
    likelier: str  # the intent that it reads like


class ExamplePatterns(NamedTuple):
    """What the untrained encoder says about the examples."""

    narrow_intents: list[str]
    accidental_words: list[AccidentalWord]
    wrong_labels: Sequence[WrongLabel] = ()  # not stored by earlier releases


class Fold(NamedTuple):
    rows: list[HeldOut]
    pulls: list[float]  # one per accidental word


@dataclass(frozen=True)
class Check:
    rows: list[HeldOut]
    patterns: ExamplePatterns
    recipe: Recipe | None = None  # not stored before release 0.4
    strictness: float = DEFAULT_STRICTNESS  # that its scores count refusals at; not stored

    def is_of(self, recipe: Recipe) -> bool:
        return self.recipe is not None and self.recipe.trains_like(recipe)

    @cached_property
    def scores(self) -> Scores:
        answers = (row.prediction.at(self.strictness) for row in self.rows)
        scores = score([row.example for row in self.rows], answers)
        assert scores
        return scores

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% interval of the top-ranked accuracy."""
        return widened_interval(self.scores.accuracy or 0, self.scores.examples)

    @property
    def handled_interval(self) -> tuple[float, float]:
        return widened_interval(self.scores.handled, self.scores.rows)

    def to_json(self) -> str:
        return json.dumps(
            {"rows": self.rows, "survey": self.patterns, "recipe": self.recipe}, default=asdict
        )

    @classmethod
    def from_json(cls, stored: str) -> Self:
        check = json.loads(stored)
        narrow, accidental_words, *newer = check["survey"]
        wrong_labels = newer[0] if newer else []
        return cls(
            [HeldOut(Example(*example), *rest) for example, *rest in check["rows"]],
            ExamplePatterns(
                narrow,
                [AccidentalWord(*accidental) for accidental in accidental_words],
                [WrongLabel(Example(*example), likelier) for example, likelier in wrong_labels],
            ),
            Recipe.from_dict(check["recipe"]) if check.get("recipe") else None,
        )


def widened_interval(share: float, rows: int) -> tuple[float, float]:
    """Return a 95% interval, wider than a test set's as the folds share most of their examples.

    It also reaches higher: the final model learns from more examples than any fold's did.
    """
    low, high = interval(share, ceil(rows / 2))
    return low, 1 - (1 - high) * sqrt(1 - 1 / FOLDS)


def can_estimate(examples: Sequence[Example]) -> bool:
    return len(intents_of(example for fold in make_folds(examples, 0) for example in fold)) > 1


def make_folds(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    """Return the examples to leave out in each round. Every intent keeps one to learn from."""
    by_intent = defaultdict(list)
    for example in Random(seed).sample(distinct := list(dict.fromkeys(examples)), len(distinct)):
        by_intent[example.intent].append(example)
    fold_of: dict[str, int] = {}  # by wording, or a near-copy would give the answer away
    folds: list[list[Example]] = [[] for _ in range(FOLDS)]
    for group in by_intent.values():
        numbers = [fold_of.setdefault(wording(text), len(fold_of) % FOLDS) for text, _ in group]
        if len(set(numbers)) > 1 or group[0].intent == OUT_OF_SCOPE:
            for example, number in zip(group, numbers, strict=True):
                folds[number].append(example)
    return [fold for fold in folds if fold]


def without_fold(examples: Sequence[Example], fold: Sequence[Example]) -> list[Example]:
    left_out = set(fold)
    return [example for example in examples if example not in left_out]
