import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.kill_stress import stress
from core import Example, TenshotError
from core.assets import ROOT
from core.augment.variant import Variant, accepted
from core.examples.samples import SAMPLES
from core.formats.files import read_bytes
from core.formats.summary import examine
from core.workspace import example_edits
from core.workspace.database import Database
from core.workspace.entries import TEST, TRAINING, Edit, Entry
from core.workspace.importing import Selection, import_reading
from core.workspace.label_edits import correcting
from core.workspace.project import ConflictError
from core.workspace.projects import create_project, delete_project, list_projects, open_sample
from core.workspace.table_edits import TableEdits

ROWS = [Example("hi", "greet"), Example("hello", "greet"), Example("bye", "leave")]
FULL_DISK = """
import resource, signal, sys
from pathlib import Path
from core import TenshotError
from core.workspace.database import Database
from core.workspace.example_edits import adding
from core.workspace.projects import list_projects

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
[project] = list_projects(Database(Path(sys.argv[1])))
try:
    project.apply(adding(project.entries(), "more", [("new", "x")]))
except TenshotError as error:
    print(len(project.entries().examples), ascii(str(error)))
"""


@pytest.fixture
def filled(project):
    project.apply(example_edits.adding(project.entries(), "rows", ROWS))
    return project


def table_state(edited=None, added=(), deleted=()):
    return {"edited_rows": edited or {}, "added_rows": list(added), "deleted_rows": list(deleted)}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 4), min_size=1, max_size=6))
def test_any_edits_undo_and_redo_exactly(home, kinds):
    project = create_project(Database(home))
    project.apply(example_edits.adding(project.entries(), "rows", ROWS))
    states = [project.entries()]
    for number, kind in enumerate(kinds):
        seen = states[-1]
        edits = [
            example_edits.adding(seen, "add", [(f"new {number}", "greet")]),
            example_edits.replacing(seen, "replace", ROWS[:2]),
            example_edits.renaming(seen, "rename", "greet", "leave"),
            example_edits.rewording(seen, "reword", seen.by_id, "h", "H"),
            example_edits.deleting(seen, "delete", seen.ids_of("leave")),
        ]
        project.apply(edits[kind])
        if project.entries() != seen:
            states.append(project.entries())
    for state in reversed(states[:-1]):
        project.undo(project.history().undo)
        assert project.entries().examples == state.examples
    for state in states[1:]:
        project.redo(project.history().redo)
        assert project.entries() == state


def test_two_tabs_cannot_overwrite_each_other(filled):
    stale, step = filled.entries(), filled.history().undo
    [hi, hello, bye] = stale.by_id
    filled.apply(example_edits.rewording(filled.entries(), "other tab", [hi], "hi", "hi there"))
    for edit in (
        example_edits.deleting(stale, "x", [hello, hi]),
        example_edits.replacing(stale, "x", ROWS),
    ):
        with pytest.raises(ConflictError):
            filled.apply(edit)
    with pytest.raises(ConflictError):
        filled.undo(step)
    filled.apply(example_edits.moving(stale, "another row is no conflict", [bye], "end"))
    assert filled.entries().examples == [("hi there", "greet"), ROWS[1], ("bye", "end")]


@pytest.mark.parametrize("bad", [("x" * 10_001, "a"), ("fine", " ")])
def test_a_bad_edit_changes_nothing(filled, bad):
    with pytest.raises(TenshotError):
        filled.apply(example_edits.replacing(filled.entries(), "x", [("ok", "a"), bad]))
    assert filled.entries().examples == ROWS


def test_a_table_saves_each_change_once_and_waits_for_half_rows(filled):
    edits = TableEdits(filled.entries(), list(filled.entries().by_id))
    edits.save(filled, table_state(added=[{"text": "yo"}]))
    assert (filled.entries().examples, edits.incomplete) == (ROWS, 1)
    added = [{"text": "yo", "intent": "greet"}, {"text": "ciao", "intent": "leave"}]
    edits.save(filled, table_state(added=added))
    edits.save(filled, table_state({0: {"text": "hey"}}, added, [1]))
    edits.save(filled, table_state({0: {"text": "hey"}}, added[1:], [1]))
    assert filled.entries().examples == [("hey", "greet"), ROWS[2], ("ciao", "leave")]
    assert edits.known == filled.entries().by_id


