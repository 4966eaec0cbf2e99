import pytest
from streamlit.testing.v1 import AppTest

from core import Example
from core.text.stand_ins import replace_details
from core.workspace import example_edits
from core.workspace.entries import TEST
from core.workspace.messages import MessageLog
from tests.pages.conftest import press, with_state, words_on

WIFI, TEAS = ["wifi code", "WiFi password"], ["a large tea please", "a latte and free wifi please"]
PRIVATE = "mail jane.doe@gmail.com"
SEARCH = {"improve_tab": "Review", "Search the log and your labels": True}


@pytest.fixture
def search(open_page, refusing_project, jobs):
    MessageLog(refusing_project).add({text: 9 - n for n, text in enumerate([*WIFI, *TEAS])})

    def opened(**state):
        open_page("improve", refusing_project, **SEARCH)
        jobs.find(("discover", refusing_project.id)).result()
        return open_page("improve", refusing_project, **SEARCH, **state)

    return opened


def listed(app):
    return list(app.dataframe[0].value["Message"])


def press_with(app, rows, label):
    ticked = SEARCH | {app.dataframe[0].key: {"selection": {"rows": rows}}}
    press(with_state(app, **ticked).run(), label, **ticked)


def test_search_and_filter_narrow_the_log(search):
    assert listed(search(log_search="WIFI")) == [*WIFI, TEAS[1]]
    assert listed(search(log_filter="Refused")) == WIFI
    assert listed(search(log_filter="Answered: order_drink", log_search="wifi")) == TEAS[1:]


def test_a_ticked_message_teaches_but_is_never_measured_on(search, refusing_project):
    press_with(app := search(), [0], "Label 1 message")
    assert "No intent is chosen" in words_on(app)
    press_with(search(log_intent="ask_refund"), [0], "Label 1 message")
    assert refusing_project.entries().labels == [(WIFI[0], "ask_refund", "picked")]
    assert "no score yet" in words_on(search().switch_page("pages/ship.py").run())
    app = search(log_filter="Labelled")
    assert app.dataframe[0].value.values.tolist() == [[WIFI[0], "ask_refund", "ask_refund", 9]]
    press_with(app, [0], "Remove their labels")
    assert not refusing_project.entries().labels


@pytest.mark.parametrize("keep", [False, True])
def test_an_upload_shows_its_details_and_keeps_them_only_if_asked(open_page, trained_project, keep):
    app = open_page("improve", trained_project)
    app.file_uploader[0].set_value(("log.txt", PRIVATE.encode(), "text/plain")).run()
    assert list(app.dataframe[0].value["Private detail"]) == ["jane.doe@gmail.com"]
    press(app.checkbox[0].set_value(keep).run(), "Add 1 message")
    assert list(MessageLog(trained_project).log()) == [
        PRIVATE if keep else replace_details(PRIVATE)
    ]


def test_an_earlier_releases_details_are_asked_about(open_page, app_project):
    MessageLog(app_project).add({PRIVATE: 1}, keep_details=True)
    with app_project.database.writing() as connection:
        connection.execute("UPDATE projects SET settings = '{}' WHERE id = ?", [app_project.id])
    press(open_page("improve", app_project), "Keep and use the originals")
    assert MessageLog(app_project).log() == {PRIVATE: 1}


def test_details_in_examples_are_replaced_in_one_edit(app_project):
    def page(project):
        from pages.widgets.common import private_details

        private_details.show(project, project.entries(), None)

    app = AppTest.from_function(page, args=[app_project], default_timeout=90).run()
    assert not app.markdown
    app_project.apply(example_edits.adding(app_project.entries(), "", [Example(PRIVATE, "mail")]))
    app_project.apply(
        example_edits.adding(app_project.entries(), "", [Example("call 9822014455", "call")], TEST)
    )
    before = app_project.entries()
    assert "1 e-mail address and 1 phone number" in words_on(app.run())
    press(app, "Replace them with stand-ins")
    assert not app.markdown
    app_project.undo(app_project.history().undo)
    assert app_project.entries() == before
