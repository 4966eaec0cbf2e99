import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core import Example
from core.discovery.findings import Findings, LogAnswer, Message, MissingIntent
from core.discovery.log_map import LogMap
from core.jobs.interface import Discovery
from core.jobs.worker import Job
from core.model.prediction import Ranked
from core.text.stand_ins import replace_details
from core.workspace.entries import TEST
from core.workspace.messages import MessageLog
from core.workspace.runs import list_runs
from tests.pages.conftest import press, words_on

WIFI, TEAS = ["wifi code", "WiFi password"], ["one tea", "a tea, and the wifi"]
PRIVATE = "mail jane.doe@gmail.com"


@pytest.fixture
def discover(open_page, trained_project, jobs):
    """Opens the page on findings that are given, so that no worker is needed."""
    messages = MessageLog(trained_project)
    messages.add(dict.fromkeys([*WIFI, *TEAS], 1))
    sure = [Message(text, 1, [Ranked("order_drink", 0.99)]) for text in TEAS]
    answers = [
        LogAnswer(text, 1, "order_drink" if text in TEAS else None, 1) for text in messages.log()
    ]
    missing = [MissingIntent("wifi", 2, WIFI, WIFI)]
    findings = Findings(4, 4, {"order_drink": 0.5}, 0.5, sure, missing, answers)
    [run], job = list_runs(trained_project), Job(lambda: None)
    job.end(
        Discovery(findings, LogMap([], [Example(TEAS[0], "order_drink")], np.zeros((1, 2)), {}))
    )
    jobs._jobs["discover", trained_project.id] = (run.key, messages.size(), run.strictness()), job
    return lambda **state: open_page("discover", trained_project, **state)


def listed(app):
    return list(app.dataframe[0].value["Message"])


def press_with(app, rows, label):
    """AppTest forgets a table's selection at each run."""
    for act in (app.run, lambda: press(app, label)):
        app.session_state[app.dataframe[0].key] = {"selection": {"rows": rows}}
        act()


def test_search_and_filter_narrow_the_log(discover):
    app = discover(log_search="WIFI")
    assert listed(app) == [*WIFI, TEAS[1]]
    assert listed(app.selectbox("log_filter").select("Refused").run()) == WIFI
    assert listed(app.selectbox("log_filter").select("Answered: order_drink").run()) == TEAS[1:]


def test_a_message_is_added_as_answered_or_under_another_intent(discover, trained_project):
    app = discover(log_filter="Answered: order_drink", log_intent="out_of_scope")
    press_with(app, [1], "Add 1 to examples")
    assert (TEAS[1], "out_of_scope") in trained_project.entries().own_examples
    press_with(app, [0], "Add 1 to examples")
    assert trained_project.entries().model_labelled == [(TEAS[0], "order_drink")]


def test_a_refused_message_joins_the_test_set_only_with_an_intent(discover, trained_project):
    app = discover()
    press_with(app, [0, 2], "Add to test set")
    assert "No intent is chosen" in words_on(app)
    press_with(app, [2], "Add to test set")
    assert trained_project.entries().test_set == [(TEAS[0], "order_drink")]
    press(app, r"Undo your label \(test set\)")
    assert listed(app) == [*WIFI, *TEAS]


def test_the_queue_can_fill_the_test_set(discover, trained_project):
    app = discover(discover_tab="Label", label_to_test=True)
    app.session_state["discover_tab"] = "Label"
    press(app, "Off topic")
    assert trained_project.entries().test_set == [(TEAS[0], "out_of_scope")]


def test_a_member_that_was_moved_stays_out_of_its_group(discover, trained_project):
    app = discover(discover_tab="Missing intents")
    app.session_state["discover_tab"] = "Missing intents"
    press(app, "See them all, or move some")
    assert listed(app) == WIFI
    press_with(discover(log_intent="order_drink"), [0], "Add 1 to examples")
    app = discover(discover_tab="Missing intents")
    app.session_state["discover_tab"] = "Missing intents"
    press(app, "Make it an intent")
    assert trained_project.entries().model_labelled == [(WIFI[1], "wifi")]


@pytest.mark.parametrize("keep", [False, True])
def test_an_upload_shows_its_details_and_keeps_them_only_if_asked(open_page, app_project, keep):
    app = open_page("discover", app_project)
    app.file_uploader[0].set_value(("log.txt", PRIVATE.encode(), "text/plain")).run()
    assert list(app.dataframe[0].value["Private detail"]) == ["jane.doe@gmail.com"]
    press(app.checkbox[0].set_value(keep).run(), "Add 1 message")
    assert list(MessageLog(app_project).log()) == [PRIVATE if keep else replace_details(PRIVATE)]


def test_an_earlier_releases_details_are_asked_about(open_page, app_project):
    MessageLog(app_project).add({PRIVATE: 1}, keep_details=True)
    with app_project.database.writing() as connection:
        connection.execute("UPDATE projects SET settings = '{}' WHERE id = ?", [app_project.id])
    press(open_page("discover", app_project), "Keep and use the originals")
    assert MessageLog(app_project).log() == {PRIVATE: 1}


def test_details_in_examples_are_replaced_in_one_edit(app_project):
    def page(project):
        from pages.widgets.common import private_details

        private_details.show(project, project.entries())

    app = AppTest.from_function(page, args=[app_project], default_timeout=90).run()
    assert not app.markdown
    app_project.apply(app_project.entries().adding("", [Example(PRIVATE, "mail")]))
    app_project.apply(app_project.entries().adding("", [Example("call 9822014455", "call")], TEST))
    before = app_project.entries()
    assert "1 e-mail address and 1 phone number" in words_on(app.run())
    press(app, "Replace them with stand-ins")
    assert not app.markdown
    app_project.undo(app_project.history().undo)
    assert app_project.entries() == before
