"""The coffee shop, with real traffic in which two of its intents count as off topic."""

import json
from random import Random

import numpy as np
import pytest

from core import OUT_OF_SCOPE, LabellingSession, TenshotError, evaluate, export, load, train
from core.cli.main import main
from core.examples.samples import SAMPLES
from core.labelling.progress import learning_curve
from core.model.traffic import DOUBTFUL, MODEL, PICKED, RANDOM, Label
from core.training import self_training

COFFEE = SAMPLES["coffee_shop"]


@pytest.fixture(scope="module")
def traffic(classifier):
    """The owner counts one of the model's intents as off topic, which only labels can teach."""
    dropped = classifier.intents[-1]
    rows = [(t, OUT_OF_SCOPE if intent == dropped else intent) for t, intent in COFFEE.test_set()]
    Random(0).shuffle(rows)
    return dict(rows[::2]), rows[1::2]


def labelled(classifier, truth, count, skips=()):
    session = LabellingSession(classifier, list(truth))
    for _ in range(count):
        if truth[text := session.next_message()] in skips:
            session.skip(text)
        else:
            session.answer(text, truth[text])
    return session


@pytest.fixture(scope="module")
def session(classifier, traffic):
    return labelled(classifier, traffic[0], 60)


def test_labels_raise_the_score_on_other_messages_and_the_estimate_covers_it(
    classifier, session, traffic
):
    before, after = (evaluate(m, traffic[1]).handled for m in (classifier, session.classifier))
    assert after > before + 0.07
    low, high = session.estimate.interval
    assert low < after < high and low < session.estimate.handled < high
    assert [label.source for label in session.labels].count(RANDOM) == 24
    assert session.estimate.messages > 24  # a doubtful message counts once its turn has come


def test_undo_restores_the_model_and_the_question_exactly(classifier, traffic):
    session, texts = labelled(classifier, traffic[0], 6), [text for text, _ in traffic[1]]
    state = session.classifier.predict(texts), session.next_message(), session.estimate
    session.answer(session.next_message(), "a new intent")
    session.skip(session.next_message())
    assert session.classifier.predict(texts) != state[0]
    session.undo()
    session.undo()
    assert (session.classifier.predict(texts), session.next_message(), session.estimate) == state
    for _ in range(7):
        session.undo()
    assert session.classifier.predict(texts) == classifier.predict(texts)


def test_a_second_click_counts_once_and_a_new_answer_replaces_the_first(classifier, traffic):
    session = LabellingSession(classifier, list(traffic[0]))
    text = session.next_message()
    for intent in ("Order Drink", "order_drink", None):
        session.answer(text, intent)
    assert session.labels == [(text, OUT_OF_SCOPE, RANDOM)]
    session.undo()
    assert session.labels == [(text, "order_drink", RANDOM)]


def test_corrections_teach_but_neither_measure_nor_move_the_point_of_refusal(classifier, traffic):
    session = LabellingSession(classifier, list(traffic[0]))
    wifi = ["what is the wifi password", "how do I get on the wifi", "is there free wifi here"]
    for text in wifi:
        session.answer(text, "wifi")
    for text in ("how tall is a giraffe", "who won the match", "tell me a joke", "book a flight"):
        session.answer(text, OUT_OF_SCOPE)
    assert {label.source for label in session.labels} == {PICKED}
    assert session.estimate[1:] == ((0, 1), 0)
    assert session.classifier.predict("can I have the password for the wifi")[0].intent == "wifi"
    texts = [text for text, _ in traffic[1]]
    before, after = ([a.intent for a in m.predict(texts)] for m in (classifier, session.classifier))
    assert sum(map(str.__ne__, map(str, before), map(str, after))) <= 2


def test_a_models_labels_teach_but_never_enter_the_score(classifier, traffic):
    session, (truth, scored) = labelled(classifier, traffic[0], 10), traffic
    before, asked = evaluate(session.classifier, scored).handled, session.estimate.messages
    drafted = [Label(text, truth[text], MODEL) for text in session.most_doubtful(50)]
    session.use_labels([*session.labels, *drafted])
    assert evaluate(session.classifier, scored).handled > before
    assert session.estimate.messages == asked
    for _ in range(10):
        session.answer(text := session.next_message(), truth[text])
    assert len({label.text for label in session.labels}) == len(session.labels) < 70


def test_the_curve_starts_at_the_first_model_on_the_same_messages(classifier, session):
    curve = learning_curve(session, classifier.recipe.strictness)
    rows = [(row.answer.text, row.intent) for row in session.sample(session.classifier)]
    assert [point.labels for point in curve] == [0, 10, 20, 30, 50, 60]
    assert curve[0].handled.value == pytest.approx(evaluate(classifier, rows).handled)
    assert curve[-1].handled.value == session.estimate.handled


