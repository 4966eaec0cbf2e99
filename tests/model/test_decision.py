"""Answers that no person would give, and what an answer says of itself."""

import csv
import json

import numpy as np
import pytest
from fastapi.testclient import TestClient

from core import TenshotError, evaluate, train
from core.cli.main import main
from core.examples.samples import SAMPLES
from core.formats.files import read_file
from core.model.prediction import Prediction, trust_of
from core.ship.server import make_app
from core.text.negation import is_negated, without_negation
from tests.off_topic import OFF_TOPIC_ROWS

DESK = {
    "newsletter_yes": "yes|sure|yes please|ok go ahead|yeah",
    "upgrade_yes": "yes|sure|yes please|ok go ahead|yeah",
    "lock": "lock my screen|please lock the laptop|lock it now|how do I lock my computer",
    "damaged": "my monitor is damaged|the keyboard arrived broken|it has a cracked case|damaged box",
    "no_signal": "my headset is not connecting|the dock doesn't respond|I get no picture",
    "snack": "get me a [muffin](food)|I'd like a [muffin](food)|a [bagel](food) please|"
    "can I have a [muffin](food)|bring a [cookie](food)",
    "cafe": "où est le café|le café est fermé|numéro du café",
}


@pytest.fixture(scope="module")
def desk():
    examples = [(text, name) for name, texts in DESK.items() for text in texts.split("|")]
    foods = {"food": ["bear claw", "black and white"]}
    return train(
        examples, device="cpu", values=foods, encoder="sentence-transformers/all-MiniLM-L6-v2"
    )


@pytest.mark.parametrize(
    "text",
    [
        *("no", "nope", "not sure", "no thanks", "not ok"),
        *("unlock my screen", "my monitor is not damaged", "nothing is broken"),
        "my headset is connecting",
    ],
)
def test_an_opposite_is_never_the_intent(desk, text):
    [answer] = desk.predict(text)
    assert (answer.intent, answer.action, answer.reason) == (None, "hand_over", "negated")


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("don't forget to lock my laptop", "lock"),
        ("the printer is not connecting", "no_signal"),
        ("it is not late but it is damaged", "damaged"),
        ("a black and white please", "snack"),
        ("bear claw", "snack"),
        ("le cafe est ferme aujourd'hui", "cafe"),
    ],
)
def test_what_only_looks_odd_is_answered(desk, text, intent):
    [answer] = desk.predict(text)
    assert (answer.intent, answer.action, answer.choices, answer.reason) == (
        intent,
        "answer",
        [],
        None,
    )


@pytest.mark.parametrize("text", ["yes", "yeah, sure"])
def test_a_shared_phrase_is_a_question_unless_the_dialogue_settles_it(desk, text):
    [answer] = desk.predict(text)
    assert (answer.action, sorted(answer.choices)) == ("ask", ["newsletter_yes", "upgrade_yes"])
    assert answer.confidence < 0.6 and answer.at(0.9).reason == "unsure"
    [answer] = desk.predict(text, among=["upgrade_yes", "lock"])
    assert (answer.intent, answer.action, answer.confidence > 0.7) == (
        "upgrade_yes",
        "answer",
        True,
    )
    assert desk.predict(text, among=["lock", "snack"])[0].reason == "not_allowed"


