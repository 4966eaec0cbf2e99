"""Find, make and delete projects."""

import re
import time

from ..examples.samples import Sample
from .database import Database, RepeatError
from .entries import REPLY, TEST, Edit, Entries, Entry
from .project import Project, free_name, tidy_name
from .runs import Status, list_runs

FIRST_NAME = "My project"


def list_projects(database: Database) -> list[Project]:
    """Return the projects, the most recently edited first."""
    rows = database.read("SELECT id, name FROM projects ORDER BY changed DESC, id DESC")
    return [Project(database, *row) for row in rows]


def latest_project(database: Database) -> Project:
    """Return the most recently edited project, or a new one if there is none."""
    return (list_projects(database) or [create_project(database)])[0]


def newest_id(database: Database) -> int:
    return max((project.id for project in list_projects(database)), default=0)


def create_project(
    database: Database, name: str = FIRST_NAME, newest_seen: int | None = None
) -> Project:
    """Make a project, unless one of this name was made since the newest id that a page showed."""
    name = tidy_name(name)
    with database.writing():
        for [made] in database.read("SELECT name FROM projects WHERE id > ?", newest_seen):
            if re.fullmatch(rf"{re.escape(name)}( \d+)?", made):
                raise RepeatError(f"“{made}” was made already; choose it in the sidebar.")
        name = free_name(database, name)
        insert = "INSERT INTO projects (name, changed) VALUES (?, ?) RETURNING id"
        [[key]] = database.write(insert, name, time.time())
    return Project(database, key, name)


def open_sample(
    current: Project, sample: Sample, seen: Entries | None = None, newest_seen: int | None = None
) -> Project:
    """Fill the current project if it was seen empty, and otherwise a new one."""
    if (seen or current.entries()).by_id:
        current = create_project(current.database, sample.title, newest_seen)
    elif current.name == FIRST_NAME:
        current.rename(sample.title)
    entries = [Entry(*example) for example in sample.examples()]
    entries += [Entry(*example, TEST, model_written=True) for example in sample.test_set()]
    entries += [Entry(*reply, REPLY, model_written=True) for reply in sample.replies()]
    current.apply(Edit("loading the sample", added=entries, seen_ids=()))
    return current


def delete_project(project: Project) -> None:
    for run in sorted(list_runs(project), key=lambda run: run.status != Status.ACTIVE):
        run.delete()  # an active run comes first, and refuses before anything is gone
    project.database.write("DELETE FROM projects WHERE id = ?", project.id)
