from core import Example
from core.workspace import example_edits
from tests.pages.conftest import html_on, press, words_on


def test_each_request_is_underlined_and_text_stays_text(open_page, trained_project):
    message = "Hello <b>! What time do you open? Also, I'd like a large latte. Thanks"
    shown = html_on(open_page("test", trained_project, message=message))
    assert shown.count("<u style") == shown.count('<div class="bar">') == 2
    assert "&lt;1%" not in shown
    assert "&lt;b&gt;" in shown and "Hello <b>" not in shown


def test_a_declined_request_says_why_it_is_refused(open_page, trained_project):
    app = open_page("test", trained_project, message="I don't want a large latte")
    assert "says **no** to something" in words_on(app)


def test_a_refusal_leads_its_own_ranking(open_page, trained_project):
    shown = html_on(open_page("test", trained_project, message="48213"))
    assert "None of these" in shown.split('<div class="bar">')[1]


def chat(open_page, project, message):
    app = open_page("test", project, test_tab="Chat")
    app.session_state["test_tab"] = "Chat"
    return app.chat_input[0].set_value(message).run()


def test_the_chat_replies_and_learns_from_a_flag_at_once(open_page, trained_project):
    entries = trained_project.entries()
    trained_project.apply(
        example_edits.adding(entries, "", [Example("<b>On its way</b>", "order_drink")], "reply")
    )
    app = chat(open_page, trained_project, "Can I get a small latte?")
    assert "&lt;b&gt;On its way" in html_on(app)

    press(app, "Flag as wrong", test_tab="Chat")
    assert not trained_project.entries().labels
    app.session_state["test_tab"] = "Chat"
    app.main.selectbox[0].select("ask_refund").run()
    assert trained_project.entries().labels == [
        ("Can I get a small latte?", "ask_refund", "picked")
    ]
    assert "it should be “ask_refund”" in words_on(app)
    again = html_on(chat(open_page, trained_project, "can I get a small latte"))
    assert "ask_refund" in again and "On its way" not in again
    press(app, "Undo the flag", test_tab="Chat")
    assert not trained_project.entries().labels


def test_the_chat_answers_as_its_user_meant(open_page, trained_project, monkeypatch):
    monkeypatch.setattr("core.model.prediction.RIVAL_SHARE", 0)
    app = chat(open_page, trained_project, "Can I get a small latte?")
    assert "Did you mean" in words_on(app) and "order_drink" not in html_on(app)
    press(app, "order drink", test_tab="Chat")
    assert "Did you mean" not in words_on(app) and "order_drink" in html_on(app)
