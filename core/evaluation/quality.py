"""A whole check in this process, as the command and the Python API run it."""

from dataclasses import dataclass

from ..examples.example import Example
from ..progress import Progress, Report, Step
from ..training.recipe import Recipe
from .check import Check, Fold, HeldOut, can_estimate, cross_validate
from .scores import Scores
from .todo import Item, suspects, todo_list


@dataclass(frozen=True)
class Quality:
    scores: Scores | None  # None when it cannot be estimated yet
    interval: tuple[float, float] | None
    todo: list[Item]
    suspects: list[HeldOut]


def assess(
    examples: list[Example], recipe: Recipe, estimate: bool, device: str, report: Report
) -> Quality:
    if not (estimate and can_estimate(examples)):
        return Quality(None, None, todo_list(examples, None), [])
    check = _run(examples, recipe, device, report)
    return Quality(check.scores, check.interval, todo_list(examples, check), suspects(check.rows))


def _run(examples: list[Example], recipe: Recipe, device: str, report: Report) -> Check:
    from .folds import survey_examples, train_and_test

    survey = survey_examples(report, examples, recipe, device)

    def run_fold(kept: list[Example], left_out: list[Example], number: int, total: int) -> Fold:
        def overall(event: Progress) -> None:
            if isinstance(event, Step):
                done = round(100 * (number + event.fraction) / total)
                report(Progress(f"Training and testing {total} times", done, 100))

        return train_and_test(overall, kept, left_out, recipe, frozenset(), device, survey.crutches)

    return cross_validate(examples, recipe.seed, survey, run_fold)
