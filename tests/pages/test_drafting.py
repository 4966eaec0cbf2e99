import io

import pytest

from core import Example
from core.workspace import example_edits
from core.workspace.archive import export_project
from core.workspace.entries import TEST, Edit
from tests.drafting.stand_in import chat, server_fixture  # noqa: F401
from tests.pages.conftest import html_on, press, words_on

KEY = "sk-very-secret"


@pytest.fixture
def named(app_project, small_encoder):
    names = [Example("", "track_order"), Example("", "ask_refund")]
    app_project.apply(example_edits.describing(app_project.entries(), Edit(""), names, only=False))
    app_project.change_settings(encoder=small_encoder)
    return app_project


@pytest.mark.parametrize("page", ["augment", "map"])
def test_a_project_with_only_names_has_a_next_step(open_page, named, page):
    labels = {button.label for button in open_page(page, named).button}
    assert {"Draft examples", "Write them myself", "Train it as it is"} <= labels


def review_pasted_drafts(open_page, named):
    app = open_page("examples", named)
    press(app, "Draft examples")
    answer = "## track_order\n1. track my order\n2. Track my order!\n## ask_refund\n1. refund me"
    app.text_area("draft_answer").set_value(answer)
    press(app, "Review the drafts")
    return app


def test_pasted_drafts_are_reviewed_outlive_a_reload_and_stay_marked(open_page, named):
    app = review_pasted_drafts(open_page, named)
    assert not named.entries().examples
    app = open_page("examples", named)
    assert "3 drafted examples" in words_on(app)
    press(app, "Add the ticked")
    assert named.entries().examples == [
        ("track my order", "track_order"),
        ("refund me", "ask_refund"),
    ]
    assert html_on(app).count("1 model-written") == 2
    app.toggle[0].set_value(True).run()
    assert list(app.dataframe[0].value["source"]) == ["model-written"] * 2


def test_waiting_drafts_follow_a_rename_and_keep_their_table(open_page, named):
    app = review_pasted_drafts(open_page, named)
    table_id = app.dataframe[0].proto.id
    named.apply(example_edits.renaming(named.entries(), "", "track_order", "parcel"))
    assert app.run().dataframe[0].proto.id == table_id  # or its ticks would be lost
    press(open_page("examples", named), "Add the ticked")
    assert named.entries().examples == [("track my order", "parcel"), ("refund me", "ask_refund")]


def test_a_connection_sends_on_a_click_and_stores_nothing(open_page, named, server, jobs):
    server.replies = [(401, {"error": {"message": KEY}}), chat("1. hello")]
    app = open_page("examples", named, draft_way="Connect a model")
    press(app, "Draft examples")
    app.text_input("draft_url").set_value(server.url)
    app.text_input("draft_model").set_value("m").run()
    next(box for box in app.text_input if box.label == "Key").set_value(KEY).run()
    assert f"{server.url} `, on this computer, with your key" in words_on(app)
    assert not server.received
    next(button for button in app.button if button.label.startswith("Send to")).click().run()
    jobs.find(("draft", named.id)).ended.wait()
    assert "refused the key" in words_on(app.run())
    assert [headers["Authorization"] for headers, _ in server.received] == [f"Bearer {KEY}"]
    export_project(named, exported := io.BytesIO())
    assert KEY.encode() not in named.database.path.read_bytes() + exported.getvalue()
    assert server.url not in str(named.settings())
    app.text_input("draft_url").set_value("https://another.example/v1").run()
    assert "outside this computer, with no key" in words_on(app)


def test_a_score_names_its_model_written_messages(open_page, trained_project):
    project = trained_project
    project.apply(
        example_edits.adding(project.entries(), "", [("a tea please", "order_drink")], TEST)
    )
    project.apply(
        example_edits.adding(
            project.entries(), "", [("a mocha", "order_drink")], TEST
        ).as_model_written()
    )
    app = open_page("improve", project, improve_tab="Ready?")
    assert "Model-written: 1 of these 2" in words_on(app)
