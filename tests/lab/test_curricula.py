from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Example
from core.augment.corpus import build_corpus
from core.lab.curricula import (
    ORDERS,
    TAUGHT_ORDERS,
    Conditions,
    curriculum_finding,
    curriculum_race,
)
from core.lab.experiment import Data, Experiment
from core.lab.lessons import RECIPE
from core.lab.noise import with_wrong_labels
from core.lab.outcome import Outcome
from core.lab.ranking import ranked
from core.training.schedules import SCHEDULES
from core.vectors import unit


def examples_of(sizes):
    return [Example(f"text {i} {n}", f"i{i}") for i, size in enumerate(sizes) for n in range(size)]


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.integers(1, 12), min_size=2, max_size=5), st.floats(0, 1), st.integers(0, 99))
def test_wrong_labels_keep_the_texts_and_one_right_example_of_each_intent(sizes, share, seed):
    examples = examples_of(sizes)
    spoilt = with_wrong_labels(examples, share, seed)
    assert [one.text for one in spoilt] == [one.text for one in examples]
    right = Counter(one.intent for one in set(spoilt) & set(examples))
    assert [right[f"i{i}"] for i in range(len(sizes))] == [
        max(1, size - round(share * size)) for size in sizes
    ]


def test_orders_share_their_wrong_labels_and_are_scored_on_right_ones(coffee):
    plan = curriculum_race(Data.of(coffee), RECIPE, Conditions(0.4, steps=30), 2)
    assert tuple(one.title for one in plan.contenders) == ORDERS
    for *orders, clean in zip(*plan.trials, strict=True):
        assert len({(t.recipe.seed, t.recipe.steps, *t.training, *t.held_out) for t in orders}) == 1
        assert set(clean.training) == set(orders[0].training) & set(coffee)
        assert len(clean.training) == 24 < len(orders[0].training)
        assert set(orders[0].held_out) == set(clean.held_out) <= set(coffee)
    assert Experiment.from_json(plan.to_json()).queue == plan.queue


@pytest.mark.parametrize(("first", "stage"), [("easiest", 2), ("hardest", 0)])
def test_a_text_that_sits_with_another_intent_is_the_hardest(first, stage):
    corpus = build_corpus(examples_of([8, 8]), [], RECIPE)
    vectors = np.eye(2)[corpus.labels[:16]] + np.random.default_rng(0).normal(0, 0.05, (16, 2))
    vectors[3] = 0, 1
    corpus = ranked(corpus, unit(vectors), first)
    assert corpus.stages[3] == stage
    order, admitted = SCHEDULES["stages"](corpus, RECIPE, 30)
    counts = [np.bincount(corpus.labels[order[: admitted(n, [])]]).tolist() for n in (0, 10, 20)]
    assert counts == [[8, 8], [12, 12], [16, 16]]


@pytest.mark.parametrize(
    ("easy", "only", "words"),
    [
        (40, 40, ["Easy first helped: 80% right against 50%", "2 of 2", "explain the gain"]),
        (35, 50, ["Easy first helped", "leaving the hard texts out beat"]),
        (40, 25, ["Easy first helped", "worth learning"]),
        (25, 25, ["Easy first made no measurable difference", "0 of 2", "alone got 50%."]),
        (10, 10, ["Easy first did harm: 20%", "alone got 20%."]),
    ],
)
def test_the_lessons_words_follow_its_result(coffee, easy, only, words):
    test = [Example(f"message {n}", coffee[0].intent) for n in range(50)]
    plan = curriculum_race(Data.of(coffee, test), RECIPE, Conditions(), 2, TAUGHT_ORDERS)
    outcomes = {
        trial.key: Outcome([(1, right / 50)], [], ("1" * right).ljust(50, "0"), [], 0)
        for trials, right in zip(plan.trials, (25, easy, 25, only, 25), strict=True)
        for trial in trials
    }
    finding = curriculum_finding(plan, outcomes)
    assert all(part in finding for part in words), finding
