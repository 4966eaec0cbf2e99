from core.workspace import example_edits
from core.workspace.entries import Edit, Entry
from core.workspace.project import Project
from core.workspace.runs import list_runs
from tests.pages.conftest import press, words_on


def fill(app, number, name=None, lines=None):
    if name is not None:
        next(b for b in app.text_input if b.label == f"Name of intent {number}").set_value(name)
    if lines is not None:
        card(app, number).set_value(lines)
    assert not app.run().exception


def card(app, number):
    return next(box for box in app.text_area if box.label == f"Examples of intent {number}")


def test_cards_save_rename_add_and_follow_an_undo(open_page, app_project):
    app = open_page("examples", app_project)
    fill(app, 1, "greet")
    assert app_project.entries().intents == ["greet"]
    fill(app, 1, lines="hello\n\n hi there \nhello")
    fill(app, 2, "leave", "bye")
    press(app, "Add an intent")
    fill(app, 3, "Greet", "good morning")  # another spelling of the first card's name
    fill(app, 2, "say_bye", "bye\nsee you")
    entries = app_project.entries()
    assert sorted(entries.examples) == [
        *[("bye", "say_bye"), ("good morning", "greet"), ("hello", "greet")],
        *[("hi there", "greet"), ("see you", "say_bye")],
    ]
    assert not entries.descriptions and entries.renames[0][:2] == ("leave", "say_bye")
    assert card(app, 1).value == "hello\nhi there\ngood morning"
    press(app, "Undo renaming an intent")
    press(app, "Undo editing examples")
    assert card(app, 2).value == "bye"


def test_lines_that_cannot_be_saved_stay_and_hold_up_training(open_page, app_project, coffee):
    app_project.apply(example_edits.adding(app_project.entries(), "", coffee[:20]))
    app = open_page("examples", app_project)
    fill(app, 1, lines=(typed := f"{card(app, 1).value}\n{'x' * 20_000}"))
    press(app, "Train now")
    assert card(app, 1).value == typed
    assert "are not saved" in words_on(app) and not list_runs(app_project)


def test_a_stale_card_leaves_another_tabs_rows_alone(open_page, app_project):
    app_project.apply(
        example_edits.adding(app_project.entries(), "", [("hello", "greet"), ("bye", "leave")])
    )
    app = open_page("examples", app_project)
    app_project.apply(Edit("", added=[Entry("hey", "greet")]))
    fill(app, 1, lines="good day")
    assert card(app, 1).value == "hey\ngood day"
    app_project.apply(example_edits.renaming(app_project.entries(), "", "leave", "part"))
    fill(app, 2, lines="bye\nso long")
    assert "another tab" in words_on(app)
    assert app_project.entries().intents == ["part", "greet"]


def test_a_large_project_gets_the_table(open_page, app_project):
    app_project.apply(
        example_edits.adding(app_project.entries(), "", [(f"t{n}", f"i{n}") for n in range(13)])
    )
    app = open_page("examples", app_project)
    assert len(app.dataframe[0].value) == 13 and not app.toggle


def test_a_page_reads_the_entries_once(open_page, trained_project, monkeypatch):
    reads, read = [], Project.entries
    monkeypatch.setattr(Project, "entries", lambda project: reads.append(1) or read(project))
    for page in ("examples", "augment", "map", "test", "improve", "ship", "lab"):
        reads.clear()
        open_page(page, trained_project)
        assert len(reads) == 1, page
