"""The platforms' own files that a project was imported from, kept to write changes back into."""

import json
import sqlite3
from typing import NamedTuple

from ..errors import TenshotError
from ..evaluation.renaming import Renames, new_names, stored_renames
from ..formats.into.content import Baseline, Content
from ..formats.into.files import Updated, write_into
from ..formats.reading import Original
from .entries import Entries
from .project import Project

# A file is out of sight while its import is undone, and behind a later import of the same name.
_CURRENT = """
SELECT max(originals.id), format, name FROM originals LEFT JOIN edits ON edits.id = edit
WHERE originals.project = ? AND NOT coalesce(undone, 0) GROUP BY format, name ORDER BY 1 DESC
"""


class KeptFile(NamedTuple):
    id: int
    format: str
    name: str


class ImportedFile(NamedTuple):
    original: Original
    baseline: Baseline
    renames: Renames  # those in effect at the import


def store_in(
    connection: sqlite3.Connection, project: Project, file: ImportedFile, step_id: int | None
) -> None:
    """Store a file, which follows the undoing and redoing of its import's step, if any."""
    connection.execute(
        "INSERT INTO originals (project, edit, format, name, data, baseline, renames)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [project.id, step_id, *file.original, json.dumps(file.baseline), json.dumps(file.renames)],
    )


def kept_files(project: Project) -> list[KeptFile]:
    """The latest first."""
    with project.database.reading() as connection:
        return [KeptFile(*row) for row in connection.execute(_CURRENT, [project.id])]


def load(project: Project, file: KeptFile) -> ImportedFile:
    with project.database.reading() as connection:
        row = connection.execute(
            "SELECT data, baseline, renames FROM originals WHERE project = ? AND id = ?",
            [project.id, file.id],
        ).fetchone()
    if row is None:
        raise TenshotError(f"“{file.name}” was forgotten in another tab; import it again.")
    data, baseline, renames = row
    return ImportedFile(
        Original(file.format, file.name, data),
        Baseline.from_stored(json.loads(baseline)),
        stored_renames(json.loads(renames)),
    )


def write_back(project: Project, file: KeptFile, entries: Entries, content: Content) -> Updated:
    """Return the file with this content in it, and with the renames made since its import."""
    original, baseline, earlier = load(project, file)
    names = new_names(baseline.names.values(), earlier, entries.renames)
    renames = {
        in_file: names[imported]
        for in_file, imported in baseline.names.items()
        if imported in names
    }
    return write_into(original, baseline, content._replace(renames=renames))


def forget(project: Project, file: KeptFile) -> None:
    """Its earlier versions go too, but not one that was imported since it was shown."""
    with project.database.writing() as connection:
        connection.execute("PRAGMA secure_delete = ON")  # a bot's export can hold passwords
        connection.execute(
            "DELETE FROM originals WHERE project = ? AND id <= ? AND format = ? AND name = ?",
            [project.id, *file],
        )
