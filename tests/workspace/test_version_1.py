"""Stored data keeps opening. The fixtures hold a toy encoder, and are never regenerated."""

import shutil
from pathlib import Path

import pytest

from core import load
from core.workspace.archive import import_project
from core.workspace.checks import stored_check
from core.workspace.database import Database
from core.workspace.projects import list_projects
from core.workspace.runs import Status, list_runs

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version_1"


@pytest.fixture(params=["workspace", "project file"])
def stored(request, home):
    if request.param == "workspace":
        return list_projects(Database(shutil.copytree(FIXTURES / "workspace", home)))[0]
    with (FIXTURES / "project.tenshot").open("rb") as file:
        return import_project(Database(home), file)


def test_version_1_opens_whole(stored):
    entries = stored.entries()
    assert (stored.name, stored.recipe().seed) == ("Café", 7)
    assert (len(entries.examples), entries.test_set) == (4, [("refund me", "refund")])
    assert stored.rejections() == {("where is my order", "where my order")}
    assert stored_check(stored).check.scores.examples == 4
    [run] = list_runs(stored)
    assert (run.status, run.examples(), len(run.story().losses)) == (
        Status.DONE,
        entries.examples,
        30,
    )
    [answer] = load(run.folder).predict("where is my parcel")
    assert (answer.intent, answer.strictness) == ("track", 0.1)
    assert (answer.confidence, answer.trust) == pytest.approx((0.9729, 0.9948), abs=1e-3)
    stored.undo(stored.history().undo)
    assert not stored.entries().test_set
