import pytest

from core import Example
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.entries import DESCRIPTION, TEST, Edit
from core.workspace.table_edits import TableEdits

OWN, DRAFT = Example("hello", "greet"), Example("good day", "greet")


@pytest.fixture
def drafted(project):
    project.apply(example_edits.adding(project.entries(), "", [OWN]))
    project.apply(example_edits.adding(project.entries(), "", [DRAFT]).as_model_written())
    return project


def marks(project):
    return [entry.model_written for entry in project.entries().by_id.values()]


@pytest.mark.parametrize(
    "plan",
    [
        lambda entries: example_edits.moving(entries, "", [1, 2], "wave"),
        lambda entries: example_edits.rewording(entries, "", [2], "day", "night"),
        lambda entries: example_edits.revising(entries, "", {DRAFT: Example("good", "wave")}),
        lambda entries: example_edits.replacing(entries, "", [OWN, DRAFT]),
    ],
)
def test_the_mark_survives_an_edit_its_undo_and_a_copy(drafted, plan):
    drafted.apply(plan(drafted.entries()))
    assert marks(drafted) == marks(duplicate_project(drafted)) == [False, True]
    drafted.undo(drafted.history().undo)
    assert marks(drafted) == [False, True]


def test_the_mark_survives_typing_in_the_table(drafted):
    state = {
        "edited_rows": {1: {"text": "good evening"}},
        "added_rows": [{"text": "hi", "intent": "greet"}],
        "deleted_rows": [],
    }
    TableEdits(drafted.entries(), [1, 2]).save(drafted, state)
    assert drafted.entries().examples[1].text == "good evening"
    assert marks(drafted) == [False, True, False]


def test_a_draft_is_an_ordinary_example_otherwise(drafted):
    entries = drafted.entries()
    assert entries.human_examples == [OWN, DRAFT]
    assert example_edits.adding(entries, "", [DRAFT]).is_empty
    assert example_edits.adding(entries, "", [OWN]).as_model_written().is_empty


def test_an_unchanged_description_keeps_its_mark(project):
    project.apply(
        example_edits.adding(project.entries(), "", [DRAFT], DESCRIPTION).as_model_written()
    )
    assert example_edits.describing(project.entries(), Edit(""), [DRAFT], only=True).is_empty


def test_model_written_test_messages_are_counted(drafted):
    hey = Example("hey", "greet")
    drafted.apply(example_edits.adding(drafted.entries(), "", [hey], TEST).as_model_written())
    assert drafted.entries().count_model_written([OWN, DRAFT, hey]) == 1
