"""Cross-validation: train several times, each time testing on examples that were left out."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from math import ceil, sqrt
from random import Random
from typing import NamedTuple, Self

from ..examples.example import OUT_OF_SCOPE, Example, intents_of, wording
from ..model.prediction import Prediction
from .scores import Scores, score
from .statistics import interval

FOLDS = 5
TOO_FEW = "The quality cannot be estimated yet; give two intents a second example each."


class HeldOut(NamedTuple):
    """What a model that never saw an example, or its variants, made of it."""

    example: Example
    answer: str
    confidence: float
    label_confidence: float  # in the example's own intent
    trust: float

    @property
    def prediction(self) -> Prediction:
        return Prediction(self.example.text, [self.answer], [self.confidence], self.trust)


class Crutch(NamedTuple):
    """A word that marks one intent's examples without being about that intent."""

    word: str
    intent: str
    pull: float = 0.0  # how far adding it to other messages moves them towards the intent


class Survey(NamedTuple):
    """What the untrained encoder says about the examples."""

    narrow_intents: list[str]
    crutches: list[Crutch]


class Fold(NamedTuple):
    rows: list[HeldOut]
    pulls: list[float]  # one per crutch


@dataclass(frozen=True)
class Check:
    rows: list[HeldOut]
    survey: Survey

    @cached_property
    def scores(self) -> Scores:
        examples = [row.example for row in self.rows]
        return score(examples, (row.prediction for row in self.rows), intents_of(examples))

    @property
    def interval(self) -> tuple[float, float]:
        """Wider than a test set's, because the folds share most of their training examples.

        It also reaches higher: the final model learns from more examples than any fold's did.
        """
        low, high = interval(self.scores.accuracy, ceil(self.scores.examples / 2))
        return low, 1 - (1 - high) * sqrt(1 - 1 / FOLDS)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, stored: str) -> Self:
        check = json.loads(stored)
        narrow, crutches = check["survey"]
        return cls(
            [HeldOut(Example(*example), *rest) for example, *rest in check["rows"]],
            Survey(narrow, [Crutch(*crutch) for crutch in crutches]),
        )


def can_estimate(examples: Sequence[Example]) -> bool:
    return len(intents_of(example for fold in make_folds(examples, 0) for example in fold)) > 1


def make_folds(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    """The examples to leave out in each round. Every intent always keeps one to learn from."""
    by_intent = defaultdict(list)
    for example in Random(seed).sample(distinct := list(dict.fromkeys(examples)), len(distinct)):
        by_intent[example.intent].append(example)
    fold_of: dict[str, int] = {}  # by wording, or a near-copy would give the answer away
    folds: list[list[Example]] = [[] for _ in range(FOLDS)]
    for group in by_intent.values():
        numbers = [fold_of.setdefault(wording(one.text), len(fold_of) % FOLDS) for one in group]
        if len(set(numbers)) > 1 or group[0].intent == OUT_OF_SCOPE:
            for example, number in zip(group, numbers, strict=True):
                folds[number].append(example)
    return [fold for fold in folds if fold]


def cross_validate(
    examples: Sequence[Example],
    seed: int,
    survey: Survey,
    run_fold: Callable[[list[Example], list[Example], int, int], Fold],
) -> Check:
    """`run_fold` gets the examples to train on, those to test on, and which round of how many."""
    folds = make_folds(examples, seed)
    results = []
    for number, left_out in enumerate(folds):
        hidden = set(left_out)
        kept = [example for example in examples if example not in hidden]
        results.append(run_fold(kept, left_out, number, len(folds)))
    order = {example: position for position, example in enumerate(examples)}
    rows = sorted((row for fold in results for row in fold.rows), key=lambda r: order[r.example])
    crutches = [
        crutch._replace(pull=sum(fold.pulls[index] for fold in results) / len(results))
        for index, crutch in enumerate(survey.crutches)
    ]
    return Check(rows, survey._replace(crutches=crutches))
