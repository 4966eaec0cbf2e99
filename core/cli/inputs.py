"""Read a command's settings and files. What a user should know about them goes to stderr."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import TenshotError
from ..examples.example import Example
from ..examples.log import Log, without_details
from ..formats.files import read_file
from ..formats.overwriting import check_not_input
from ..formats.reading import SHOWN, AmbiguousFileError, Reading, ReadOptions
from ..formats.summary import examine, select
from ..recipe import USER_SETTINGS, Recipe, language_note, recipe_for
from ..text.stand_ins import scan_notes, scan_texts
from .terminal import note

if TYPE_CHECKING:
    from ..model.traffic import Label


def read_project(options: Namespace) -> tuple[list[Example], Recipe]:
    examples, reading = read_examples(options)
    return examples, chosen_recipe(examples, reading, options)


def read_examples(options: Namespace, *, test_set: bool = False) -> tuple[list[Example], Reading]:
    reading = read(options, test_set=test_set)
    return chosen_examples(reading, options.language, options.per_intent), reading


def read_test_set(options: Namespace) -> Reading:
    return read_file(options.test, ReadOptions(test_set=True)) if options.test else Reading("")


def chosen_recipe(examples: list[Example], reading: Reading, options: Namespace) -> Recipe:
    settings = {name: getattr(options, name, None) for name in USER_SETTINGS}
    settings |= {"descriptions": reading.descriptions, "annotations": reading.annotations}
    recipe = recipe_for(examples, options.preset, **settings)
    if words := language_note(recipe, is_chosen=bool(options.encoder)):
        note(words)
    return recipe


def read(options: Namespace, *, labelled: bool = True, test_set: bool = False) -> Reading:
    answers: dict[str, Any] = {
        field.name: getattr(options, field.name, field.default) for field in fields(ReadOptions)
    }
    answers["test_set"] |= test_set
    return read_file(options.file, ReadOptions(**answers), labelled=labelled)


def check_output(options: Namespace) -> None:
    """Refuse an output that would overwrite any other file or folder that the command names."""
    paths = {name: path for name, path in vars(options).items() if isinstance(path, Path)}
    if output := paths.pop("output", None):
        for source in paths.values():
            check_not_input(output, source)


def read_unlabelled(options: Namespace) -> Log:
    """Return the log that `--unlabelled` names. The flags for files belong to the examples."""
    if not options.unlabelled:
        return {}
    answers = ReadOptions(text_column=options.unlabelled_column)
    try:
        log = read_file(options.unlabelled, answers, labelled=False).log
    except AmbiguousFileError as error:
        remedy = "save the messages as a .txt file, one on each line"
        if error.option == "text_column":
            remedy = f"pass --unlabelled-column with one of “{'”, “'.join(error.choices)}”"
        raise TenshotError(f"In “{options.unlabelled}”: {error.cause}; {remedy}.") from error
    return _details_as_asked(log, options)


def read_traffic(options: Namespace, intents: Sequence[str]) -> list["Label"]:
    """Return the labels that `--traffic` names. The usual flags for files belong to the examples."""
    if not options.traffic:
        return []
    from ..labelling.labels import checked_labels

    try:
        rows = read_file(options.traffic).examples
    except AmbiguousFileError as error:
        remedy = "give it the columns “text” and “intent”"
        raise TenshotError(f"In “{options.traffic}”: {error.cause}; {remedy}.") from error
    if not options.keep_details:
        for sentence in scan_notes(scan_texts(row.text for row in rows)):
            note(sentence)
    return checked_labels(rows, intents, options.keep_details)


def read_log(options: Namespace) -> Log:
    return _details_as_asked(read(options, labelled=False).log, options)


def _details_as_asked(log: Log, options: Namespace) -> Log:
    if options.keep_details:
        return log
    scan = scan_texts(log)
    for sentence in scan_notes(scan):
        note(sentence)
    return without_details(log) if scan.replacements else log


def chosen_examples(
    reading: Reading, language: str | None, per_intent: int | None
) -> list[Example]:
    examples = select(reading, [language] if language else [], per_intent)
    for sentence in reading.notes:
        note(sentence)
    for names in examine(examples, reading.descriptions).lookalike_names[:SHOWN]:
        note(f"“{'” and “'.join(names)}” differ only in case or spaces, and stay separate intents.")
    return examples
