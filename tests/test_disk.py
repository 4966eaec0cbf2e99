import subprocess
import sys

import pytest

from core.disk import staging, write_whole

SAVING = """
import pathlib, sys
from core.disk import staging
with staging(pathlib.Path(sys.argv[1])) as scratch:
    (scratch / "part").write_text("half")
    print(flush=True)
    input()
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_save_clears_what_a_killed_one_left_but_not_a_running_one(tmp_path, pytestconfig):
    command, pipe = [sys.executable, "-c", SAVING, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=pytestconfig.rootpath) as other:
        other.stdout.readline()
        write_whole(tmp_path / "file", b"1")
        assert [path.read_text() for path in tmp_path.glob(".*/part")] == ["half"]
        other.kill()
    (tmp_path / ".saving-accounts").mkdir()  # not ours, as it has no lock
    write_whole(tmp_path / "file", b"2")
    assert names(tmp_path) == [".saving-accounts", "file"]


def test_two_saves_of_one_process_leave_each_other_alone(tmp_path):
    with staging(tmp_path) as scratch:
        (scratch / "first").write_text("1")
        write_whole(tmp_path / "second", b"2")
    assert names(tmp_path) == ["first", "second"]


def test_a_failed_save_leaves_nothing(tmp_path):
    with pytest.raises(KeyError), staging(tmp_path) as scratch:
        (scratch / "part").write_text("half")
        raise KeyError
    with pytest.raises(FileNotFoundError):
        write_whole(tmp_path / "missing" / "file", b"")
    assert names(tmp_path) == []


def test_files_are_staged_with_the_access_that_their_folder_gives(tmp_path):
    """Windows passes a folder's stricter mode on to its files, which keep it when they move."""
    (tmp_path / "usual").mkdir()
    with staging(tmp_path) as scratch:
        assert scratch.stat().st_mode == (tmp_path / "usual").stat().st_mode
