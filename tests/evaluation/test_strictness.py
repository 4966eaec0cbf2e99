from random import Random

from core.evaluation.strictness import recommend
from core.examples.example import OUT_OF_SCOPE, Example
from core.model.prediction import Parts, Prediction, Request


def answered(good, off_topic):
    """Rows that a model ranks as “a”, with these trusts."""
    rows = [Example("", "a")] * len(good) + [Example("", OUT_OF_SCOPE)] * len(off_topic)
    return rows, [Prediction("", ["a"], [0.9], trust) for trust in [*good, *off_topic]]


def test_the_smallest_change_that_helps_is_recommended_once():
    rows, answers = answered([0.9] * 20, [0.68] * 12)
    strictness, gain = recommend(rows, answers, 0.5)
    assert (strictness, round(gain)) == (0.7, 12)
    assert recommend(rows, answers, strictness) is None


def test_good_messages_alone_never_recommend_answering_everything():
    assert recommend(*answered([0.2] * 200, [0.01] * 9), 0.5) is None
    assert recommend(*answered([0.2] * 200, [0.01] * 10), 0.5).strictness == 0.15


def test_a_gain_by_luck_is_seldom_recommended():
    random = Random(0)
    draws = [[[random.random() for _ in range(30)] for _ in range(2)] for _ in range(40)]
    assert sum(bool(recommend(*answered(*trusts), 0.5)) for trusts in draws) <= 6


def test_a_row_with_two_requests_needs_both_answered():
    rows, answers = answered([], [0.1] * 10)
    both = Prediction("", ["a"], [0.9], 0.9, parts=Parts(further=[Request("b", 0.9, "", 0.32, 0)]))
    found = recommend([*rows, *[Example("", "a|b")] * 10], [*answers, *[both] * 10], 0.5)
    assert found.strictness == 0.3
