import io
import json
import zipfile

import pytest

from core import TenshotError, load
from core.formats.bundle import zip_files
from core.jobs import tasks
from core.progress import silent
from core.workspace import example_edits
from core.workspace.archive import duplicate_project, export_project, import_project
from core.workspace.database import Database
from core.workspace.entries import TEST
from core.workspace.projects import create_project, list_projects
from core.workspace.runs import Status, begin_run, list_runs


@pytest.fixture(scope="module")
def trained(tmp_path_factory, coffee, small_encoder):
    project = create_project(Database(tmp_path_factory.mktemp("home")), "Café <b>")
    project.apply(example_edits.adding(project.entries(), "rows", coffee[:20]))
    project.apply(example_edits.adding(project.entries(), "rows", coffee[20:22], TEST))
    project.change_settings(encoder=small_encoder, seed=3)
    project.set_rejected([("a", "b")], True)
    run, lock = begin_run(project, coffee[:20], project.recipe())
    run.finish(
        Status.DONE, tasks.train(silent, "cpu", coffee[:20], run.recipe, frozenset(), run.folder)
    )
    lock.release()
    return project


@pytest.fixture(scope="module")
def members(trained):
    export_project(trained, buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer


def everything(project):
    [run] = list_runs(project)
    return (
        list(project.entries().by_id.values()),
        project.recipe(),
        project.rejections(),
        (run.started, run.recipe, run.examples(), run.history().to_json()),
        load(run.folder).predict("a latte"),
    )


def test_a_project_arrives_whole_and_members_choose_no_path(trained, members, home):
    imported = import_project(Database(home), packed(members | {"../../escape.py": b"1/0"}))
    assert imported.name == trained.name
    assert everything(imported) == everything(trained)
    assert not list(home.parent.parent.rglob("escape.py"))


def test_a_duplicate_is_independent(trained):
    copy = duplicate_project(trained)
    assert everything(copy) == everything(trained)
    list_runs(copy)[0].delete()
    assert list_runs(trained)[0].disk_bytes() > 0


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("project.json", {"format": "tenshot-project", "version": 99}, "version 99"),
        ("project.json", [], "damaged"),
        ("runs/0/model.safetensors", "other weights", "damaged"),
        ("runs/0/run.json", {}, "damaged"),
    ],
)
def test_a_bad_file_imports_nothing(members, home, member, content, cause):
    database = Database(home)
    with pytest.raises(TenshotError, match=cause):
        import_project(database, packed(members | {member: json.dumps(content)}))
    assert not list_projects(database)
    assert not list(home.glob("runs/*"))


def test_a_file_that_unpacks_past_the_limit_is_refused(home):
    with pytest.raises(TenshotError, match="limit"):
        import_project(Database(home), io.BytesIO(zip_files({"project.json": b" " * 201_000_000})))


def test_a_run_whose_process_is_gone_reads_as_interrupted(project, coffee):
    _, lock = begin_run(project, coffee, project.recipe())
    assert list_runs(project)[0].status == Status.ACTIVE
    lock.release()
    assert list_runs(project)[0].status == Status.INTERRUPTED
