"""Bring a file or pasted lines into a project, in one transaction."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..examples.example import Example
from ..formats.into.content import Content, taken_from
from ..formats.into.files import BOTS
from ..formats.reading import Reading
from . import example_edits, originals
from .entity_edits import annotating
from .entries import TRAINING, Edit, Entries
from .project import Project


class Selection(NamedTuple):
    """The part of a file that the user chose, with its names merged or kept apart as they chose."""

    examples: list[Example]
    descriptions: list[Example]
    replies: Mapping[str, str]


class ImportOutcome(NamedTuple):
    edit: Edit
    kept_file: bool  # whether the file was stored, to write changes back into


def import_reading(
    project: Project,
    entries: Entries,
    label: str,
    reading: Reading,
    part: str = TRAINING,
    selection: Selection | None = None,
    *,
    replacing: bool = False,
    model_written: bool = False,
) -> ImportOutcome:
    """Save all that was read, or a selection of it, and keep a platform's own file."""
    entries = replace(entries, keeps_twins=selection is not None)
    selection = selection or Selection(reading.examples, reading.descriptions, reading.replies)
    plan = example_edits.replacing if replacing else example_edits.adding
    edit = plan(entries, label, selection.examples, part)
    edit = annotating(entries, edit, reading.annotations, part, only=replacing)
    if part == TRAINING:
        edit = example_edits.describing(entries, edit, selection.descriptions, only=replacing)
        # Adding examples does not cost a reply that was written here.
        written = {} if replacing else entries.replies
        edit = example_edits.replying(entries, edit, {**selection.replies, **written})
    if model_written:
        edit = edit.as_model_written()
    original = reading.original
    with project.database.writing():
        project.apply(edit)
        if part != TRAINING or original is None or original.format not in BOTS:
            return ImportOutcome(edit, kept_file=False)
        saved = project.entries()
        content = Content(
            saved.human_examples, saved.annotations, saved.replies, saved.descriptions
        )
        baseline = taken_from(reading, content, saved.names.spelled)
        # An import that changes no row leaves nothing to undo, so no undo takes its file away.
        step = None if edit.is_empty else project.history().undo
        originals.store(project, originals.ImportedFile(original, baseline, saved.renames), step)
    return ImportOutcome(edit, kept_file=True)
