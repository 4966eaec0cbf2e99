from core import Example
from core.workspace import example_edits
from core.workspace.entries import TEST
from core.workspace.label_edits import correcting
from core.workspace.messages import MessageLog
from tests.pages.conftest import html_on, press, words_on

REVIEW = {"improve_tab": "Review"}


def test_a_failed_row_with_two_requests_is_listed(open_page, trained_project):
    row = "sing a song", "order_drink|ask_refund"
    trained_project.apply(example_edits.adding(trained_project.entries(), "", [row], TEST))
    app = open_page("improve", trained_project, **REVIEW)
    press(app, "See the 1 test message that it gets wrong", **REVIEW)
    assert list(app.dataframe[0].value["expected"]) == [row[1]]


def test_a_label_against_an_example_is_a_conflict_to_dismiss_or_settle(
    open_page, trained_project, coffee
):
    project, example = trained_project, coffee[0]
    project.apply(correcting(project.entries(), Example(example.text, "ask_refund")))
    app = open_page("improve", project, **REVIEW)
    press(app, "Dismiss", **REVIEW)
    assert "Nothing to fix" in words_on(app)
    press(app, "Show 1 dismissed", **REVIEW)
    press(app, "Keep under “order\\_drink”", **REVIEW)
    assert (project.entries().labels, project.entries().examples[0]) == ([], example)


def test_a_refused_group_becomes_an_intent_at_once_or_is_dismissed(open_page, refusing_project):
    wifi = ["wifi password", "what is the wifi password", "wifi password please", "the wifi code"]
    MessageLog(refusing_project).add(dict.fromkeys(wifi, 1))
    app = open_page("improve", refusing_project, **REVIEW)
    assert "It refuses 4 messages" in html_on(app)
    press(app, "Dismiss", **REVIEW)
    assert "It refuses" not in html_on(app)
    press(app, "Undo dismissing a group", **REVIEW)
    app.main.text_input[0].set_value("wifi")
    press(app, "Make it an intent", **REVIEW)
    assert {label[1:] for label in refusing_project.entries().labels} == {("wifi", "model")}
    answered = html_on(open_page("test", refusing_project, message="your wifi password?"))
    assert "wifi" in answered.split('class="verdict"')[1][:120]
