from core import Example
from tests.pages.conftest import press, words_on


def html_on(app):
    return " ".join(one.proto.body for one in app.get("html"))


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


def press_in_chat(app, label):
    app.session_state["test_tab"] = "Chat"
    press(app, label)


def test_the_chat_replies_and_flags_a_wrong_answer_into_the_test_set(open_page, trained_project):
    entries = trained_project.entries()
    trained_project.apply(
        entries.adding("", [Example("<b>On its way</b>", "order_drink")], "reply")
    )
    app = chat(open_page, trained_project, "Can I get a small latte?")
    assert "&lt;b&gt;On its way" in html_on(app)

    press_in_chat(app, "Flag as wrong")
    app.main.selectbox[0].select("ask_refund")
    press_in_chat(app, "Add to the test set")
    assert trained_project.entries().test_set == [("Can I get a small latte?", "ask_refund")]
    assert "In the test set as “ask_refund”" in words_on(app)
    press_in_chat(app, next(one.label for one in app.button if "the flagged answer" in one.label))
    assert not trained_project.entries().test_set


def test_the_chat_answers_as_its_user_meant(open_page, trained_project, monkeypatch):
    monkeypatch.setattr("core.model.prediction.RIVAL_SHARE", 0)
    app = chat(open_page, trained_project, "Can I get a small latte?")
    assert "Did you mean" in words_on(app) and "order_drink" not in html_on(app)
    press_in_chat(app, "order drink")
    assert "Did you mean" not in words_on(app) and "order_drink" in html_on(app)
