from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.figures.cluster_parts import NO_POINTS, core_of, extent_of, name_places
from core.figures.labels import MAP_PIXELS, name_sizes, place_names
from core.figures.style import intent_colours, luminance

LONG = "billing_dispute_about_a_credit_card_charge"


def scattered(count, seed=0, spread=1.0):
    random = np.random.default_rng(seed)
    centres = random.uniform(-spread, spread, (count, 1, 2))
    return list((centres + random.normal(0, 0.04, (count, 10, 2))).astype(np.float32))


def boxes(names, clusters, keep_clear=NO_POINTS):
    """The corners of each placed name, in pixels."""
    extent = extent_of(np.array([[-1, -1], [1, 1]]))
    centres, fits = place_names(names, clusters, extent, keep_clear)
    centres = (centres - extent[0]) / (extent[1] - extent[0]) * MAP_PIXELS
    halves = name_sizes(names) / 2
    return np.stack([centres - halves, centres + halves], axis=1)[fits]


@settings(max_examples=15)
@given(
    st.lists(st.text("aW_ 注", min_size=1, max_size=90).filter(str.strip), min_size=1, max_size=40),
    st.sampled_from([0, 0.3, 1]),
)
def test_names_stay_on_the_map_and_off_each_other(names, spread):
    placed = boxes(names, scattered(len(names), spread=spread))
    assert len(placed) and (placed > -0.1).all() and (placed - 0.1 < MAP_PIXELS).all()
    assert all((a[1] <= b[0]).any() or (b[1] <= a[0]).any() for a, b in combinations(placed, 2))


@pytest.mark.parametrize(("count", "least"), [(21, 21), (77, 55)])
def test_most_names_find_room(count, least):
    assert len(boxes([f"card_payment_fee_{n}" for n in range(count)], scattered(count))) >= least


def test_no_name_covers_a_typed_message():
    middle = np.array(MAP_PIXELS) / 2
    placed = boxes([LONG] * 8, scattered(8, spread=0), np.zeros((1, 2)))
    assert not any((low <= middle).all() and (middle <= high).all() for low, high in placed)


def test_long_names_can_be_told_apart_and_those_without_room_are_unseen():
    names = [LONG, f"{LONG}_made_twice_at_home", f"{LONG}_made_twice_abroad"]
    drawn = name_places(names, scattered(3))["text"]
    assert [name.replace("<br>", "") for name in drawn] == [
        f"…{name[name.index('charge') :]}" for name in names
    ]
    beside_another = name_places([*names, "greet"], scattered(4))["text"]
    assert [name.replace("<br>", "") for name in beside_another[:3]] == names
    piled = name_places([LONG] * 30, scattered(30, spread=0), np.array([[-1, -1], [1, 1]]))["text"]
    assert 15 < sum("visibility:hidden" in name for name in piled) < 30


def test_among_many_intents_a_cluster_in_two_parts_is_named_at_the_larger():
    points = np.concatenate([scattered(1, spread=0)[0], scattered(1, spread=0)[0][:6] + 1])
    assert core_of(points, 6)[10:].any()
    assert core_of(points, 21)[:10].sum() >= 5 and not core_of(points, 21)[10:].any()


def test_every_colour_reads_on_a_light_and_on_a_dark_page():
    for colour in intent_colours(map(str, range(150))).values():
        assert 0.15 < luminance(channel / 255 for channel in bytes.fromhex(colour[1:])) < 0.42
