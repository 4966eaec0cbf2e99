"""The platforms' own files that a project was imported from, kept to write changes back into."""

import json
from typing import NamedTuple

from ..errors import TenshotError
from ..formats.into.content import Baseline, Content, taken_from
from ..formats.into.files import BOTS
from ..formats.reading import Original, Reading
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


def keep(project: Project, reading: Reading) -> None:
    """Call this just after the import's edit, whose undoing and redoing the file then follows."""
    if reading.original is None or reading.original.format not in BOTS:
        return
    entries, step = project.entries(), project.history().undo
    imported = Content(
        entries.own_examples, entries.annotations, entries.replies, entries.descriptions
    )
    baseline = taken_from(reading, imported, entries.names.spelled)
    store(project, reading.original, baseline, step.id if step else None)


def store(project: Project, original: Original, baseline: Baseline, edit: int | None) -> None:
    with project.database.writing() as connection:
        connection.execute(
            "INSERT INTO originals (project, edit, format, name, data, baseline)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [project.id, edit, *original, json.dumps(baseline)],
        )


def kept_files(project: Project) -> list[KeptFile]:
    """The latest first."""
    with project.database.reading() as connection:
        return [KeptFile(*row) for row in connection.execute(_CURRENT, [project.id])]


def load(project: Project, file: KeptFile) -> tuple[Original, Baseline]:
    with project.database.reading() as connection:
        row = connection.execute(
            "SELECT data, baseline FROM originals WHERE project = ? AND id = ?",
            [project.id, file.id],
        ).fetchone()
    if row is None:
        raise TenshotError(f"“{file.name}” was forgotten in another tab; import it again.")
    return Original(file.format, file.name, row[0]), Baseline.from_stored(json.loads(row[1]))


def forget(project: Project, file: KeptFile) -> None:
    """Its earlier versions go too, but not one that was imported since it was shown."""
    with project.database.writing() as connection:
        connection.execute("PRAGMA secure_delete = ON")  # a bot's export can hold passwords
        connection.execute(
            "DELETE FROM originals WHERE project = ? AND id <= ? AND format = ? AND name = ?",
            [project.id, *file],
        )
