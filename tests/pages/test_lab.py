from core.workspace.entries import Edit, Entry
from tests.pages.conftest import html_on, press, words_on


def test_a_lesson_waits_for_a_prediction_and_leads_to_the_next(open_page, trained_project):
    app = open_page("lab", trained_project)
    assert "finding" not in html_on(app).replace(".finding", "")
    app.pills(key="guess_triplets").set_value("Under half").run()
    assert "You predicted something else" in words_on(app)
    assert "Hard anchor" in html_on(app)
    app.pills(key="choice_triplets").set_value("Small (0.05)").run()
    assert "<b>Nearly all.</b>" in html_on(app)
    press(app, "Next lesson")
    assert app.query_params["lesson"] in ("variants", ["variants"])
    assert "Choose an answer" in words_on(app)


def test_the_slides_show_an_intent_that_was_made_from_the_log(open_page, trained_project):
    trained_project.apply(
        Edit("", added=[Entry("do you sell gift cards", "gifts", "doubtful-label")])
    )
    assert ">gifts<" in html_on(open_page("present", trained_project))


def test_an_upload_has_a_header_switch_and_names_its_encoding(open_page, app_project):
    rows = "Customer message;Request type\nun café;order\ndeux thés;order\nmon colis;track\n"
    app = open_page("examples", app_project)
    app.file_uploader[0].set_value(("a.csv", rows.encode("cp1252"), "text/csv")).run()
    assert any("may be a header" in box.label for box in app.selectbox)
    switch = next(box for box in app.selectbox if box.label == "Is the first row a header?")
    words = words_on(switch.set_value("yes").run())
    assert "3 examples" in words
    assert "read as Windows Western" in words
