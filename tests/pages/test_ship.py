from zipfile import ZipFile

from core.examples.example import OUT_OF_SCOPE
from core.examples.samples import SAMPLES
from core.jobs.job import Job
from core.model.traffic import Label
from core.workspace import example_edits
from core.workspace.entries import TEST
from core.workspace.label_edits import labelling
from core.workspace.runs import list_runs
from tests.pages.conftest import press, words_on


def downloads(app):
    return [button.label for button in app.get("download_button")]


def test_texts_can_be_downloaded_before_any_training(open_page, app_project, coffee):
    app_project.apply(example_edits.adding(app_project.entries(), "", coffee))
    app = open_page("ship", app_project)
    assert "Train a classifier first" in words_on(app)
    press(app, "Examples")
    assert set(downloads(app)) == {"Download 60 examples", "Download the project"}


def test_ship_names_model_written_tests_and_a_reply_outdates_nothing(open_page, trained_project):
    entries = trained_project.entries()
    edit = example_edits.adding(entries, "", [("one tea", "order_drink")], TEST).as_model_written()
    trained_project.apply(example_edits.replying(entries, edit, {OUT_OF_SCOPE: "Sorry?"}))
    app = open_page("ship", trained_project)
    assert "Model-written: 1 of these 1" in words_on(app)
    assert not app.warning
    assert {"Download the report", "Test results"} <= set(downloads(app))


def test_an_export_under_way_is_shown_in_a_new_tab(open_page, jobs, trained_project, monkeypatch):
    app = open_page("ship", trained_project)
    app.toggle[0].set_value(True).run()
    monkeypatch.setattr(jobs._helper, "submit", lambda *_: Job(stop=lambda: None))
    press(app, "Export")
    assert "The work goes on" in words_on(open_page("ship", trained_project))


def test_the_card_and_the_report_agree_after_a_rename_and_a_merge(open_page, jobs, trained_project):
    project, [run] = trained_project, list_runs(trained_project)
    first, second, third, _ = intents = project.entries().intents
    rows = [row for row in SAMPLES["coffee_shop"].test_set() if row.intent in intents]
    project.apply(example_edits.adding(project.entries(), "", rows[::3], TEST))
    project.apply(example_edits.renaming(project.entries(), "", first, "renamed"))
    project.apply(example_edits.renaming(project.entries(), "", second, third))
    press(app := open_page("ship", project), "Export")
    made = jobs.find(("export", run.key)).result()
    handled = made.summary.scores.handled
    assert handled > 0.6 and app.run().metric[0].value == f"{handled:.1%}"
    assert "The export is ready." in words_on(app)
    with ZipFile(made.packed) as archive:
        card = archive.read("tenshot-export/README.md").decode()
    assert f"Handled right: {handled:.1%}" in card and f"| ` {first} ` | ` renamed ` |" in card


def test_a_persons_labels_join_the_examples_that_are_downloaded(open_page, trained_project, coffee):
    labels = [Label("wifi?", "wifi"), Label("hm", ""), Label("a tea", "order_drink", "model")]
    labels.append(Label(coffee[0].text, "wifi", "picked"))
    trained_project.apply(labelling(trained_project.entries(), "", labels))
    press(app := open_page("ship", trained_project), "Examples")
    assert {"Download 31 examples", "Labelled messages"} <= set(downloads(app))
