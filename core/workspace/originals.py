"""Keep the platform files that a project was imported from, to write changes back into."""

import json
from typing import NamedTuple

from ..errors import TenshotError
from ..evaluation.renaming import Renames, names_since, stored_renames
from ..formats.into.content import Baseline, Content
from ..formats.into.files import Updated, write_into
from ..formats.reading import Original
from .entries import Entries
from .project import Project, UndoStep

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


def store(project: Project, file: ImportedFile, step: UndoStep | None = None) -> None:
    """Store a file, which follows the undoing and redoing of its import's step, if any."""
    columns = "project, edit, format, name, data, baseline, renames"
    row = *file.original, json.dumps(file.baseline), json.dumps(file.renames)
    insert = f"INSERT INTO originals ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    project.database.write(insert, project.id, step and step.id, *row)


def kept_files(project: Project) -> list[KeptFile]:
    """Return the files, the latest first."""
    return [KeptFile(*row) for row in project.database.read(_CURRENT, project.id)]


def load(project: Project, file: KeptFile) -> ImportedFile:
    query = "SELECT data, baseline, renames FROM originals WHERE project = ? AND id = ?"
    for data, baseline, renames in project.database.read(query, project.id, file.id):
        return ImportedFile(
            Original(file.format, file.name, data),
            Baseline.from_stored(json.loads(baseline)),
            stored_renames(json.loads(renames)),
        )
    raise TenshotError(f"“{file.name}” was forgotten in another tab; import it again.")


def write_back(project: Project, file: KeptFile, entries: Entries, content: Content) -> Updated:
    """Return the file with this content in it, and with the renames made since its import."""
    original, baseline, earlier = load(project, file)
    names = names_since(baseline.names.values(), earlier, entries.renames)
    renames = {in_file: names[name] for in_file, name in baseline.names.items() if name in names}
    return write_into(original, baseline, content._replace(renames=renames))


def forget(project: Project, file: KeptFile) -> None:
    """Delete a file and its earlier versions, but not one that was imported since it was shown."""
    delete = "DELETE FROM originals WHERE project = ? AND id <= ? AND format = ? AND name = ?"
    with project.database.writing():
        project.database.write("PRAGMA secure_delete = ON")  # a bot's export can hold passwords
        project.database.write(delete, project.id, *file)
