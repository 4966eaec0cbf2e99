import csv
import io

import numpy as np
import pytest

from core import Example
from core.lab.estimates import average, estimate
from core.lab.experiment import Data, race
from core.lab.methods import BASES
from core.lab.outcome import Outcome
from core.lab.results import results_csv, standings, verdict


def test_intervals_cover_the_truth_95_times_in_100():
    random = np.random.default_rng(0)

    def draw():
        luck = random.normal(0, 0.02, (3, 1)) + random.normal(0, 0.2, 200)
        return estimate(luck + random.normal(0, 0.3, (3, 200)))

    for estimates in (
        [draw() for _ in range(600)],
        [average([draw(), draw()]) for _ in range(600)],
    ):
        covered = np.mean([low < 0 < high for low, high in (one.interval() for one in estimates)])
        assert 0.92 < covered < 0.99


def raced(coffee, *rights):
    test = [Example(f"text {n}", coffee[0].intent) for n in range(100)]
    methods = ["none", "eda", "switchout"][: len(rights)]
    plan = race(Data.of(coffee, test), BASES["classroom"].recipe, methods, 3)
    outcomes = {
        trial.key: Outcome([(0, right / 100)], [], "1" * right + "0" * (100 - right), [], 0)
        for trials, each in zip(plan.trials, rights, strict=True)
        for trial, right in zip(trials, each, strict=False)
    }
    return plan, standings(plan, outcomes)


@pytest.mark.parametrize(
    ("rival", "words"),
    [
        ([90, 91, 89], "“EDA” did better than “No augmentation”: +20.0 points"),
        ([50, 51, 49], "“EDA” did worse than “No augmentation”: −20.0 points"),
        ([72, 68, 73], "There was no measurable difference between “EDA” and “No augmentation”"),
        ([70, 70, 70], "There was no measurable difference"),
        ([71, 71, 71], "There was no measurable difference"),  # one lucky text is no proof
    ],
)
def test_the_verdict_says_what_the_runs_support(coffee, rival, words):
    assert verdict(*raced(coffee, [70, 70, 70], rival)).startswith(words)


def test_one_run_gives_no_verdict_and_perfection_is_not_certainty(coffee):
    plan, (perfect, single) = raced(coffee, [100, 100, 100], [10])
    assert verdict(plan, [perfect, single]) == ""
    assert perfect.interval[0] < 0.97


def test_the_csv_has_every_run(coffee):
    content = results_csv(*raced(coffee, [70, 71, 72], [90, 91], [70, 71, 72]))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [(row["accuracy"], row["run_3"], row["finding"]) for row in rows[::2]] == [
        ("0.71", "0.72", ""),
        ("0.71", "0.72", "no measurable difference"),
    ]
    assert (rows[1]["gain"], rows[1]["run_3"]) == ("0.2", "")
