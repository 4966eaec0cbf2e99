from tests.pages.conftest import words_on


def html_on(app):
    return " ".join(one.proto.body for one in app.get("html"))


def test_each_request_is_underlined_and_text_stays_text(open_page, trained_project):
    message = "Hello <b>! What time do you open? Also, I'd like a large latte. Thanks"
    shown = html_on(open_page("test", trained_project, message=message))
    assert shown.count("<u style") == 2
    assert "&lt;b&gt;" in shown and "Hello <b>" not in shown


def test_a_declined_request_says_why_it_is_refused(open_page, trained_project):
    app = open_page("test", trained_project, message="I don't want a large latte")
    assert "do **not** want something" in words_on(app)
