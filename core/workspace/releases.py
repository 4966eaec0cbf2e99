"""Named versions: a run with the labels and the strictness that it had. The newest is pinned."""

import json
from dataclasses import replace

from ..errors import TenshotError
from ..model.traffic import Label
from .database import RepeatError
from .project import MAX_NAME_LENGTH, Project
from .runs import Release, Run, list_runs


def list_releases(project: Project) -> list[Run]:
    """Return the pinned version, and then those that were pinned before it."""
    runs = {run.key: run for run in list_runs(project)}
    with project.database.reading() as connection:
        rows = connection.execute(
            "SELECT run, labels, id, name, strictness FROM releases"
            " WHERE run IN (SELECT key FROM runs WHERE project = ?) ORDER BY id DESC",
            [project.id],
        )
        return [
            replace(runs[key], labels=_labels(labels), release=Release(*release))
            for key, labels, *release in rows
            if key in runs
        ]


def pin(project: Project, run: Run, name: str) -> None:
    """Make this run, with its labels and strictness as they are, the version that Ship offers."""
    if not (name := " ".join(name.split())[:MAX_NAME_LENGTH]):
        raise TenshotError("A version needs a name; type one.")
    strictness = run.strictness()
    with project.database.writing() as connection:
        query = "SELECT 1 FROM releases JOIN runs ON run = key WHERE project = ? AND name = ?"
        if connection.execute(query, [project.id, name]).fetchone():
            raise RepeatError(f"A version is named “{name}” already.")
        connection.execute(
            "INSERT INTO releases (run, name, labels, strictness) VALUES (?, ?, ?, ?)",
            [run.key, name, json.dumps(run.labels), strictness],
        )


def unpin(project: Project, release: Release) -> None:
    """Forget a version's name. The one that was pinned before it is pinned again."""
    with project.database.writing() as connection:
        connection.execute("DELETE FROM releases WHERE id = ?", [release.id])


def _labels(stored: str) -> tuple[Label, ...]:
    return tuple(Label(*row) for row in json.loads(stored))
