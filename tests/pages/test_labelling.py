import html
import re
from random import Random

import pytest

from core import Example, LabellingSession, load
from core.examples.samples import SAMPLES
from core.workspace import example_edits
from core.workspace.entries import TEST
from core.workspace.label_edits import flagging, labelling
from core.workspace.messages import MessageLog
from core.workspace.runs import Status, list_runs
from tests.drafting.stand_in import chat, server_fixture  # noqa: F401
from tests.pages.conftest import html_on, press, words_on


@pytest.fixture
def truth(trained_project):
    known = trained_project.entries().intents
    rows = Random(0).sample(SAMPLES["coffee_shop"].test_set(), 120)
    MessageLog(trained_project).add({text: 1 for text, _ in rows})
    return {text: intent if intent in known else "out_of_scope" for text, intent in rows}


def label_in_python(project, truth, count):
    session = LabellingSession(load(list_runs(project)[0].folder), list(truth), keep_details=True)
    for _ in range(count):
        session.answer(text := session.next_message(), truth[text])
    return session


def question(app):
    return html.unescape(re.search(r'question"><span class="typed">(.*?)</span>', html_on(app))[1])


def test_the_page_asks_learns_and_scores_as_python_does(open_page, trained_project, truth):
    project, session = trained_project, label_in_python(trained_project, truth, 30)
    project.apply(labelling(project.entries(), "", session.labels[:27]))
    app = open_page("improve", project)
    for _ in range(3):
        press(app, truth[question(app)].replace("out_of_scope", "Off topic"))
    assert (project.entries().labels, question(app)) == (session.labels, session.next_message())
    assert f"<b>{session.estimate.handled:.0%}</b>" in html_on(app)
    for page, state in [("improve", {"improve_tab": "Ready?"}), ("ship", {})]:
        shown = open_page(page, project, **state).metric[0].value
        assert shown == f"{session.estimate.handled:.1%}"
    press(app, "Undo the label")
    assert question(app) == session.labels[-1].text and len(list_runs(project)) == 1


def test_labels_outlive_a_rename_and_a_new_training(open_page, trained_project, truth, jobs):
    project, session = trained_project, label_in_python(trained_project, truth, 60)
    project.apply(labelling(project.entries(), "", session.labels))
    project.apply(example_edits.renaming(project.entries(), "", "order_drink", "drinks"))
    assert open_page("ship", project).metric[0].value == f"{session.estimate.handled:.1%}"
    open_page("improve", project)
    jobs.find(("train", list_runs(project)[0].key)).result()
    run = project.entries().taught(list_runs(project)[0])
    assert (run.number, len(run.labels), run.history().unlabelled) == (2, 60, 120)
    assert "order_drink" not in {label.intent for label in run.labels}
    assert not load(run.folder).labels  # so a label that is deleted does not live on there


def test_a_new_intent_has_a_key_at_once(open_page, trained_project, truth):
    app = open_page("improve", trained_project)
    (box := app.main.selectbox[0]).options.append("a <new> one")  # as typing it does
    box.set_value("a <new> one").run()
    for _ in range(3):
        assert any("a <new> one" in button.label and button.proto.shortcut for button in app.button)
        press(app, "Skip")


def test_a_test_message_is_never_asked_about_or_learned(open_page, trained_project, truth):
    project, session = trained_project, label_in_python(trained_project, truth, 1)
    project.apply(labelling(project.entries(), "", session.labels))
    tested = list(truth.items())[:-1]
    project.apply(example_edits.adding(project.entries(), "", tested, TEST))
    assert (project.entries().labels, question(open_page("improve", project))) == (
        [],
        list(truth)[-1],
    )


def test_flags_come_first_and_are_shown_as_fixed_or_not(open_page, trained_project, truth, coffee):
    project, tested = trained_project, Example("a small latte please", "order_drink")
    project.apply(example_edits.adding(project.entries(), "", [tested], TEST))
    for text in (coffee[0].text, tested.text):  # the first repeats an example
        project.apply(flagging(project.entries(), Example(text, "")))
    app = open_page("improve", project)
    assert question(app) == coffee[0].text and "Flagged as wrong" in words_on(app)
    press(app, "ask_refund")
    assert "<b>Fixed:</b>" in html_on(app) and "Not fixed" not in html_on(app)
    press(app, "ask_refund")
    assert "Not fixed:</b> it is in the test set" in html_on(app) and question(app) in truth


def test_a_cancelled_training_is_not_started_again(open_page, trained_project, jobs, coffee):
    trained_project.apply(example_edits.adding(trained_project.entries(), "", coffee[30:]))
    job = jobs.find(("train", jobs.train(trained_project).key))
    job.cancel()
    job.ended.wait()
    assert "Run 2 was cancelled" in words_on(open_page("improve", trained_project))
    assert [run.status for run in list_runs(trained_project)] == [Status.CANCELLED, Status.DONE]


def send(open_page, project, jobs, server, kind, **state):
    state |= {"draft_url": server.url, "draft_model": "rival"}
    app = open_page("improve", project, **state)
    assert not server.received
    press(app, next(button.label for button in app.button if "Send to" in button.label), **state)
    jobs.find((kind, project.id)).result()
    return open_page("improve", project, **state)


def test_a_language_models_labels_are_marked_and_make_no_score(
    open_page, trained_project, truth, jobs, server
):
    server.replies = [chat("Who knows?"), chat("order_drink")]
    app = send(open_page, trained_project, jobs, server, "labelling", teaching=True)
    assert {label[1:] for label in trained_project.entries().labels} == {("order_drink", "model")}
    assert "It labelled 49 of 50" in words_on(app) and "(49 by a model)" in words_on(app)
    assert "no score yet" in words_on(open_page("ship", trained_project))
    press(app, "Undo the language model’s labels")
    assert not trained_project.entries().labels


def test_a_language_model_is_scored_on_the_same_messages(
    open_page, trained_project, truth, jobs, server
):
    project, session = trained_project, label_in_python(trained_project, truth, 30)
    project.apply(labelling(project.entries(), "", session.labels))
    server.replies, sample = [chat("out_of_scope")], session.sample(session.classifier)
    app = send(open_page, project, jobs, server, "prompting", improve_tab="Ready?", prompting=True)
    off_topic = sum(row.intent == "out_of_scope" for row in sample) / len(sample)
    assert f"| Tenshot | **{session.estimate.handled:.0%}**" in words_on(app)
    assert f"| rival | **{off_topic:.0%}**" in words_on(app)
    assert not any(text in str(project.settings()) for text in truth)
