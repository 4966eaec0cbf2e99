import pytest

from core.examples.example import OUT_OF_SCOPE, Example
from core.examples.samples import SAMPLES
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.database import Database
from core.workspace.entries import TEST, Edit
from core.workspace.projects import create_project, open_sample

REPLIES = {"tea": "One tea.", "cake": "One cake.", OUT_OF_SCOPE: "Sorry?"}
EXAMPLES = [("a tea", "tea"), ("a cake", "cake"), ("a bun", "bun"), ("sing", OUT_OF_SCOPE)]


@pytest.fixture
def project(tmp_path):
    project = create_project(Database(tmp_path))
    entries = project.entries()
    project.apply(
        example_edits.replying(entries, example_edits.adding(entries, "", EXAMPLES), REPLIES)
    )
    project.apply(example_edits.adding(project.entries(), "", [("tea and cake", "tea|cake")], TEST))
    return project


@pytest.mark.parametrize(
    ("old", "new", "replies", "label"),
    [
        ("tea", "drink", {"drink": "One tea.", "cake": "One cake."}, "drink|cake"),
        ("tea", "cake", {"cake": "One cake."}, "cake"),
        ("tea", "bun", {"bun": "One tea.", "cake": "One cake."}, "bun|cake"),
        ("tea", OUT_OF_SCOPE, {"cake": "One cake."}, "cake"),
        (OUT_OF_SCOPE, "music", {"tea": "One tea.", "cake": "One cake."}, "tea|cake"),
    ],
)
def test_replies_and_double_labels_follow_a_rename_or_merge(project, old, new, replies, label):
    before = project.entries()
    project.apply(example_edits.renaming(before, "", old, new))
    after = project.entries()
    assert after.replies == replies | {OUT_OF_SCOPE: "Sorry?"}
    assert len(after.of_part("reply")) == len(after.replies)
    assert after.test_set == [("tea and cake", label)]
    project.undo(project.history().undo)
    assert project.entries() == before


def test_moving_an_intents_last_examples_moves_nothing_else_and_says_so(project):
    project.apply(example_edits.adding(project.entries(), "", [("green tea", "tea")], TEST))
    before = project.entries()
    moved = {Example("a tea", "tea"): Example("a tea", "bun")}
    for edit in (
        example_edits.moving(before, "", [1], "bun"),
        example_edits.revising(before, "", moved),
    ):
        project.apply(edit)
        after = project.entries()
        assert (after.test_set, after.replies, after.renames) == (before.test_set, REPLIES, ())
        assert "“tea” has no examples now, and keeps its test messages and reply" in edit.note
        project.undo(project.history().undo)


def test_deleting_an_intent_takes_its_reply_but_not_a_refusals(project):
    entries = project.entries()
    project.apply(
        example_edits.deleting(entries, "", entries.ids_of("tea") + entries.ids_of(OUT_OF_SCOPE))
    )
    assert project.entries().replies == {"cake": "One cake.", OUT_OF_SCOPE: "Sorry?"}


def test_a_reply_is_no_part_of_training_and_survives_a_copy(project):
    before, recipe = project.entries(), project.recipe()
    project.apply(example_edits.replying(before, Edit(""), {"Tea": "Tea it is."}))
    assert (project.entries().examples, project.recipe()) == (before.examples, recipe)
    assert duplicate_project(project).entries().replies == REPLIES | {"tea": "Tea it is."}


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_has_a_reply_for_everything(tmp_path, sample):
    entries = open_sample(create_project(Database(tmp_path)), sample).entries()
    assert set(entries.replies) == {*entries.intents, OUT_OF_SCOPE}
    assert entries.count_model_written(entries.test_set) == len(entries.test_set)
