"""Find, make and delete projects."""

import time

from ..examples.samples import Sample
from .database import Database
from .entries import TEST, Edit, Entry
from .project import Project, free_name
from .runs import Status, list_runs

FIRST_NAME = "My project"


def list_projects(database: Database) -> list[Project]:
    """The most recently edited first."""
    with database.reading() as connection:
        rows = connection.execute("SELECT id, name FROM projects ORDER BY changed DESC, id DESC")
        return [Project(database, *row) for row in rows]


def create_project(database: Database, name: str = FIRST_NAME) -> Project:
    with database.writing() as connection:
        name = free_name(connection, name)
        insert = "INSERT INTO projects (name, changed) VALUES (?, ?) RETURNING id"
        [[key]] = connection.execute(insert, [name, time.time()])
    return Project(database, key, name)


def open_sample(current: Project, sample: Sample) -> Project:
    """Fill the current project if it is empty, and otherwise a new one."""
    if current.entries().by_id:
        current = create_project(current.database, sample.title)
    elif current.name == FIRST_NAME:
        current.rename(sample.title)
    entries = [Entry(*example) for example in sample.examples()]
    entries += [Entry(*example, TEST) for example in sample.test_set()]
    current.apply(Edit("loading the sample", added=entries))
    return current


def delete_project(project: Project) -> None:
    for run in sorted(list_runs(project), key=lambda run: run.status != Status.ACTIVE):
        run.delete()  # an active run comes first, and refuses before anything is gone
    with project.database.writing() as connection:
        connection.execute("DELETE FROM projects WHERE id = ?", [project.id])
