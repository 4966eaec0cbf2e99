"""What is saved is what the user chose, and the page says what that was."""

import shutil

import pytest
from streamlit.testing.v1 import AppTest

from core import Example
from core.assets import ROOT
from core.augment.variant import Variant
from core.jobs.results import VariantPreview
from core.workspace import example_edits
from core.workspace.entries import MODEL_LABELLED, TEST
from core.workspace.messages import MessageLog
from core.workspace.projects import create_project, delete_project
from core.workspace.runs import Status, begin_run, list_runs
from pages.widgets.common import session, waiting
from pages.widgets.lab.setups import _numbers
from pages.widgets.lab.source import Source
from pages.widgets.present.slides import Presentation
from tests.pages.conftest import html_on, press, words_on


def box(app, label):
    return next(widget for widget in app.selectbox if widget.label == label)


def reload(app, page):
    """A new tab at the same address."""
    again = AppTest.from_file(str(ROOT / "app.py"), default_timeout=90)
    again.switch_page(f"pages/{page}.py").query_params.update(app.query_params)
    return again.run()


def test_a_correction_saves_only_an_intent_that_was_chosen(open_page, trained_project):
    app = open_page("test", trained_project, message="my money back")
    press(app, "Correct it")
    assert "No intent is chosen" in words_on(app)
    box(app, "Wrong? It should be").select("opening_hours")
    press(app, "Correct it")
    assert "opening_hours" in html_on(app).split('class="verdict"')[1][:130]
    press(app, "Correct it")
    entries = trained_project.entries()
    assert (entries.labels, len(entries.examples)) == (
        [("my money back", "opening_hours", "picked")],
        30,
    )


def test_the_address_keeps_the_project_and_the_reopened_run(open_page, trained_project):
    [first] = list_runs(trained_project)
    second, lock = begin_run(trained_project, first.examples(), first.recipe)
    shutil.copytree(first.folder, second.folder)
    second.finish(Status.DONE, first.history())
    lock.release()
    create_project(trained_project.database)
    app = open_page("train", trained_project, run_history=True)
    app.session_state["run_history"] = True
    press(app, "Reopen")
    app = reload(app, "ship")
    assert "**run 1**, which you reopened" in words_on(app)
    press(app, "Use the latest, run 2")
    assert "**run 2**, the latest" in words_on(reload(app, "test"))
    app = reload(open_page("present", trained_project), "present")
    assert app.session_state["project"] == str(trained_project.id)


def test_a_tab_whose_project_was_deleted_says_so(open_page, app_project):
    app = open_page("examples", app_project)
    delete_project(app_project)
    next(button for button in app.button if "Coffee shop" in button.label).click().run()
    assert "has been deleted" in words_on(app)
    press(app, "Open another project")
    assert app.title[0].value == "Examples"


def test_the_sidebar_switches_back_and_forth(open_page, app_project):
    other, app = create_project(app_project.database), open_page("examples", app_project)
    for project in (other, app_project, other):
        box(app, "Project").select(project.id).run()
        assert (app.session_state["project"], box(app, "Project").value) == (
            str(project.id),
            project.id,
        )


def test_an_export_holds_only_variants_that_augment_shows(open_page, trained_project, monkeypatch):
    suggested = Example("one tea", "order_drink")
    trained_project.apply(
        example_edits.adding(trained_project.entries(), "", [suggested], MODEL_LABELLED)
    )
    asked = []

    def variants(examples, recipe):
        asked.append(examples)
        written = [Variant(text, f"{text} then", intent, "insertion") for text, intent in examples]
        return VariantPreview(written, written, is_complete=True)

    monkeypatch.setattr(waiting, "all_variants", variants)
    app = open_page("ship", trained_project)
    press(app, "Examples")
    next(widget for widget in app.checkbox if "variants" in widget.label).check()
    press(app, "Examples")
    assert asked == [trained_project.entries().examples]
    assert "Download 60 examples" in [widget.label for widget in app.get("download_button")]


def test_deleting_an_intent_names_its_test_rows_and_leaves_none_chosen(open_page, trained_project):
    trained_project.apply(
        example_edits.adding(trained_project.entries(), "", [("tea", "order_drink")], TEST)
    )
    app = open_page("examples", trained_project, as_table=True)
    box(app, "Intent to change").select("order_drink").run()
    press(app, "Delete it, with 10 examples and 1 test message")
    assert box(app, "Intent to change").value is None
    press(app, "Replace")
    assert "Nothing changed" in words_on(app)


@pytest.mark.parametrize(("page", "tab"), [("improve", "Review"), ("test", "Test set")])
def test_undo_stops_at_the_pages_own_steps(open_page, trained_project, coffee, page, tab):
    is_fix = tab == "Review"
    seen = trained_project.entries()
    added = example_edits.adding(seen, "pasting lines", [("tea", "order_drink")], TEST)
    trained_project.apply(
        example_edits.revising(seen, "a fix", {coffee[0]: None}) if is_fix else added
    )
    app = open_page(page, trained_project, **{f"{page}_tab": tab})
    next(widget for widget in app.button if widget.label.startswith("Undo ")).click()
    app.session_state[f"{page}_tab"] = tab
    app.run()
    disabled = {widget.label: widget.disabled for widget in app.button}
    assert (disabled["Undo"], disabled["Redo"], trained_project.entries()) == (True, False, seen)


def test_a_skip_hides_one_message_and_not_its_group(open_page, refusing_project):
    texts = ["wifi password", "what is the wifi password", "wifi password please", "the wifi code"]
    MessageLog(refusing_project).add(dict.fromkeys(texts, 3))
    press(app := open_page("improve", refusing_project), "Skip")
    assert "Undo the skip" in [button.label for button in app.button]
    press(app, "Make it an intent")
    labels = refusing_project.entries().labels
    assert [label.source for label in labels] == ["random", "model", "model", "doubtful"]
    assert not labels[0].intent and len({label.intent for label in labels[1:]}) == 1
    assert "missing intent" not in html_on(app)


def test_present_uses_a_model_that_also_learned_its_own_labels(trained_project, monkeypatch):
    project = trained_project
    monkeypatch.setattr(session, "project", lambda: project)
    project.apply(
        example_edits.adding(project.entries(), "", [Example("tea", "order_drink")], MODEL_LABELLED)
    )
    entries = project.entries()
    run, lock = begin_run(project, entries.examples, project.recipe())
    run.finish(Status.DONE)
    lock.release()
    source = Source("", entries.human_examples, [], is_project=True)
    assert Presentation(project, source, "hi").run.key == run.key


def test_a_sweep_reads_decimal_commas_and_says_what_it_merged(open_page, app_project):
    assert _numbers("0,5; 0,25, 1 0.1,0.2", [0.5]) == [0.5, 0.25, 1, 0.1, 0.2]
    app = open_page("lab", app_project, section="Sweep")
    app.text_input[0].set_value("2,2 20,50").run()
    assert "2 values: 2, 10. :orange[A repeated value counts once.]" in words_on(app)
    assert "stands for 20, 50" in words_on(app)
