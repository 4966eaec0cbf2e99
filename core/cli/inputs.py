"""A command's settings and its file. What a user should know about the file goes to stderr."""

from argparse import Namespace
from dataclasses import fields
from typing import Any

from ..examples.example import Example
from ..examples.files import read_file
from ..examples.findings import examine, select
from ..examples.reading import Reading, ReadOptions
from ..training.recipe import USER_SETTINGS
from .terminal import note

SHOWN = 5


def recipe_settings(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name, None) for name in USER_SETTINGS}


def read(options: Namespace, *, labelled: bool = True) -> Reading:
    answers = {field.name: getattr(options, field.name) for field in fields(ReadOptions)}
    return read_file(options.file, ReadOptions(**answers), labelled=labelled)


def read_examples(options: Namespace) -> list[Example]:
    return chosen_examples(read(options), options)


def chosen_examples(reading: Reading, options: Namespace) -> list[Example]:
    examples = select(reading, [options.language] if options.language else [], options.per_intent)
    for sentence in reading.notes:
        note(sentence)
    for place, content, reason in reading.skipped[:SHOWN]:
        note(f"Skipped “{content[:60]}” ({place}). {reason}")
    if len(reading.skipped) > SHOWN:
        note(f"Skipped {len(reading.skipped) - SHOWN} more; tenshot convert --json lists them all.")
    for names in examine(examples).lookalike_names[:SHOWN]:
        note(f"“{'” and “'.join(names)}” differ only in case or spaces, and stay separate intents.")
    return examples
