"""The command that writes examples in another format."""

from argparse import Namespace

from .. import api
from ..examples.example import Example
from ..formats.summary import examine, languages_of
from ..formats.writing import DESCRIPTIONS_LEFT_OUT
from ..text.stand_ins import details_warning
from .commands import variants_of
from .inputs import (
    check_not_input,
    chosen_examples,
    chosen_recipe,
    read,
)
from .terminal import note, print_json


def convert(options: Namespace) -> None:
    """Write examples in another format."""
    check_not_input(options.output, options.file)
    reading = read(options)
    languages = languages_of(reading)
    # Where the file names no language, --language has nothing to choose, and only marks the output.
    examples = chosen_examples(reading, options.language if languages else None, options.per_intent)
    findings = examine(examples)
    if warning := details_warning(example.text for example in examples):
        note(warning)
    if options.with_variants:
        variants = variants_of(examples, chosen_recipe(examples, reading, options), options)
        examples += [Example(variant.text, variant.intent) for variant in variants]
    language = options.language or next(iter(languages), None)
    changes = api.write_examples(
        examples, options.output, options.to, language, reading.replies, reading.annotations
    )
    if reading.descriptions:
        changes.append(DESCRIPTIONS_LEFT_OUT)
    if options.json:
        summary = {
            "format": reading.format,
            "encoding": reading.encoding,
            "languages": languages,
            "intents": len(findings.counts),
            "examples": len(examples),
            "repeats": len(findings.repeats),
            "conflicts": len(findings.conflicts),
            "skipped": [row._asdict() for row in reading.skipped],
            "changes": changes,
        }
        print_json(summary)
        return
    for change in changes:
        note(change)
    print(
        f"Read {findings.counts.total()} examples of {len(findings.counts)} intents "
        f"({reading.format}) and wrote {options.output}."
    )
