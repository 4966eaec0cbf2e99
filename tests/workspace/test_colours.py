from core import Example
from core.figures.style import intent_colours
from core.workspace import example_edits
from core.workspace.colours import kept_colours
from core.workspace.database import Database
from core.workspace.projects import create_project


def test_no_edit_changes_an_intents_colour(tmp_path, coffee):
    project = create_project(Database(tmp_path))
    project.apply(example_edits.adding(project.entries(), "", coffee))
    first, second, third, fourth, *_ = project.entries().intents

    def colours_after(plan):
        project.apply(plan(project.entries()))
        intents = project.entries().intents
        return intent_colours(intents, kept_colours(project, intents))

    expected = colours_after(lambda rows: example_edits.adding(rows, "", []))
    assert (
        colours_after(lambda rows: example_edits.moving(rows, "", rows.ids_of(first)[:1], fourth))
        == expected
    )
    del expected[second]
    assert (
        colours_after(lambda rows: example_edits.deleting(rows, "", rows.ids_of(second)))
        == expected
    )
    expected["renamed"] = expected.pop(third)
    assert (
        colours_after(lambda rows: example_edits.moving(rows, "", rows.ids_of(third), "renamed"))
        == expected
    )
    grown = colours_after(
        lambda rows: example_edits.adding(rows, "", [Example("hi", "a"), Example("bye", "b")])
    )
    assert grown.items() > expected.items()
    assert len(set(grown.values())) == len(grown)


def test_an_intent_that_only_an_old_run_has_takes_a_free_colour():
    colours = intent_colours(["gone", "b", "a"], {"a": 0, "b": 2})
    assert colours == intent_colours(["a", "gone", "b"])