def test_labels_that_became_examples_do_not_teach_it_to_refuse(coffee):
    elsewhere = [(text, OUT_OF_SCOPE) for text, _ in SAMPLES["online_store"].test_set()[::3]]
    labelled_rows, scored = COFFEE.test_set()[::3], COFFEE.test_set()[1::3]
    model = train([*coffee, *labelled_rows], traffic=[*labelled_rows, *elsewhere], variants=0)
    before, after = (evaluate(m, scored).handled for m in (model.with_labels([]), model))
    assert after >= before - 0.04  # two messages


def test_skipping_or_lacking_off_topic_messages_does_no_harm(classifier, coffee_log):
    rows = COFFEE.test_set()
    elsewhere = [(text, OUT_OF_SCOPE) for text, _ in SAMPLES["online_store"].test_set()[::3]]
    scored, inside = [*rows[1::2], *elsewhere[1::2]], dict(rows[::2])
    start = evaluate(classifier, scored).handled
    skipping = labelled(classifier, inside | dict(elsewhere[::2]), 50, skips=[OUT_OF_SCOPE])
    for session in (skipping, labelled(classifier, inside, 50)):
        assert evaluate(session.classifier, scored).handled >= start - 0.015  # two messages


def test_labels_are_saved_exported_resumed_and_never_scored(session, traffic, tmp_path):
    model, texts = session.classifier, [text for text, _ in traffic[1]]
    model.save(tmp_path / "model")
    export(model, tmp_path / "export")
    for kind in ("model", "export"):
        loaded = load(tmp_path / kind)
        assert (loaded.labels, loaded.predict(texts)) == (session.labels, model.predict(texts))
    resumed = LabellingSession(loaded, list(traffic[0]))
    assert (resumed.next_message(), resumed.estimate) == (session.next_message(), session.estimate)
    assert evaluate(model, list(traffic[0].items())).learned == 60


def test_the_command_learns_from_traffic_as_python_does(
    coffee, small_encoder, traffic, tmp_path, capsys
):
    file = tmp_path / "traffic.jsonl"
    rows = [*traffic[0].items(), ("a latte, and mail jane.doe@gmail.com", "Order drink")]
    file.write_text("\n".join(json.dumps({"text": t, "intent": i}) for t, i in rows), "utf-8")
    flags = ["--traffic", file, "--encoder", small_encoder, "--variants=0", "-o", tmp_path / "m"]
    assert main(["train", *map(str, [COFFEE.examples_file, *flags])]) == 0
    assert "91 labelled real messages" in capsys.readouterr().err
    saved, model = (
        load(tmp_path / "m"),
        train(coffee, encoder=small_encoder, variants=0, traffic=rows),
    )
    assert saved.labels == model.labels and "jane" not in saved.labels[-1].text
    assert saved.labels[-1].intent == "order_drink"
    np.testing.assert_allclose(saved.traffic.held_out, model.traffic.held_out, atol=1e-4)


def test_the_log_is_used_only_if_it_does_better_on_the_labels(classifier, session, monkeypatch):
    worse = classifier.with_strictness(0.5)
    vars(worse).pop("scorer"), vars(worse).pop("reader")
    vars(worse)["calibration"] = classifier.calibration._replace(sharpness=[-9.0] + [0.0] * 10)
    for teacher, learner in [(classifier, worse), (worse, classifier)]:
        monkeypatch.setattr(self_training, "learn_from_log", lambda *_, chosen=learner: chosen)
        model = self_training.learn_from_messages(teacher, {}, session.labels, print)
        assert model.calibration == classifier.calibration


def test_frequent_messages_come_early_and_weigh_by_their_count(classifier):
    rare = [f"what is the capital of country number {n}" for n in range(40)]
    session = LabellingSession(classifier, [*rare, *["when does the bus leave"] * 400])
    assert session.next_message() == "when does the bus leave"
    while text := session.next_message():
        session.answer(text, "bus" if "bus" in text else Random(text).choice(classifier.intents))
    assert len(session.labels) == 41 and DOUBTFUL in {label.source for label in session.labels}
    assert 400 / 440 <= session.estimate.handled < 0.96


@pytest.mark.parametrize(
    ("text", "intent", "cause"),
    [("", "a", "lacks a text"), ("hi", " ", "give a name"), ("hi", "a|b", "several intents")],
)
def test_a_bad_answer_is_refused_and_changes_nothing(classifier, text, intent, cause):
    session = LabellingSession(classifier, [])
    with pytest.raises(TenshotError, match=cause):
        session.answer(text, intent)
    assert (session.labels, session.next_message()) == ([], None)


def test_too_many_labels_are_refused_at_once(classifier):
    with pytest.raises(TenshotError, match="limit is 10,000"):
        classifier.with_labels([Label(f"text {n}", "a") for n in range(10_001)])
