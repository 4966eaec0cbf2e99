from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as some

from core.evaluation.measurement import TRAFFIC, WRONG, Measured, Measurement, Share
from core.labelling.progress import CurvePoint, stalled_labels
from core.model.prediction import Prediction


def measured(*kinds):
    """Each kind is a count, the right intent, the confidences in a and b, and the trust."""
    rows = [kind[1:] for kind in kinds for _ in range(kind[0])]
    return Measurement(
        TRAFFIC,
        [
            Measured(intent, Prediction(f"text {n}", ["a", "b"], confidences, trust))
            for n, (intent, confidences, trust) in enumerate(rows)
        ],
    )


def test_each_message_has_one_outcome():
    measurement = measured(
        (50, "a", [0.9, 0.1], 0.9),
        (4, "b", [0.9, 0.1], 0.9),
        (6, "out_of_scope", [0.9, 0.1], 0.9),
        (15, "a", [0.5, 0.4], 0.6),
        (20, "out_of_scope", [0.1, 0.0], 0.1),
        (5, "a", [0.1, 0.0], 0.1),
    )
    assert list(measurement.per_hundred.values()) == [50, 10, 15, 25]
    assert measurement.handled.value == pytest.approx(0.85)
    assert measurement.outcomes[WRONG] == pytest.approx((0.1, 0.055, 0.174), abs=1e-3)


def test_a_skipped_message_that_is_answered_may_be_wrong():
    measurement = measured((80, "a", [1.0, 0.0], 0.9), (20, "", [0.9, 0.1], 0.9))
    wrong = measurement.outcomes[WRONG]
    assert (wrong.low, wrong.value) == pytest.approx((0, 0.02)) and wrong.high > 0.2
    assert measurement.strictness_for(0.1) is None


@given(some.lists(some.integers(0, 9), min_size=3, max_size=3).filter(any))
def test_the_hundred_adds_up(counts):
    kinds = [("a", [1.0, 0.0], 0.9), ("b", [1.0, 0.0], 0.9), ("a", [0.1, 0.0], 0.1)]
    measurement = measured(*((count, *kind) for count, kind in zip(counts, kinds, strict=True)))
    assert sum(measurement.per_hundred.values()) == 100


def test_too_few_messages_set_no_strictness_and_say_how_many_would():
    few = measured((30, "a", [1.0, 0.0], 0.9))
    needed = few.messages_needed(0.05)
    assert few.strictness_for(0.05) is None and needed == 43
    assert measured((30 + needed, "a", [1.0, 0.0], 0.9)).strictness_for(0.05) == 0.5


def test_the_chosen_strictness_keeps_its_promise():
    """An answer is right with the chance of its trust, which is uniform from 0.5 to 1."""
    random, kept = Random(0), []
    for _ in range(40):
        trusts = [random.uniform(0.5, 1) for _ in range(200)]
        rows = [(1, "ab"[random.random() > trust], [1.0, 0.0], trust) for trust in trusts]
        if level := measured(*rows).strictness_for(0.15):
            kept.append((1 - level) ** 2 <= 0.15)  # the true share of wrong answers
    assert len(kept) > 30 and sum(kept) >= len(kept) - 2


@pytest.mark.parametrize(
    ("scores", "stalled"),
    [({0: 7, 50: 8, 100: 8}, 50), ({0: 7, 50: 8, 100: 9}, 0), ({0: 7, 20: 8, 90: 8}, 0), ({}, 0)],
)
def test_labels_have_stalled_only_after_many_without_a_gain(scores, stalled):
    assert (
        stalled_labels([CurvePoint(n, Share(s / 10, 0, 1)) for n, s in scores.items()]) == stalled
    )
