"""Cross-validate the examples, and list what to fix."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from ..augment.variant import Rejection
from ..examples.example import Example, check_trainable
from ..progress import Report, report_training
from ..recipe import Recipe
from .check import Check, ExamplePatterns, Fold, HeldOut, can_estimate, make_folds, without_fold
from .scores import Scores
from .todo import Item, suspects, todo_list


@dataclass(frozen=True)
class Quality:
    scores: Scores | None  # None when it cannot be estimated yet
    interval: tuple[float, float] | None  # of the top-ranked accuracy
    todo: list[Item]
    suspects: list[HeldOut]
    handled_interval: tuple[float, float] | None = None


def assess(
    examples: list[Example], recipe: Recipe, estimate: bool, device: str, report: Report
) -> Quality:
    check_trainable(examples, recipe.descriptions)
    if not (estimate and can_estimate(examples)):
        return Quality(None, None, todo_list(examples, None), [])
    from .folds import find_patterns, train_and_test  # they need torch

    check = cross_validate(examples, recipe, device, report, find_patterns, train_and_test)
    todo = todo_list(examples, check)
    return Quality(check.scores, check.interval, todo, suspects(check.rows), check.handled_interval)


def cross_validate(
    examples: list[Example],
    recipe: Recipe,
    device: str,
    report: Report,
    find_patterns: Callable[..., ExamplePatterns],
    train_and_test: Callable[..., Fold],
    rejected: frozenset[Rejection] = frozenset(),
) -> Check:
    """Train and test once per fold, with the functions of `folds` or ones that ask a worker to."""
    patterns = find_patterns(report, device, examples, recipe)
    folds, words, results = make_folds(examples, recipe.seed), patterns.accidental_words, []
    for done, fold in enumerate(folds):
        listener = report_training(report, "Training and testing: round", done, len(folds))
        kept = without_fold(examples, fold)
        results.append(train_and_test(listener, device, kept, fold, recipe, rejected, words))
    order = {example: position for position, example in enumerate(examples)}
    rows = [row for result in results for row in result.rows]
    rows.sort(key=lambda row: order[row.example])
    pulls = map(fmean, zip(*(result.pulls for result in results), strict=True))
    words = [word._replace(pull=pull) for word, pull in zip(words, pulls, strict=True)]
    return Check(rows, patterns._replace(accidental_words=words), recipe, recipe.strictness)
