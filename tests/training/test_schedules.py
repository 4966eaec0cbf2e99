from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example
from core.augment.corpus import build_corpus
from core.recipe import CHOICES, Recipe
from core.training.schedules import SCHEDULES, difficulties, linear_competence, loss_competence

c0s = st.floats(0.01, 1)


def test_every_choice_has_a_schedule():
    assert tuple(SCHEDULES) == CHOICES["schedule"]


@given(c0s, st.integers(0, 500), st.integers(1, 300))
def test_linear_competence_starts_at_c0_and_rises_to_one(c0, step, full_at):
    assert linear_competence(0, full_at, c0) == c0
    assert (
        c0 <= linear_competence(step, full_at, c0) <= linear_competence(step + 1, full_at, c0) <= 1
    )
    assert linear_competence(full_at, full_at, c0) == pytest.approx(1)


@given(c0s, st.lists(st.floats(0, 3), max_size=20))
def test_competence_by_loss_starts_at_c0_and_stays_within_bounds(c0, losses):
    assert loss_competence([], c0) == c0
    assert c0 - 1e-12 <= loss_competence(losses, c0) <= 1


def test_competence_by_loss_follows_its_formula():
    assert loss_competence([0.4, *[0.2] * 5], 0.14) == pytest.approx(0.8)  # √(1 − ½ + 0.14)
    assert loss_competence([0.4, *[0.9] * 5], 0.14) == pytest.approx(0.14)


def test_difficulty_is_the_rarity_of_the_words():
    examples = [Example("the cat", "a"), Example("The", "b"), Example("the the dog!", "b")]
    corpus = build_corpus(examples, [], Recipe())
    the, rare = -log(4 / 6), -log(1 / 6)
    hardest = 2 * the + rare
    assert difficulties(corpus).tolist() == pytest.approx([the + rare, the, hardest, hardest])


def test_competence_admits_the_easiest_first(corpus):
    order, admitted = SCHEDULES["competence-linear"](corpus, Recipe(), 90)
    hardness = difficulties(corpus)[order[10:]]
    assert (hardness[:-1] <= hardness[1:]).all()
    assert admitted(30, []) == pytest.approx(0.55 * len(order), abs=1)
    assert admitted(60, []) == len(order)


def test_a_reversed_schedule_without_mixes_starts_on_the_variants(corpus):
    plain = type(corpus)(corpus.texts, corpus.intents, corpus.origins, corpus.originals, [], [], [])
    order, admitted = SCHEDULES["reversed"](plain, Recipe(), 90)
    assert set(plain.stages[order[: admitted(0, [])]]) == {1}
