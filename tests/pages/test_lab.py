import pytest

from core.lab.lessons import LESSONS
from core.lab.methods import METHODS
from tests.pages.conftest import press, words_on


def finding(app):
    return app.success[0].value


def test_a_lesson_answers_for_the_choice_and_leads_to_the_next(open_page, trained_project):
    app = open_page("lab", trained_project)
    first = finding(app)
    assert finding(app.pills(key="lesson_stages").set_value("4:1:1").run()) != first
    press(app, "Next lesson")
    assert app.subheader[0].value == "Why augment?"


@pytest.mark.parametrize(("name", "method"), [("order", "stages"), ("negatives", "semi-hard")])
def test_a_lesson_explains_its_choice_and_its_baseline(open_page, trained_project, name, method):
    words = words_on(open_page("lab", trained_project, lesson=name))
    assert METHODS[method].summary in words
    assert METHODS[LESSONS[name].baseline].summary in words
    assert "Top-ranked accuracy" in words


def test_an_upload_has_a_header_switch_and_names_its_encoding(open_page, app_project):
    rows = "Customer message;Request type\nun café;order\ndeux thés;order\nmon colis;track\n"
    app = open_page("examples", app_project)
    app.file_uploader[0].set_value(("a.csv", rows.encode("cp1252"), "text/csv")).run()
    assert any("may be a header" in box.label for box in app.selectbox)
    switch = next(box for box in app.selectbox if box.label == "Is the first row a header?")
    words = words_on(switch.set_value("yes").run())
    assert "3 examples" in words
    assert "read as Windows Western" in words
