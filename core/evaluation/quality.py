"""The quality check: cross-validate the examples, and list what to fix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..augment.variant import Rejection
from ..examples.example import Example
from ..progress import Progress, Report, TrainingStep
from ..recipe import Recipe
from .check import Check, ExamplePatterns, Fold, HeldOut, can_estimate, make_folds
from .scores import Scores
from .todo import Item, suspects, todo_list


@dataclass(frozen=True)
class Quality:
    scores: Scores | None  # None when it cannot be estimated yet
    interval: tuple[float, float] | None  # of the top-ranked accuracy
    todo: list[Item]
    suspects: list[HeldOut]
    handled_interval: tuple[float, float] | None = None


def run_check_step(report: Report, device: str, name: str, *arguments: Any) -> Any:
    """Call the function `name` of `folds`, which needs torch."""
    from . import folds

    return getattr(folds, name)(report, device, *arguments)


def assess(
    examples: list[Example], recipe: Recipe, estimate: bool, device: str, report: Report
) -> Quality:
    if not (estimate and can_estimate(examples)):
        return Quality(None, None, todo_list(examples, None), [])
    check = cross_validate(examples, recipe, device, report)
    todo = todo_list(examples, check)
    return Quality(check.scores, check.interval, todo, suspects(check.rows), check.handled_interval)


def cross_validate(
    examples: list[Example],
    recipe: Recipe,
    device: str,
    report: Report,
    rejected: frozenset[Rejection] = frozenset(),
    run_step: Callable[..., Any] = run_check_step,
) -> Check:
    """Train and test once for each fold. The app's `run_step` sends each step to a worker."""
    patterns: ExamplePatterns = run_step(report, device, "find_patterns", examples, recipe)
    folds, words = make_folds(examples, recipe.seed), patterns.accidental_words
    results: list[Fold] = []

    def overall(event: Progress) -> None:
        if isinstance(event, TrainingStep):
            task = f"Training and testing: round {len(results) + 1} of {len(folds)}"
            report(Progress(task, round(100 * (len(results) + event.fraction) / len(folds)), 100))

    for left_out in folds:
        hidden = set(left_out)
        kept = [example for example in examples if example not in hidden]
        arguments = kept, left_out, recipe, rejected, words
        results.append(run_step(overall, device, "train_and_test", *arguments))
    order = {example: position for position, example in enumerate(examples)}
    rows = sorted((row for fold in results for row in fold.rows), key=lambda r: order[r.example])
    pulls = zip(*(fold.pulls for fold in results), strict=True)
    words = [w._replace(pull=sum(p) / len(p)) for w, p in zip(words, pulls, strict=True)]
    return Check(rows, patterns._replace(accidental_words=words), recipe, recipe.strictness)