def test_every_interface_takes_among_and_gives_the_same(desk, tmp_path, capsys):
    desk.save(tmp_path)
    client = TestClient(make_app(desk, "127.0.0.1", [], None), "http://127.0.0.1")
    wanted = desk.predict("yes", among=["upgrade_yes", "lock"])[0].to_dict()
    asked = {"text": "yes", "among": ["upgrade_yes", "lock"]}
    assert client.post("/predict", json=asked).json() == wanted
    assert main(["predict", str(tmp_path), "yes", "--among=upgrade_yes,lock", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == wanted
    refusal = client.post("/predict", json={"text": "yes", "among": ["lok"]})
    assert (refusal.status_code, "“lok”" in refusal.json()["detail"]) == (422, True)
    with pytest.raises(TenshotError, match="at least one"):
        desk.predict("yes", among=[])


def test_confidence_is_the_chance_of_being_right_with_off_topic_text_too(classifier):
    rows = [*SAMPLES["coffee_shop"].test_set(), *OFF_TOPIC_ROWS]
    answers = classifier.predict([row.text for row in rows])
    right = [answer.best == row.intent for answer, row in zip(answers, rows, strict=True)]
    confidences = np.array([answer.confidence for answer in answers])
    assert abs(confidences.mean() - np.mean(right)) < 0.1
    assert np.mean(np.array(right)[confidences > 0.9]) > 0.95
    assert all(sum(answer.confidences) < 1 + 1e-6 for answer in answers)
    assert max(answer.confidence for answer in answers if answer.intent is None) <= 0.5


def test_the_default_answers_when_the_intent_is_likelier_than_none():
    trust = trust_of(np.array([[0.4, 0.25], [0.4, 0.15], [0.95, 0.0]]))
    assert (trust > 0.5).tolist() == [True, False, True]
    assert Prediction("", "ab", [0.4], float(trust[0])).in_scope == pytest.approx(0.65)


def test_a_wrong_extra_request_is_a_mistake(classifier):
    text = "What time do you open? Also, I'd like a large latte."
    [answer] = classifier.predict(text)
    both = f"{answer.intent}|{answer.also[0].intent}"
    assert [evaluate(classifier, [(text, label)]).handled for label in (answer.intent, both)] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("text", "affirmed"),
    [
        ("Konto nicht kündigen", "Konto kündigen"),
        ("n'annulez pas ma commande", "annulez ma commande"),
        ("не звони", "звони"),
        ("不要取消", "取消"),
        ("it won't start", "it will start"),
        ("明天会不会下雨", None),
        ("don't hesitate to call", None),
        ("a notable knot", None),
    ],
)
def test_a_negation_is_found_and_taken_out(text, affirmed):
    assert (without_negation(text) if is_negated(text) else None) == affirmed


@pytest.fixture(scope="module")
def assistant():
    requests = {
        "taxi": "ruf mir ein Taxi|ich brauche ein Taxi|bestell ein Taxi zum Bahnhof|ein Taxi bitte",
        "rezept": "wie kocht man Reis|Rezept für Gulasch|wie backe ich Brot|wie macht man Suppe",
        "wetter": "wie wird das Wetter|regnet es heute|ist es draußen kalt|Wetter für morgen",
        "kaffee": "mach mir einen Kaffee|koch Kaffee|ich möchte einen Espresso|Kaffee bitte",
    }
    rows = [(text, name) for name, texts in requests.items() for text in texts.split("|")]
    return train(rows, device="cpu")


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("keine Ahnung wie man Nudeln kocht", "rezept"),
        ("ich habe kein Auto, ruf mir bitte ein Taxi", "taxi"),
        ("kein Taxi, mach mir lieber einen Kaffee", "kaffee"),
        ("ich brauche kein Taxi", None),
        ("ich will nicht, dass du ein Taxi rufst", None),
    ],
)
def test_a_negation_in_another_language_declines_only_what_it_covers(assistant, text, intent):
    assert assistant.predict(text)[0].intent == intent


def test_an_import_says_that_contexts_are_the_callers(shared):
    assert "among" in " ".join(read_file(shared / "cases" / "bots" / "followup").notes)


@pytest.mark.parametrize(
    "project",
    "yes_only.csv cafe.csv de.csv vi.csv ar.csv fr.csv trip.csv trip_roles.yml lookup_name.yml".split(),
)
def test_the_shared_bots(shared, project):
    folder = shared / "cases" / "bots"
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["project"] == project]
    lists = {
        "cafe.csv": {"drink": ["red eye", "london fog", "golden milk", "cortado"]},
        "fr.csv": {"ville": ["Orléans", "Paris"]},
    }
    model = train(folder / project, device="cpu", values=lists.get(project, {}))
    for row, answer in zip(rows, model.predict([row["text"] for row in rows]), strict=True):
        is_ruled_out, intent = row["intent"].startswith("not "), row["intent"].removeprefix("not ")
        assert not intent or (answer.intent == intent) != is_ruled_out, answer
        assert "|".join(f"{e.span.entity}={e.value}" for e in answer.entities) == row["entities"]
