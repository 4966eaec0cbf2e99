"""Every town is marked in one role only, so that only its sentence can tell another."""

from datetime import datetime

import pytest

from core import evaluate, load, train

FRAMES = [
    "a coach from {} to {}",
    "I am travelling from {} to {} tomorrow",
    "one ticket from {} to {} please",
    "can I go from {} to {}",
    "get me to {1} from {0}",
    "a seat to {1}, leaving from {0}",
]
ORIGINS = "Paris", "Madrid", "Vienna", "Dublin", "Prague", "Munich"
DESTINATIONS = "Rome", "Oslo", "Lisbon", "Berlin", "Athens", "Zurich"
OTHERS = [
    ("I would like a [latte](drink)", "order"),
    ("one [mocha](drink) please", "order"),
    ("bring me an [espresso](drink)", "order"),
]


def trips(origin, destination):
    rows = zip(FRAMES, ORIGINS, DESTINATIONS, strict=True)
    return [(f.format(f"[{a}]({origin})", f"[{b}]({destination})"), "book") for f, a, b in rows]


def found(model, text):
    return [(e.entity, e.role, e.value) for e in model.predict(text)[0].entities]


@pytest.fixture(scope="module")
def with_roles():
    return train([*trips("city/from", "city/to"), *OTHERS], values={"city": {"Cologne": ["Köln"]}})


def test_entities_of_one_kind_share_their_values_unasked(tmp_path):
    train([*trips("origin", "destination"), *OTHERS]).save(tmp_path)
    model = load(tmp_path)
    assert model.entity_kinds == [["destination", "origin"]]
    assert found(model, "from Rome to Paris") == [
        ("origin", None, "Rome"),
        ("destination", None, "Paris"),
    ]
    assert not found(model, "Rome")


def test_a_value_takes_its_role_from_its_sentence_or_has_none(with_roles):
    assert found(with_roles, "a coach from Rome to Koln") == [
        ("city", "from", "Rome"),
        ("city", "to", "Cologne"),
    ]
    assert found(with_roles, "Rome") == [("city", None, "Rome")]
    assert with_roles.predict("to Paris")[0].to_dict()["entities"][0]["role"] == "to"


def test_a_wrong_role_counts_as_wrong(with_roles):
    scores = evaluate(
        with_roles, [("from [Oslo](city/from) to [Rome](city/from)", "book")]
    ).entities
    assert (scores.overall.marked, scores.overall.right) == (2, 1)


def test_a_list_under_another_name_joins_what_is_marked_only_if_it_is_of_that_kind():
    rows = [(f"weather in [{city}](city)", "weather") for city in ORIGINS]
    lists = {
        "cities": ["Paris", "Madrid", "Geneva", "Milan"],
        "flavour": ["Vienna", "vanilla", "caramel", "mint"],
    }
    model = train([*rows, *OTHERS], values=lists)
    assert found(model, "weather in Geneva") == [("city", None, "Geneva")]
    assert found(model, "caramel") == [("flavour", None, "caramel")]


def test_a_built_in_value_takes_its_role_and_keeps_its_normal_form():
    days = [
        ("May 3", "May 9"),
        ("June 1", "June 4"),
        ("April 20", "April 22"),
        ("July 7", "July 8"),
    ]
    rows = [(f"a room from [{a}](date/start) until [{b}](date/end)", "stay") for a, b in days]
    model = train([*rows, *OTHERS], built_in=["date"])
    [answer] = model.predict("a room from Oct 12 until Oct 14", now=datetime(2030, 1, 1))
    assert [(e.entity, e.role, e.value) for e in answer.entities] == [
        ("date", "start", "2030-10-12"),
        ("date", "end", "2030-10-14"),
    ]
