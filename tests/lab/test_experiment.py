from dataclasses import replace

import pytest

from core import Example, TenshotError
from core.lab.cost import LONG_SECONDS, seconds_for
from core.lab.experiment import Data, Experiment, race, sweep
from core.lab.methods import BASES, METHODS

CLASSROOM, FAST = BASES["classroom"].recipe, BASES["fast"].recipe


@pytest.fixture
def data(coffee):
    return Data.of(coffee)


def test_rivals_share_splits_seeds_and_steps(data):
    plan = race(data, FAST, list(METHODS), 3)
    for same_seed in zip(*plan.trials, strict=True):
        shared = {(t.recipe.seed, t.recipe.steps, *t.training, "|", *t.held_out) for t in same_seed}
        assert len(shared) == 1
    first, second, _ = plan.trials[0]
    assert first.held_out != second.held_out
    assert not set(first.held_out) & set(first.training)
    assert len(first.held_out) + len(first.training) == 60


def test_a_test_row_that_is_also_an_example_is_not_scored(coffee):
    copy = coffee[0]._replace(text=coffee[0].text.upper())
    fair = Example("something new", coffee[0].intent)
    assert Data.of(coffee, [copy, fair, Example("hm", "unknown")]).test == [fair]


def test_a_sweep_runs_its_baseline_once_and_nests_its_examples(data):
    rates = sweep(data, CLASSROOM, "rate", 2, [0.1, 0.3], ["eda"])
    assert (len(rates.contenders), len(rates.queue)) == (4, 6)
    sizes = sweep(data, FAST, "examples", 2, [2, 4, 50, 99])
    few, more, most = (trials[0] for trials in sizes.trials[::2])
    assert set(few.training) < set(more.training) < set(most.training)
    assert (len(few.training), sizes.contenders[-1].value) == (12, 7)
    assert few.held_out == most.held_out


def test_a_stored_plan_comes_to_the_same_trials(data):
    plan = race(data, CLASSROOM, ["none", "eda+reversed+2:1:1"], 2)
    assert Experiment.from_json(plan.to_json()).queue == plan.queue
    assert plan.contenders[1].recipe.stage_ratio == (2, 1, 1)


def test_only_a_large_request_counts_as_long(data):
    assert seconds_for(race(data, CLASSROOM, ["none", "eda"], 5).queue) < 60
    assert seconds_for(race(data, BASES["paper"].recipe, list(METHODS), 30).queue) > LONG_SECONDS


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (lambda data: race(data, FAST, ["eda", "EDA"], 3), "different things"),
        (lambda data: race(data, FAST, ["eda", "magic"], 3), "no method “magic”"),
        (lambda data: race(data, FAST, ["eda", "0:0:0"], 3), "stage ratio is 0:0:0"),
        (lambda data: race(data, FAST, ["eda", "none"], 1), "seeds is 1"),
        (lambda data: race(data, replace(FAST, steps=-5), ["eda", "none"], 2), "steps is -5"),
        (lambda data: sweep(data, FAST, "rate", 2, [3]), "rate is 3"),
        (lambda data: sweep(data, FAST, "alpha", 2, [float("nan")]), "is nan"),
        (lambda data: sweep(data, FAST, "rounds", 2, [1.5]), "whole numbers"),
        (lambda data: Data.of(data.examples[::5]), "nothing to test on"),
    ],
)
def test_a_bad_request_names_its_cause(data, plan, cause):
    with pytest.raises(TenshotError, match=cause):
        plan(data)
