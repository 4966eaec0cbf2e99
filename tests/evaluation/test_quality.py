import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from core import OUT_OF_SCOPE, Example, check
from core.evaluation.check import Check, ExamplePatterns, HeldOut, make_folds
from core.evaluation.scores import compare, score, split_overlap
from core.evaluation.statistics import interval
from core.evaluation.todo import todo_list
from core.model.prediction import Prediction
from core.text.sameness import wording


def answer(intent, trust=1.0):
    return Prediction("", [intent], [1], trust)


def fixed(examples, fix):
    return [new for old in examples if (new := fix.changes.get(old, old))]


@pytest.fixture(scope="module")
def flawed(coffee):
    examples = [
        one for one in coffee if one.intent in ("order_drink", "opening_hours", "find_store")
    ]
    examples += [
        Example(f"{one.text} zebra", one.intent) for one in coffee if one.intent == "loyalty_points"
    ]
    examples += [
        Example(f"i need the wifi password {end}", "wifi") for end in ("now", "here", "again")
    ]
    examples.append(Example("One large cappuccino to take away", "opening_hours"))
    examples.append(Example(examples[0].text.upper(), "find_store"))
    return examples


@pytest.fixture(scope="module")
def quality(flawed):
    return check(flawed, device="cpu", variants=0, steps=3)


@given(
    st.lists(st.builds(Example, st.text("aAb !", min_size=1, max_size=4), st.sampled_from("xyz")))
)
def test_folds_keep_near_copies_together_and_leave_every_intent_an_example(examples):
    folds = make_folds(examples, 0)
    held = [example for fold in folds for example in fold]
    assert len(held) == len(set(held))
    for fold in folds:
        assert {one.intent for one in set(examples) - set(fold)} == {one.intent for one in examples}
        assert not {wording(one.text) for one in fold} & {
            wording(one.text) for one in set(held) - set(fold)
        }


def test_the_estimate_comes_from_examples_that_were_left_out(quality, flawed):
    assert quality.scores.examples == len(flawed)
    assert 0.8 < quality.scores.accuracy < 1  # training rows would score 1
    assert quality.interval[0] < quality.scores.accuracy < quality.interval[1]


def test_each_planted_flaw_is_found_in_order(quality, flawed):
    found = [(item.kind, item.text or item.intents[0]) for item in quality.todo]
    planted = [
        ("conflict", flawed[0].text),
        ("wrong_label", "One large cappuccino to take away"),
        ("accidental_word", "zebra"),
        ("too_similar", "wifi"),
        ("too_few", "wifi"),
    ]
    assert [item for item in found if item in planted] == planted
    assert len(found) <= len(planted) + 2


def test_each_fix_does_what_it_says(quality, flawed):
    fixes = {item.kind: item.fixes[0] for item in reversed(quality.todo) if item.fixes}
    assert fixed(flawed, fixes["conflict"]) == flawed[:-1]
    assert ("One large cappuccino to take away", "order_drink") in fixed(
        flawed, fixes["wrong_label"]
    )
    assert sum("zebra" in one.text for one in fixed(flawed, fixes["accidental_word"])) == 1


def test_overlapping_intents_can_be_merged_and_then_leave_the_list():
    examples = [Example(f"text {n}", "abc"[n % 3]) for n in range(30)]
    rows = [HeldOut(one, one.intent.replace("b", "a"), 0.5, 0.4, 1) for one in examples]
    result = Check.from_json(Check(rows, ExamplePatterns([], [])).to_json())
    [item] = todo_list(examples, result)
    assert (item.kind, item.intents) == ("overlap", ["a", "b"])
    assert todo_list(fixed(examples, item.fixes[0]), result) == []
    assert set(item.fixes[0].merge) == set(item.intents)


def test_one_example_each_cannot_be_estimated():
    assert check([("hi", "greet"), ("bye", "leave")]).scores is None


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_is_wilsons(count, share):
    right = round(share * count)
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert interval(right / count, count) == pytest.approx(tuple(expected), abs=1e-3)


@pytest.mark.parametrize(
    ("gained", "lost", "is_noise"), [(0, 0, True), (5, 2, True), (12, 1, False)]
)
def test_a_comparison_says_when_it_is_noise(gained, lost, is_noise):
    before, after = "x" * gained + "a" * lost + "aaa", "a" * gained + "x" * lost + "aaa"
    result = compare(
        [Example("", "a")] * len(before), *([*map(answer, run)] for run in (before, after))
    )
    assert (len(result.fixed), len(result.broken), result.is_noise) == (gained, lost, is_noise)


def test_strictness_trades_wrong_answers_for_refusals():
    answers = [("a", answer("a", 0.9)), ("a", answer("b", 0.4)), (OUT_OF_SCOPE, answer("a", 0.2))]
    rows = [Example("", intent) for intent, _ in answers]
    both = (score(rows, [one.at(level) for _, one in answers]) for level in (0.1, 0.5))
    rates = [(one.refused, one.wrong, one.out_of_scope_refused) for one in both]
    assert rates == [(0, 0.5, 0), (0.5, 0, 1)]


def test_test_rows_that_were_trained_on_are_set_apart():
    rows = [Example("Don't go!", "a"), Example("stay", "a")]
    assert split_overlap(rows, [Example("dont go", "b")]) == (rows[1:], rows[:1])


def test_refusing_good_messages_is_worse_and_not_noise():
    rows, answers = [Example("", "a")] * 10, [answer("a", 0.8)] * 10
    result = compare(rows, answers, [one.at(0.99) for one in answers])
    assert (len(result.broken), result.is_noise) == (10, False)
