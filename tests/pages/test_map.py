import json

import pytest

from core import Example
from core.maps.points import Point, PointKind
from core.workspace import example_edits
from core.workspace.archive import import_project
from core.workspace.entries import MODEL_LABELLED
from pages.widgets.map.finding import PICKED, WORDS
from tests.pages.conftest import html_on, press, words_on
from tests.workspace.test_stored_versions import FIXTURES


@pytest.fixture
def first(trained_project):
    return trained_project.entries().examples[0]


def picking(*examples):
    return {PICKED: [Point(PointKind.EXAMPLE, *example) for example in examples]}


def figure_on(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


def labels_on(app):
    return [button.label for button in app.button]


def test_picked_examples_are_relabelled_and_undone(open_page, trained_project, first):
    guessed = Example("<b>money</b> back", first.intent)
    trained_project.apply(
        example_edits.adding(trained_project.entries(), "", [guessed], MODEL_LABELLED)
    )
    before = trained_project.entries()
    app = open_page("map", trained_project, **picking(first, guessed))
    assert "&lt;b&gt;money" in html_on(app)
    press(app, "Relabel 2 examples")
    assert "No intent is chosen" in words_on(app)
    app.main.selectbox[0].select("ask_refund")
    press(app, "Relabel 2 examples")
    moved = {Example(example.text, "ask_refund") for example in (first, guessed)}
    assert moved <= set(trained_project.entries().human_examples)
    press(app, "Undo relabelling")
    assert trained_project.entries() == before


def test_found_variants_are_rejected_and_undone(open_page, trained_project, first):
    app = open_page("map", trained_project)
    drawn = figure_on(app)
    app.text_input(WORDS).input(first.intent).run()
    assert figure_on(app) == drawn  # or the browser would draw it afresh
    [reject] = [label for label in labels_on(app) if label.startswith("Reject")]
    press(app, reject)
    assert len(trained_project.rejections()) == int(reject.split()[1])
    press(app, "Undo rejecting")
    assert not trained_project.rejections()
    assert "Undo rejecting" not in labels_on(app)


def test_a_pair_is_a_focus_and_a_message_lands_in_either_view(open_page, trained_project):
    app = open_page("map", trained_project)
    press(app, next(label for label in labels_on(app) if "alike" in label))
    rows = [row for trace in figure_on(app)["data"] for row in trace.get("customdata", [])]
    assert len({intent for _, intent in rows}) == 2
    app.text_input(WORDS).input("I want to ask for a refund")
    for view in ("Augmentation", "Training"):
        app.segmented_control[0].set_value(view).run()
        assert "your message" in [trace.get("name") for trace in figure_on(app)["data"]]
        assert html_on(app).count("% alike") == 3 and "ask refund" in html_on(app)


def test_what_changed_since_a_run_and_names_are_only_read(open_page, trained_project, first):
    trained_project.apply(example_edits.revising(trained_project.entries(), "", {first: None}))
    picked = [*picking(first)[PICKED], Point(PointKind.NAME, "ask refund", "ask_refund")]
    app = open_page("map", trained_project, map_view="Training", **{PICKED: picked})
    assert "1 example, 1 name" in words_on(app) and "changed since this run" in html_on(app)
    assert not any(label.startswith(("Relabel", "Reject")) for label in labels_on(app))


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_run_of_an_earlier_version_has_its_map(open_page, app_project, version):
    with (FIXTURES / f"version_{version}" / "project.tenshot").open("rb") as file:
        stored = import_project(app_project.database, file)
    app = open_page("map", stored, map_view="Training", **{WORDS: "where has it got to"})
    assert len(figure_on(app)["frames"]) == 4 and "% alike" in html_on(app)
