"""Store named versions: a run with the labels and strictness that it had. The newest is pinned."""

import json
from dataclasses import replace

from ..model.traffic import Label
from .database import RepeatError
from .project import Project, tidy_name
from .runs import Release, Run, list_runs


def list_releases(project: Project) -> list[Run]:
    """Return the pinned version, and then those that were pinned before it."""
    runs = {run.key: run for run in list_runs(project)}
    query = "SELECT run, labels, id, name, strictness FROM releases JOIN runs ON run = key"
    rows = project.database.read(f"{query} WHERE project = ? ORDER BY id DESC", project.id)
    return [
        replace(runs[key], labels=_stored_labels(labels), release=Release(*release))
        for key, labels, *release in rows
        if key in runs
    ]


def pin(project: Project, run: Run, name: str) -> None:
    """Make this run, with its labels and strictness as they are, the version that Ship offers."""
    name, strictness = tidy_name(name, "version"), run.strictness()
    with project.database.writing():
        query = "SELECT 1 FROM releases JOIN runs ON run = key WHERE project = ? AND name = ?"
        if project.database.read(query, project.id, name):
            raise RepeatError(f"A version is named “{name}” already.")
        insert = "INSERT INTO releases (run, name, labels, strictness) VALUES (?, ?, ?, ?)"
        project.database.write(insert, run.key, name, json.dumps(run.labels), strictness)


def unpin(project: Project, release: Release) -> None:
    """Forget a version's name. The one that was pinned before it is pinned again."""
    project.database.write("DELETE FROM releases WHERE id = ?", release.id)


def _stored_labels(stored: str) -> tuple[Label, ...]:
    return tuple(Label(*row) for row in json.loads(stored))
