import pytest

from core import Example, TenshotError
from core.examples.log import tally
from core.workspace.archive import duplicate_project
from core.workspace.database import RepeatError
from core.workspace.entries import MODEL_LABELLED, TEST, TRAINING, Edit
from core.workspace.messages import MessageLog

OWN = [Example("a latte", "order"), Example("when do you open", "hours")]
SUGGESTED = [Example("one tea", "order"), Example("wifi code", "wifi")]


def test_repeats_add_up_across_files_and_travel_with_the_project(project):
    messages = MessageLog(project)
    messages.add(tally(["Hello", "hello!", "bye"]))
    before = messages.size()
    messages.add(tally(["HELLO"]))
    project.apply(Edit("", dismissed={"Bye.": True}))
    assert messages.size() != before
    copy = MessageLog(duplicate_project(project))
    with pytest.raises(TenshotError, match="have changed"):
        messages.clear(before)
    messages.clear(messages.size())
    assert (messages.log(), copy.log(), copy.dismissed()) == ({}, {"Hello": 3, "bye": 1}, ["bye"])


def test_the_same_log_is_counted_once_until_it_is_removed(project):
    messages, first = MessageLog(project), {"hello": 2, "bye": 1}
    messages.add(first)
    messages.add({"hello": 1})
    for log in (messages, MessageLog(duplicate_project(project))):
        with pytest.raises(RepeatError):
            log.add(first)
        assert log.log() == {"hello": 3, "bye": 1}
    messages.clear(messages.size())
    messages.add(first)
    assert messages.log() == first


def test_undo_after_a_skip_takes_back_the_skip_alone(project):
    messages, skip = MessageLog(project), Edit("the skip", dismissed={"bye": True})
    messages.add({"a latte": 1, "bye": 1})
    project.apply(project.entries().adding("your label", OWN[:1]))
    project.apply(skip)
    with pytest.raises(RepeatError):
        project.apply(skip)
    project.undo(project.history().undo)
    assert (messages.dismissed(), project.entries().examples) == ([], OWN[:1])
    project.redo(project.history().redo)
    assert messages.dismissed() == ["bye"]


def test_past_the_limit_nothing_is_added(project, monkeypatch):
    monkeypatch.setattr("core.workspace.messages.MAX_EXAMPLES", 2)
    MessageLog(project).add({"a": 1})
    with pytest.raises(TenshotError, match="limit"):
        MessageLog(project).add({"a": 1, "b": 1, "c": 1})
    assert MessageLog(project).log() == {"a": 1}


def test_test_messages_are_not_learned_from(project):
    MessageLog(project).add({"Refund me!": 2, "hello": 1})
    project.apply(project.entries().adding("", [Example("refund me", "refund")], TEST))
    assert MessageLog(project).for_training() == {"hello": 1}


def test_the_models_labels_stay_apart_until_a_person_corrects_them(project):
    project.apply(project.entries().adding("", OWN))
    project.apply(project.entries().adding("", SUGGESTED, MODEL_LABELLED))
    entries = duplicate_project(project).entries()
    assert (entries.examples, entries.own_examples) == ([*OWN, *SUGGESTED], OWN)
    project.apply(project.entries().correcting("", Example("One tea", "tea"), TRAINING))
    project.apply(project.entries().without_model_labels())
    assert project.entries().examples == [*OWN, ("one tea", "tea")]
    project.undo(project.history().undo)
    assert project.entries().model_labelled == SUGGESTED[1:]
