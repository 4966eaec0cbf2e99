import numpy as np

from core import Example
from core.maps.nearness import closest_pairs, landing_place
from core.maps.points import Point, PointKind, run_points, search


def test_the_closest_pair_comes_first_and_each_only_once():
    vectors = np.array([[1, 0], [0, 1], [1, 0.1], [1, 0.3]], dtype=np.float32)
    pairs = closest_pairs(vectors, ["a", "b", "c", "c"])
    assert [pair[:2] for pair in pairs] == [("a", "c"), ("b", "c"), ("a", "b")]
    assert pairs[0].similarity > 0.95 and pairs[-1].similarity == 0


def test_a_message_lands_by_its_nearest_example_and_not_halfway_to_a_far_one():
    x, y = landing_place(np.array([[0, 0], [0.09, 0], [1, 1]], dtype=np.float32))
    assert 0 < x < 0.045 and y == 0


def test_a_search_reads_texts_and_intents_but_no_mix():
    points = [
        Point(PointKind.EXAMPLE, "My Card is gone", "lost"),
        Point(PointKind.VARIANT, "it came", "card_arrival", "it arrived"),
        Point(PointKind.MIX, "60% “My Card is gone”", "lost"),
    ]
    assert search(points, "CARD") == points[:2]
    assert search(points, "card arrival") == search(points, "card_arr") == [points[1]]
    assert search(points, ".*") == []


def test_a_name_that_stood_in_for_examples_is_no_example():
    own, name = Example("hi", "greet"), Example("ask refund", "ask_refund")
    assert [one.kind for one in run_points([own, name], {own})] == ["example", "name"]
