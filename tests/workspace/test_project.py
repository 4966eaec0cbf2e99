import sqlite3
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.kill_stress import stress
from core import Example, TenshotError
from core.assets import ROOT
from core.examples.samples import SAMPLES
from core.workspace.database import Database
from core.workspace.entries import TEST, TRAINING, Entry
from core.workspace.project import ConflictError
from core.workspace.projects import create_project, delete_project, list_projects, open_sample
from core.workspace.table_edits import TableEdits

ROWS = [Example("hi", "greet"), Example("hello", "greet"), Example("bye", "leave")]
FULL_DISK = """
import resource, signal, sys
from pathlib import Path
from core import TenshotError
from core.workspace.database import Database
from core.workspace.projects import list_projects

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
[project] = list_projects(Database(Path(sys.argv[1])))
try:
    project.apply(project.entries().adding("more", [("new", "x")]))
except TenshotError as error:
    print(len(project.entries().examples), ascii(str(error)))
"""


@pytest.fixture
def filled(project):
    project.apply(project.entries().adding("rows", ROWS))
    return project


def table_state(edited=None, added=(), deleted=()):
    return {"edited_rows": edited or {}, "added_rows": list(added), "deleted_rows": list(deleted)}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 4), min_size=1, max_size=6))
def test_any_edits_undo_and_redo_exactly(home, kinds):
    project = create_project(Database(home))
    project.apply(project.entries().adding("rows", ROWS))
    states = [project.entries()]
    for number, kind in enumerate(kinds):
        seen = states[-1]
        edits = [
            seen.adding("add", [(f"new {number}", "greet")]),
            seen.replacing("replace", ROWS[:2]),
            seen.moving("rename", seen.ids_of("greet"), "leave"),
            seen.rewording("reword", seen.by_id, "h", "H"),
            seen.deleting("delete", seen.ids_of("leave")),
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
    filled.apply(filled.entries().rewording("other tab", [hi], "hi", "hi there"))
    for edit in (stale.deleting("x", [hello, hi]), stale.replacing("x", ROWS)):
        with pytest.raises(ConflictError):
            filled.apply(edit)
    with pytest.raises(ConflictError):
        filled.undo(step)
    filled.apply(stale.moving("another row is no conflict", [bye], "end"))
    assert filled.entries().examples == [("hi there", "greet"), ROWS[1], ("bye", "end")]


@pytest.mark.parametrize("bad", [("x" * 10_001, "a"), ("fine", " ")])
def test_a_bad_edit_changes_nothing(filled, bad):
    with pytest.raises(TenshotError):
        filled.apply(filled.entries().replacing("x", [("ok", "a"), bad]))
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


def test_a_stale_table_does_not_overwrite_another_tab(filled):
    edits = TableEdits(filled.entries(), list(filled.entries().by_id))
    filled.apply(filled.entries().moving("other tab", [1], "wave"))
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
        filled.apply(filled.entries().adding("late", ROWS))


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
    filled.apply(filled.entries().adding("", [("see you", "leave")], TEST))
    filled.apply(filled.entries().revising("", {ROWS[2]: Example("bye", "greet")}))
    assert filled.entries().test_set == [("see you", "greet")]


def test_a_correction_moves_the_same_text_in_any_spelling(filled):
    filled.apply(filled.entries().correcting("", Example("Hello!", "leave"), TRAINING))
    assert filled.entries().examples == [ROWS[0], ("hello", "leave"), ROWS[2]]
