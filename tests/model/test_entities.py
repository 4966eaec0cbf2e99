from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from core import TenshotError, evaluate, export, load, train
from core.evaluation.answer_cache import FILE, answers_and_vectors, stored_answers
from core.examples.entities import Annotations, ListedValue
from core.model.entity_finder import EntityFinder
from core.model.known_values import KnownValues
from core.model.prediction import Parts, Prediction, Request
from core.progress import silent
from core.ship.server import make_app

EXAMPLES = [
    ("book a flight from [Paris](origin) to [Rome](destination)", "fly"),
    ("I need to fly to [Madrid](destination) from [New York](origin)", "fly"),
    ("a plane ticket to [Oslo](destination) please", "fly"),
    ("flights from [Dublin](origin) to [LA](destination:Los Angeles)", "fly"),
    ("get me a flight from [Vienna](origin)", "fly"),
    ("I want to fly somewhere", "fly"),
    ("can I have a [latte](drink)", "order"),
    ("one [flat white](drink) please", "order"),
    ("I would like to order a [mocha](drink)", "order"),
    ("where is my parcel", "track"),
    ("track my delivery", "track"),
    ("has my package been sent", "track"),
]
UNSEEN = "🙂 Book a flight from LISBON to Berlin"


@pytest.fixture(scope="module")
def model(small_encoder):
    return train(
        EXAMPLES,
        encoder=small_encoder,
        device="cpu",
        steps=3,
        values={"size": {"large": ["big", "extra big"]}},
        patterns={"parcel": r"[A-Z]{2}-\d{5}"},
        built_in="email",
    )


def found(model, answer):
    """Takes a text, or an answer whose intent is given."""
    if isinstance(answer, str):
        [answer] = model.predict(answer)
    else:
        [answer] = model.entity_finder.add_to([answer])
    return [(one.entity, one.value, answer.text[one.start : one.end]) for one in answer.entities]


def told(text, intent, trust=1, **parts):
    return Prediction(text, [intent], [1], trust, parts=Parts(**parts))


def test_unseen_values_get_their_role_and_the_offsets_of_the_text_as_given(model):
    assert found(model, UNSEEN) == [
        ("origin", "LISBON", "LISBON"),
        ("destination", "Berlin", "Berlin"),
    ]


def test_lists_and_marks_give_the_value(model):
    assert found(model, "can I have an Extra Big latte") == [
        ("size", "large", "Extra Big"),
        ("drink", "latte", "latte"),
    ]
    assert found(model, "a flight to la") == [("destination", "Los Angeles", "la")]


def test_a_refused_message_and_an_unmarked_intent_get_only_what_needs_no_guess(model):
    text = "from Lisbon: ab-12345, mocha, Ada@example.com"
    sure = ["parcel", "drink", "email"]
    for answer in (told(text, "fly", trust=0), told(text, "track")):
        assert [entity for entity, *_ in found(model, answer)] == sure


def test_each_request_is_tagged_as_its_own_intent(model):
    text = "book a flight to Berlin. can I have a cappuccino"
    further = [Request("order", 1, text[25:], 1, 25)]
    assert found(model, told(text, "fly", main=(0, 24), further=further)) == [
        ("destination", "Berlin", "Berlin"),
        ("drink", "cappuccino", "cappuccino"),
    ]


def test_a_declined_value_gives_way(model):
    text = "I don't want a latte. can I have a mocha"
    answer = told(text, "order", main=(22, 40), negated=[(0, 21)])
    assert found(model, answer) == [("drink", "mocha", "mocha")]
    answer = told("Don't cancel AB-12345. Where is it?", "track", main=(23, 35), negated=[(0, 22)])
    assert found(model, answer) == [("parcel", "AB-12345", "AB-12345")]


def test_a_request_at_the_end_of_a_long_message_is_tagged(model):
    text = "It rained all day. " * 500 + "Book a flight to Berlin"
    answer = told(text, "fly", main=(9500, len(text)))
    assert found(model, answer) == [("destination", "Berlin", "Berlin")]


@given(st.text(st.sampled_from("İßﬁ🙂‍é́好\ud800\n aZ1-'"), max_size=12))
def test_any_text_gives_spans_in_order_inside_it(model, odd):
    text = f"{odd} big {odd}"
    [answer] = model.entity_finder.add_to([told(text, "fly")])
    edges = [0, *(edge for one in answer.entities for edge in one[2:4]), len(text)]
    assert answer.entities
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("I'm in IN, size M", ["IN", "M"]),
        ("May I come in May", ["May"]),
        ("我想去北京玩", ["北京"]),
        ("die STRASSE", ["Straße"]),
        ("Mayor M4 Mays", []),
        ("two Lattes", ["latte"]),
        ("près d'Orléans, à Orleans", ["Orléans", "Orléans"]),
        ("O'Orléans, peche", []),
    ],
)
def test_a_list_alone_matches_whole_words_but_no_everyday_one(text, values):
    listed = tuple(
        ListedValue("thing", one)
        for one in ("IN", "M", "May", "北京", "Straße", "latte", "Orléans", "pêche", "péché")
    )
    finder = EntityFinder(marks := Annotations(values=listed), KnownValues(marks, []), None, None)
    [answer] = finder.add_to([told(text, "any")])
    assert [one.value for one in answer.entities] == values


def test_the_export_the_server_and_stored_answers_have_them(model, tmp_path):
    test = [("a flight from [Lisbon](origin) to [Berlin](destination)", "fly")]
    summary = export(model, tmp_path, test=test)
    assert summary.scores.entities == evaluate(model, test).entities
    assert summary.scores.entities.overall.f1 == 1
    assert "| ` size ` | Listed values: 1 |" in (tmp_path / "README.md").read_text("utf-8")
    assert "google-re2==" in (tmp_path / "requirements.txt").read_text("utf-8")

    [answer] = model.predict(UNSEEN)
    wanted = answer.to_dict()["entities"]
    client = TestClient(make_app(load(tmp_path), "127.0.0.1", [], None), "http://127.0.0.1")
    assert client.post("/predict", json={"text": UNSEEN}).json()["entities"] == wanted
    parsed = client.post("/model/parse", json={"text": UNSEEN}).json()
    assert [{"role": None} | entity for entity in parsed["entities"]] == [
        entity | {"extractor": "Tenshot"} for entity in wanted
    ]

    answers_and_vectors(model, tmp_path, [UNSEEN], silent, with_entities=False)
    assert not stored_answers(tmp_path, [UNSEEN])
    answers_and_vectors(model, tmp_path, [UNSEEN], silent)
    assert stored_answers(tmp_path, [UNSEEN])[UNSEEN].entities == answer.entities
    assert b"LISBON" not in (tmp_path / FILE).read_bytes()


def test_without_a_tagger_as_in_a_student_known_values_are_still_found(model):
    assert found(replace(model, tagger=None), "a mocha") == [("drink", "mocha", "mocha")]
    assert not found(replace(model, tagger=None), "a flight from Rome")  # it cannot tell the role


@pytest.mark.parametrize(
    "settings", [{"built_in": ["colour"]}, {"patterns": {"x": "(?=a"}}, {"values": ["big"]}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(TenshotError):
        train(EXAMPLES, **settings)


def test_a_built_in_kind_keeps_its_value_where_the_marks_take_more_words(small_encoder):
    marked = [(f"wake me [at {hour}pm](time)", "wake") for hour in (2, 4, 6)]
    timed = train([*marked, *EXAMPLES[-2:]], encoder=small_encoder, steps=3, built_in=["time"])
    assert found(timed, told("wake me at 3pm", "wake")) == [("time", "15:00", "3pm")]