@pytest.mark.parametrize("others", [[], [{"text": "B", "intent": "greet"}]])
def test_deleting_a_typed_row_above_a_blank_one_deletes_that_row(filled, others):
    edits = TableEdits(filled.entries(), list(filled.entries().by_id))
    edits.save(filled, table_state(added=[{"text": "A", "intent": "greet"}, *others, {}]))
    edits.save(filled, table_state(added=[*others, {}]))
    assert filled.entries().examples == ROWS + [("B", "greet")] * len(others)


def test_a_table_spells_an_intent_as_the_project_does(filled):
    edits = TableEdits(filled.entries(), list(filled.entries().by_id))
    note = edits.save(filled, table_state(added=[{"text": "yo", "intent": "Greet"}]))
    assert (filled.entries().examples[-1], note) == (("yo", "greet"), "“Greet” counts as “greet”.")


@pytest.mark.parametrize(
    ("typed", "stored", "note"),
    [
        ("GREET", "greet", "“GREET” counts as “greet”."),
        ("Out of scope", "out_of_scope", "“Out of scope” counts as “out_of_scope”."),
        ("greet_again", "greet_again", "“greet_again” is a new intent, not the same as “greet”."),
    ],
)
def test_no_twin_of_an_intent_appears_without_a_word(filled, typed, stored, note):
    seen, example = filled.entries(), Example("bye", typed)
    for edit in (
        example_edits.adding(seen, "", [example]),
        example_edits.replacing(seen, "", [example]),
        correcting(seen, example),
        example_edits.moving(seen, "", seen.ids_of("leave"), typed),
        example_edits.renaming(seen, "", "leave", typed),
        example_edits.describing(seen, Edit(""), [example], only=True),
    ):
        rows = [*edit.added, *(change.wanted for change in edit.changes.values() if change.wanted)]
        assert ([row.intent for row in rows], edit.note) == ([stored], note)


def test_two_new_spellings_in_one_save_make_one_intent(filled):
    seen, rows = filled.entries(), [Example("a", "Pay bill"), Example("b", "pay-bill")]
    edit = example_edits.describing(
        seen, example_edits.adding(seen, "", rows), [Example("pays", "PAY_BILL")], only=False
    )
    edit = example_edits.replying(seen, edit, {"paybill": "Paid.", "pay bill": "Done."})
    assert [row.intent for row in edit.added] == ["Pay bill"] * 4
    assert edit.note == "“Pay bill” is a new intent. “pay-bill” counts as “Pay bill”."
    TableEdits(seen, []).save(filled, table_state(added=[row._asdict() for row in rows]))
    assert filled.entries().intents == ["greet", "leave", "Pay bill"]


@pytest.mark.parametrize("keeps_both", [False, True])
def test_a_files_twins_stay_apart_only_by_choice(project, keeps_both):
    reading = read_bytes(b"text,intent\nsure,Say-yes\nyep,say_yes\n", "a.csv")
    assert examine(reading.examples).lookalike_names == [["Say-yes", "say_yes"]]
    selection = Selection(reading.examples, [], {}) if keeps_both else None
    import_reading(project, project.entries(), "", reading, selection=selection)
    assert project.entries().intents == ["Say-yes", "say_yes"][: 1 + keeps_both]


@pytest.mark.parametrize(
    ("typed", "part", "stored", "note"),
    [
        ("greet|leave", TEST, "greet|leave", ""),
        ("Greet | leave", TEST, "greet|leave", "“Greet” counts as “greet”."),
        ("greet|pay", TEST, "greet|pay", "“pay” is a new intent."),
        ("pay|sell", TRAINING, "pay|sell", "“pay|sell” is a new intent."),
    ],
)
def test_a_test_label_may_name_two_intents(filled, typed, part, stored, note):
    edit = example_edits.adding(filled.entries(), "", [Example("hi and bye", typed)], part)
    assert ([row.intent for row in edit.added], edit.note) == ([stored], note)


