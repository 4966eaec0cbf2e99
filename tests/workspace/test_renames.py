import pytest

from core.examples.example import OUT_OF_SCOPE, Example
from core.workspace import example_edits, originals
from core.workspace.archive import duplicate_project
from core.workspace.entries import MODEL_LABELLED, TEST, Edit
from core.workspace.runs import Status, begin_run, list_runs
from tests.workspace.test_originals import imported, written

BOT = b"""nlu:
- intent: cancel
  examples: |
    - close my account
    - stop it for a while
- intent: pay
  examples: |
    - pay my bill
rules:
- rule: cancelling
  steps:
  - intent: cancel
  - action: action_delete_account
"""


@pytest.fixture
def bot(project):
    imported(project, BOT)
    return project


def rename(project, *pairs):
    for old, new in pairs:
        project.apply(example_edits.renaming(project.entries(), "renaming", old, new))


def run_of(project):
    run, lock = begin_run(project, project.entries().examples, project.recipe())
    run.finish(Status.CANCELLED)
    lock.release()
    return run


def passed_on(project, monkeypatch):
    """Return the renames that the kept file is written with."""
    monkeypatch.setattr(originals, "write_into", lambda _, __, content: content.renames)
    return written(project)


@pytest.mark.parametrize(
    ("pairs", "names"),
    [
        ([("cancel", "a"), ("a", "b")], {"cancel": "b"}),
        ([("cancel", "a"), ("a", "cancel")], {}),
        ([("cancel", "pay"), ("pay", "b")], {"cancel": "b", "pay": "b"}),
        ([("cancel", "a"), ("pay", "cancel"), ("a", "pay")], {"cancel": "pay", "pay": "cancel"}),
    ],
)
def test_renames_add_up_and_follow_undo_redo_and_a_copy(bot, pairs, names, monkeypatch):
    run = run_of(bot)
    rename(bot, *pairs)
    for _ in pairs:
        bot.undo(bot.history().undo)
    assert bot.entries().new_names(run) == passed_on(bot, monkeypatch) == {}
    for _ in pairs:
        bot.redo(bot.history().redo)
    assert bot.entries().new_names(run) == passed_on(bot, monkeypatch) == names
    assert passed_on(duplicate_project(bot), monkeypatch) == names


def test_a_rename_reaches_the_bots_rules(bot):
    rename(bot, ("cancel", "close"))
    assert written(bot).data == BOT.replace(b"intent: cancel", b"intent: close")


@pytest.mark.parametrize("order", [1, -1])
def test_moving_one_example_and_deleting_the_rest_is_no_rename(bot, order):
    run = run_of(bot)
    plans = [
        lambda seen: example_edits.moving(seen, "", [2], "pause"),
        lambda seen: example_edits.deleting(seen, "", [1]),
    ]
    for plan in plans[::order]:
        bot.apply(plan(bot.entries()))
    assert bot.entries().new_names(run) == {}
    assert b"intent: pause\n  - action" not in written(bot).data


def test_an_intent_that_was_renamed_and_then_deleted_is_just_gone(bot):
    rename(bot, ("cancel", "close"), ("pay", OUT_OF_SCOPE))
    bot.apply(example_edits.deleting(bot.entries(), "", bot.entries().ids_of("close")))
    assert not {"Renamed", "Merged"} & {change.kind for change in written(bot).changes}


def test_a_rename_from_before_a_run_or_an_import_is_not_made_twice(bot, monkeypatch):
    rename(bot, ("cancel", "close"))
    imported(bot, BOT)
    assert bot.entries().new_names(run_of(bot)) == {}
    assert passed_on(bot, monkeypatch) == passed_on(duplicate_project(bot), monkeypatch) == {}


@pytest.mark.parametrize(("new", "names"), [("close", {"close": "cancel"}), ("pay", {})])
def test_a_run_follows_the_undoing_of_a_rename_but_not_of_a_merge(bot, new, names):
    rename(bot, ("cancel", new))
    run = run_of(bot)
    bot.undo(bot.history().undo)
    bot.apply(example_edits.adding(bot.entries(), "", [Example("hi", "greet")]))
    assert bot.entries().new_names(run) == names


def test_a_model_from_before_a_rename_gets_its_replies(bot):
    replies = {"cancel": "Closed.", OUT_OF_SCOPE: "Sorry?"}
    bot.apply(
        example_edits.replying(
            bot.entries(),
            example_edits.adding(bot.entries(), "", [("sing", OUT_OF_SCOPE)]),
            replies,
        )
    )
    run_of(bot)
    rename(bot, ("cancel", "close"), (OUT_OF_SCOPE, "music"))
    bot.apply(example_edits.replying(bot.entries(), Edit(""), {"music": "La la."}))
    assert bot.entries().replies_for(*list_runs(bot)) == replies


def test_a_double_label_follows_an_intent_that_only_the_model_labelled(bot):
    bot.apply(example_edits.adding(bot.entries(), "", [("wifi code", "wifi")], MODEL_LABELLED))
    bot.apply(example_edits.adding(bot.entries(), "", [("wifi, and my bill", "wifi|pay")], TEST))
    rename(bot, ("wifi", "internet"))
    assert bot.entries().test_set == [("wifi, and my bill", "internet|pay")]


def test_a_name_that_is_used_again_is_a_new_intent_in_the_file(bot):
    rename(bot, ("cancel", "close"))
    bot.apply(example_edits.adding(bot.entries(), "", [Example("top up", "cancel")]))
    assert b"- intent: close\n  - action" in written(bot).data
    assert b"- intent: cancel\n  examples: |\n    - top up\n" in written(bot).data


def test_a_rename_is_passed_on_under_the_files_spelling(project):
    project.apply(
        example_edits.adding(project.entries(), "", [Example("close my account", "Cancel")])
    )
    imported(project, BOT)
    rename(project, ("Cancel", "close"))
    assert written(project).data == BOT.replace(b"intent: cancel", b"intent: close")
