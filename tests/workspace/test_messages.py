import pytest

from core import Example, TenshotError
from core.examples.log import tally, without_details
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.database import RepeatError
from core.workspace.entries import MODEL_LABELLED, TEST, Edit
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


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        *(("send 1.50", "send 150", 2), ("send 1,50", "send 150", 2), ("at 1:30", "at 130", 2)),
        *(("set it to -5", "set it to 5", 2), ("add .5", "add 5", 2), ("tip 5%", "tip 5", 2)),
        *(("learn C#", "learn C", 2), ("C# or F#?", "C or F", 2), ("press #", "press", 2)),
        *(("send 1.50", "Send 1.50.", 1), ("order #12", "order 12", 1), ("1, 2", "1 2", 1)),
        *(("don't e-mail", "dont email", 1), ("hi, (you)", "hi you!", 1), ("a-1", "a1", 1)),
    ],
)
def test_only_punctuation_in_a_number_or_name_sets_messages_apart(project, first, second, count):
    assert len(tally([first, second])) == count
    messages = MessageLog(project)
    messages.add({first: 1})
    messages.add({second: 2})
    assert messages.size()[:2] == (count, 3)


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
    project.apply(example_edits.adding(project.entries(), "your label", OWN[:1]))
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
    project.apply(
        example_edits.adding(project.entries(), "", [Example("refund me", "refund")], TEST)
    )
    assert MessageLog(project).for_training() == {"hello": 1}


def test_the_models_labels_stay_apart_and_can_be_removed(project):
    project.apply(example_edits.adding(project.entries(), "", OWN))
    project.apply(example_edits.adding(project.entries(), "", SUGGESTED, MODEL_LABELLED))
    entries = duplicate_project(project).entries()
    assert (entries.examples, entries.human_examples) == ([*OWN, *SUGGESTED], OWN)
    project.apply(example_edits.without_model_labels(project.entries()))
    assert project.entries().examples == OWN
    project.undo(project.history().undo)
    assert project.entries().model_labelled == SUGGESTED


PRIVATE = {"write to jane.doe@gmail.com": 2, "hello": 1}
REPLACED = without_details(PRIVATE)


def is_on_disk(project):
    return b"jane.doe" in project.database.path.read_bytes()


def test_no_private_detail_is_stored_unless_it_is_kept(project):
    messages = MessageLog(project)
    messages.add(PRIVATE)
    assert (messages.log(), messages.undecided(), is_on_disk(project)) == (REPLACED, {}, False)
    with pytest.raises(RepeatError):
        messages.add(PRIVATE, keep_details=True)
    messages.clear(messages.size())
    messages.add(PRIVATE, keep_details=True)
    assert messages.log() == PRIVATE != REPLACED
    messages.clear(messages.size())
    assert not is_on_disk(project)


@pytest.mark.parametrize("keep", [False, True])
def test_an_earlier_releases_log_has_stand_ins_until_the_user_decides(project, keep):
    messages = MessageLog(project)
    messages.add(PRIVATE, keep_details=True)
    with project.database.writing() as connection:
        connection.execute("UPDATE messages SET dismissed = frequency - 1")
        connection.execute("UPDATE projects SET settings = '{}'")
    before = messages.size()
    for log in (messages, MessageLog(copy := duplicate_project(project))):
        assert (log.for_training(), log.dismissed()) == (REPLACED, list(REPLACED)[:1])
    assert (messages.undecided(), MessageLog(copy).undecided()) == (PRIVATE, {})
    messages.decide(keep_details=keep)
    wanted = PRIVATE if keep else REPLACED
    assert (messages.log(), messages.dismissed()) == (wanted, list(wanted)[:1])
    assert (is_on_disk(project), messages.size() == before) == (keep, False)
    with pytest.raises(RepeatError):
        messages.decide(keep_details=not keep)