def test_an_intent_can_be_renamed_to_another_case(filled):
    filled.apply(example_edits.renaming(filled.entries(), "", "greet", "Greet"))
    assert filled.entries().intents == ["Greet", "leave"]


def test_replace_ignores_case_as_the_search_does(filled):
    seen = filled.entries()
    assert example_edits.rewording(seen, "", seen.by_id, "h.", "x").is_empty
    filled.apply(example_edits.rewording(seen, "", seen.by_id, "HELL", r"\1"))
    assert filled.entries().examples[1].text == r"\1o"


def test_a_rejection_outlives_a_full_stop(project):
    project.set_rejected([("hi there", "there hi")], True)
    again = Variant("Hi there.", "there Hi.", "greet", "swap")
    assert accepted([again], project.rejections()) == []
    project.set_rejected([again[:2]], False)
    assert accepted([again], project.rejections()) == [again]


def test_a_rejected_variant_does_not_return_from_another_example(project):
    project.set_rejected([("hi there", "hey there")], True)
    assert (
        accepted([Variant("hello there", "hey there", "greet", "synonym")], project.rejections())
        == []
    )


def test_a_stale_table_does_not_overwrite_another_tab(filled):
    edits = TableEdits(filled.entries(), list(filled.entries().by_id))
    filled.apply(example_edits.moving(filled.entries(), "other tab", [1], "wave"))
    with pytest.raises(ConflictError):
        edits.save(filled, table_state({0: {"text": "hey"}}))
    assert filled.entries().by_id[1] == Entry("hi", "wave")


def test_a_sample_never_replaces_examples(filled):
    sample = open_sample(filled, SAMPLES["smart_home"])
    assert filled.entries().examples == ROWS
    assert (len(sample.entries().examples), len(sample.entries().test_set)) == (80, 240)


def test_project_names_are_only_names(filled, home):
    names = [create_project(filled.database, "../a'; DROP").name for _ in range(2)]
    assert names == ["../a'; DROP", "../a'; DROP 2"]
    assert [path.name for path in home.parent.rglob("*")] == ["home", "workspace.sqlite"]
    delete_project(filled)
    assert {one.name for one in list_projects(filled.database)} == set(names)
    with pytest.raises(TenshotError, match="deleted"):
        filled.apply(example_edits.adding(filled.entries(), "late", ROWS))


def test_a_newer_workspace_is_refused_untouched(filled, home):
    sqlite3.connect(filled.database.path).execute("PRAGMA user_version = 99").connection.close()
    before = filled.database.path.read_bytes()
    with pytest.raises(TenshotError, match=r"workspace\.sqlite.*version 99"):
        Database(home)
    assert filled.database.path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_with_no_room_to_write_the_workspace_opens_and_an_edit_says_why(filled, home):
    output = subprocess.check_output([sys.executable, "-c", FULL_DISK, home], cwd=ROOT, text=True)
    assert output.startswith("3 ")
    assert "free some disk space" in output
    assert filled.entries().examples == ROWS


def test_killing_the_process_loses_nothing_confirmed(home, small_encoder):
    assert stress(home, 4, small_encoder)["edits"] > 0


def test_a_merge_takes_the_test_rows_along(filled):
    filled.apply(example_edits.adding(filled.entries(), "", [("see you", "leave")], TEST))
    filled.apply(example_edits.renaming(filled.entries(), "", "leave", "greet"))
    assert filled.entries().test_set == [("see you", "greet")]


def test_writes_inside_a_transaction_are_unseen_by_other_threads_and_fail_together(project):
    with pytest.raises(ZeroDivisionError), project.database.writing():
        project.apply(Edit("adding", added=[Entry("hello", "greet")]))
        project.change_settings(seed=3)
        assert project.entries().examples == [("hello", "greet")]
        with ThreadPoolExecutor(1) as thread:
            assert thread.submit(project.entries).result().examples == []
        raise ZeroDivisionError
    assert (project.entries().examples, project.settings(), project.history().undo) == (
        [],
        {},
        None,
    )
