import io

import pytest

from core.errors import TenshotError
from core.examples.example import Example
from core.formats.files import read_bytes
from core.formats.into.content import Content
from core.workspace import example_edits, originals
from core.workspace.archive import duplicate_project, export_project, import_project
from core.workspace.importing import Selection, import_reading
from core.workspace.projects import delete_project

NLU = b"nlu:\n- intent: Say Hi\n  examples: |\n    - hi [Al](name)\n    - hello\n    - hey\n"


def imported(project, data=NLU, first=None):
    reading = read_bytes(data, "nlu.yml")
    selection = Selection(reading.examples[:first], [], {})
    return import_reading(project, project.entries(), "importing", reading, selection=selection)


def written(project):
    entries, [file] = project.entries(), originals.kept_files(project)
    content = Content(entries.examples, entries.annotations, entries.replies)
    return originals.write_back(project, file, entries, content)


def test_what_was_not_imported_is_not_deleted(project):
    imported(project, first=2)
    assert written(project).data == NLU
    project.apply(example_edits.deleting(project.entries(), "deleting", project.entries().by_id))
    project.apply(example_edits.adding(project.entries(), "adding", [Example("bye", "bye")]))
    assert written(project).data.startswith(b"nlu:\n- intent: Say Hi\n  examples: |\n    - hey\n")
    assert "“Say Hi” stays in the file, which has 1 more" in " ".join(written(project).warnings)


def test_the_projects_spelling_of_a_name_is_no_rename(project):
    project.apply(example_edits.adding(project.entries(), "adding", [Example("yo", "say_hi")]))
    imported(project)
    assert written(project).data == NLU + b"    - yo\n"


def test_a_file_follows_the_undoing_of_its_import(project):
    imported(project)
    imported(project, NLU + b"    - yo\n")
    assert written(project).data.endswith(b"yo\n")
    project.undo(project.history().undo)
    assert written(project).data == NLU
    project.undo(project.history().undo)
    assert not originals.kept_files(project)
    project.redo(project.history().redo)
    project.apply(example_edits.adding(project.entries(), "adding", [Example("ho", "Say Hi")]))
    assert written(project).data == NLU + b"    - ho\n"


def test_a_file_that_adds_no_row_outlives_the_edit_before_it(project):
    project.apply(
        example_edits.adding(project.entries(), "adding", read_bytes(NLU, "nlu.yml").examples)
    )
    project.apply(example_edits.adding(project.entries(), "adding", [Example("bye", "bye")]))
    imported(project, data := NLU.replace(b"[Al](name)", b"Al"))
    project.undo(project.history().undo)
    project.apply(example_edits.adding(project.entries(), "adding", [Example("yo", "Say Hi")]))
    assert written(project).data == data + b"    - yo\n"


def test_an_import_whose_file_cannot_be_stored_adds_no_row(project):
    with project.database.writing() as connection:
        connection.execute("ALTER TABLE originals DROP COLUMN data")
    with pytest.raises(TenshotError, match="is as it was"):
        imported(project)
    assert (project.entries().by_id, project.history().undo) == ({}, None)


def test_a_file_is_copied_forgotten_and_deleted_with_its_project(project):
    imported(project, first=2)
    export_project(project, bare := io.BytesIO(), with_originals=False)
    assert not originals.kept_files(import_project(project.database, bare))
    copy = duplicate_project(project)
    originals.forget(project, *originals.kept_files(project))
    assert not originals.kept_files(project)
    assert written(copy).data == NLU
    delete_project(copy)
    assert not originals.kept_files(copy)
