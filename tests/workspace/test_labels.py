import pytest

from core import Example, TenshotError
from core.model.traffic import MODEL, PICKED, RANDOM, Label
from core.workspace.archive import duplicate_project
from core.workspace.database import RepeatError
from core.workspace.label_edits import correcting, flag_of, flagging, labelling, unflagging
from core.workspace.project import ConflictError


def label(project, *labels):
    project.apply(labelling(project.entries(), "", labels))
    return project.entries().labels


def test_a_message_has_one_label_which_stays_in_its_sample(project):
    label(project, Label("Hello", "greet", RANDOM), Label("bye", "", RANDOM))
    assert label(project, Label("hello!", "leave", PICKED))[1:] == [("hello!", "leave", RANDOM)]
    assert duplicate_project(project).entries().labels == project.entries().labels
    project.undo(project.history().undo)
    assert project.entries().labels == [("Hello", "greet", RANDOM), ("bye", "", RANDOM)]


def test_a_person_overrules_a_model_and_never_the_reverse(project):
    label(project, Label("hi", "greet", MODEL))
    assert label(project, Label("hi", "greet", RANDOM)) == [("hi", "greet", RANDOM)]
    assert label(project, Label("hi", "leave", MODEL)) == [("hi", "greet", RANDOM)]


def test_a_second_key_or_a_stale_tab_changes_nothing(project):
    first, other = (labelling(project.entries(), "", [Label("hi", name)]) for name in "ab")
    project.apply(first)
    for edit, error in [(first, RepeatError), (other, ConflictError)]:
        with pytest.raises(error):
            project.apply(edit)
    with pytest.raises(TenshotError, match="several intents"):
        label(project, Label("hi and bye", "a|b"))
    assert project.entries().labels == [("hi", "a", RANDOM)]


def test_a_typed_message_loses_its_private_details_and_keeps_one_flag(project):
    typed = "call me on 020 7946 0321"
    project.apply(flagging(project.entries(), Example(typed, "")))
    stored = flag_of(project.entries(), typed).text
    project.apply(flagging(project.entries(), Example(stored, "call"), is_checked=True))
    project.apply(correcting(project.entries(), Example(typed, "ring")))
    assert "7946" not in stored and project.entries().labels == [(stored, "ring", PICKED)]
    assert len(project.entries().by_id) == 2
    project.apply(unflagging(project.entries(), stored))
    assert not project.entries().by_id


def test_a_flag_overrules_an_answer_only_once_it_is_checked(project):
    label(project, Label("hi", "greet", RANDOM))
    for is_checked, intent in [(False, "greet"), (True, "leave")]:
        project.apply(flagging(project.entries(), Example("hi", "leave"), is_checked=is_checked))
        assert project.entries().labels == [("hi", intent, RANDOM)]
