import pytest

from core.evaluation.measurement import TEST_SET, Measured, Measurement
from core.model.prediction import Prediction


@pytest.mark.parametrize(
    ("right", "count", "grade"),
    [
        (95, 100, "It works well"),
        (5, 5, "It is too early to say"),
        (80, 100, "It is a fair start"),
        (60, 100, "It needs more examples"),
        (0, 5, "It needs more examples"),
    ],
)
def test_the_verdict_allows_for_how_many_messages_there_were(right, count, grade):
    rows = [Measured("ab"[n >= right], Prediction(str(n), ["a"], [1.0], 1.0)) for n in range(count)]
    assert Measurement(TEST_SET, rows).grade == grade
