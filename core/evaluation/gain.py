"""What the three stages gain on a project's own messages, beside training on its examples alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import TenshotError
from ..examples.example import Example
from ..model.classifier import Classifier
from ..model.prediction import Prediction
from ..progress import Progress, Report, TrainingStep
from ..recipe import Recipe
from .check import TOO_FEW, can_estimate, make_folds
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
    examples: Sequence[Example], own: Sequence[Example], test_set: Sequence[Example], seed: int
) -> list[Split]:
    """The test set or else folds of `own`, the examples that a person labelled. Maybe neither."""
    if len(fair := split_overlap(test_set, examples)[0]) >= MIN_TEST_MESSAGES:
        return [Split(list(examples), fair)]
    folds = map(dict.fromkeys, make_folds(own, seed) if can_estimate(own) else [])
    return [Split([one for one in examples if one not in fold], list(fold)) for fold in folds]


def measure_gain(splits: Sequence[Split], recipe: Recipe, train: Train, report: Report) -> Gain:
    """Both arms take the same steps at the same rate, so only the added material differs."""
    if not splits:
        raise TenshotError(TOO_FEW)
    arms = replace(recipe, variants=0, mix_alpha=0), recipe
    answers: tuple[list[Prediction], list[Prediction]] = [], []
    runs = [(split, arm) for split in splits for arm in (0, 1)]
    for done, (split, arm) in enumerate(runs):

        def overall(event: Progress, done: int = done) -> None:
            if isinstance(event, TrainingStep):
                task = f"Training and testing model {done + 1} of {len(runs)}"
                report(Progress(task, round(100 * (done + event.fraction) / len(runs)), 100))

        model = train(split.learned, arms[arm], overall)
        answers[arm].extend(p.briefly() for p in model.predict_lazily([t for t, _ in split.tested]))
    rows = [row for split in splits for row in split.tested]
    plain, staged = (score(rows, own) for own in answers)
    assert plain and staged
    return Gain(plain, staged, compare(rows, *answers), len(splits) > 1)
