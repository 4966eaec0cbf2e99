"""Measure what variants and mixes gain on a project's messages, beside its examples alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ..errors import TenshotError
from ..examples.example import Example
from ..model.classifier import Classifier
from ..progress import Report, report_training
from ..recipe import Recipe
from .check import TOO_FEW, can_estimate, make_folds, without_fold
from .scores import RunComparison, Scores, compare, score, split_overlap

MIN_TEST_MESSAGES = 20  # with fewer, cross-validation says more

Train = Callable[[list[Example], Recipe, Report], Classifier]


class Split(NamedTuple):
    learned: list[Example]
    tested: list[Example]


class Gain(NamedTuple):
    plain: Scores
    staged: Scores
    changes: RunComparison
    is_cross_validated: bool


def gain_splits(
    examples: Sequence[Example], human: Sequence[Example], test_set: Sequence[Example], seed: int
) -> list[Split]:
    """Return the test set as one split, or else folds of the examples that a person labelled."""
    if len(fair := split_overlap(test_set, examples)[0]) >= MIN_TEST_MESSAGES:
        return [Split(list(examples), fair)]
    folds = make_folds(human, seed) if can_estimate(human) else []
    return [Split(without_fold(examples, fold), fold) for fold in folds]


def measure_gain(splits: Sequence[Split], recipe: Recipe, train: Train, report: Report) -> Gain:
    """Train with and without augmentation, in the same steps at the same rate, and compare."""
    if not splits:
        raise TenshotError(TOO_FEW)
    recipes, answers = (replace(recipe, variants=0, mix_alpha=0), recipe), []
    for done, (arm, split) in enumerate(product(recipes, splits)):
        listener = report_training(report, "Training and testing model", done, 2 * len(splits))
        model, texts = train(split.learned, arm, listener), [row.text for row in split.tested]
        answers += [answer.briefly() for answer in model.predict_lazily(texts)]
    rows = [row for split in splits for row in split.tested]
    before, after = answers[: len(rows)], answers[len(rows) :]
    plain, staged = score(rows, before), score(rows, after)
    assert plain and staged
    return Gain(plain, staged, compare(rows, before, after), len(splits) > 1)
