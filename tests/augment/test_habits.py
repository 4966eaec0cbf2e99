from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example, evaluate, train
from core.augment.demonstration import demonstrate
from core.augment.guards import Guard
from core.augment.habits import Habit, HabitExchange, find_habits
from core.examples.samples import SAMPLES
from core.lab.noise import assign_openers, with_any_habit, with_habits
from core.recipe import OPERATIONS, Recipe

HABITS = [Habit("opener", "Quick question:"), Habit("closer", "Cheers, Sam")]


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_clean_examples_have_no_habit(sample, encoder):
    assert find_habits(sample.examples(), Guard(sample.examples()), encoder.encode) == []


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_one_intent_is_found_but_not_one_that_all_share(coffee, encoder, habit):
    planted = with_habits(coffee, {"opening_hours": habit})
    assert find_habits(planted, Guard(planted), encoder.encode) == [habit]
    shared = with_habits(coffee, {example.intent: habit for example in coffee})
    assert find_habits(shared, Guard(shared), encoder.encode) == []


@given(st.lists(st.text("abé日 1", min_size=1), min_size=1), st.sampled_from(HABITS), st.integers())
def test_a_copy_keeps_the_request_and_loses_its_habit(words, habit, seed):
    request = " ".join(["go", *" ".join(words).split()])
    text = habit.added_to(request)
    copy = HabitExchange([Example(text, "a")], HABITS).copy_of(text, Random(seed))
    assert request in copy and habit.text not in copy


def test_training_exchanges_habits_by_itself_and_gains(coffee):
    habits = assign_openers(coffee, 0)
    examples = with_habits(coffee, habits)
    messages = with_any_habit(SAMPLES["coffee_shop"].test_set(), habits, 0)
    without = train(examples, operations=[name for name in OPERATIONS if name != "exchange"])
    assert evaluate(train(examples), messages).handled > evaluate(without, messages).handled + 0.03


@pytest.mark.parametrize(
    "sentence", ["These shoes are too small", "I do not want the large one", "Where is my parcel?"]
)
def test_a_sentence_gets_all_four_operations_and_never_loses_a_negation_unnoticed(
    coffee, encoder, sentence
):
    for seed in range(5):
        rows = demonstrate(
            Example(sentence, "order_drink"), coffee, Recipe(seed=seed), encoder.encode
        )
        assert [row.variant.operation for row in rows] == [
            "synonym",
            "insertion",
            "swap",
            "deletion",
        ]
        for variant, objection in rows:
            assert variant.text != sentence
            assert objection or ("not" in variant.text.split()) == ("not" in sentence.split())


@pytest.mark.parametrize("sentence", ["?", "hi", "你好", " "])
def test_a_sentence_that_cannot_change_is_given_back(coffee, encoder, sentence):
    *_, swap, deletion = demonstrate(
        Example(sentence, "order_drink"), coffee, Recipe(), encoder.encode
    )
    assert swap.variant.text == deletion.variant.text == sentence
