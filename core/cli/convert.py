"""The command that writes examples in another format."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

from .. import api
from ..errors import TenshotError
from ..examples.entities import Marked
from ..formats.into.comparison import stated_languages
from ..formats.into.content import Content
from ..formats.into.editing import BotChange
from ..formats.into.files import write_file_into
from ..formats.reading import SHOWN
from ..formats.summary import examine, languages_of
from ..formats.writing import lost_descriptions
from ..text.stand_ins import details_warning
from .commands import variants_of
from .inputs import chosen_examples, chosen_recipe, read
from .terminal import note, print_json


def convert(options: Namespace) -> None:
    """Write examples in another format."""
    if (options.add_only or options.replace or options.rename) and not options.into:
        raise TenshotError(
            "--add-only, --replace and --rename need a bot to change; pass it as --into ORIGINAL."
        )
    renames = _renames(options.rename)
    reading = read(options)
    languages = languages_of(reading)
    # Where the file names no language, --language has nothing to choose, and only marks the output.
    examples = chosen_examples(reading, options.language if languages else None, options.per_intent)
    findings = examine(examples)
    if warning := details_warning(example.text for example in examples):
        note(warning)
    content = Content(examples, reading.annotations, reading.replies, reading.descriptions)
    if options.with_variants:
        variants = variants_of(examples, chosen_recipe(examples, reading, options), options)
        content = content.with_rows((Marked(one.text, one.spans), one.intent) for one in variants)
    edits = {}
    if options.into:
        stated = stated_languages(content.examples, reading, options.language)
        updated = write_file_into(
            content._replace(renames=renames, languages=stated),
            options.into,
            options.output,
            add_only=options.add_only,
            replace=options.replace,
            passed_over=reading.examples,  # by --language or --per-intent
        )
        edits = {"edits": [change._asdict() for change in updated.changes]}
        changes = [updated.summary, *_first_changes(updated.changes), *updated.warnings]
    else:
        language = options.language or next(iter(languages), None)
        changes = api.write_examples(
            content.examples,
            options.output,
            options.to,
            language,
            content.replies,
            content.annotations,
        )
        changes += lost_descriptions(reading.descriptions, examples)
    if options.json:
        summary = {
            "format": reading.format,
            "encoding": reading.encoding,
            "languages": languages,
            "intents": len(findings.counts),
            "examples": len(content.examples),
            "repeats": len(findings.repeats),
            "conflicts": len(findings.conflicts),
            "skipped": [row._asdict() for row in reading.skipped],
            "changes": changes,
        }
        print_json(summary | edits)
        return
    for change in changes:
        note(change)
    print(
        f"Read {findings.counts.total()} examples of {len(findings.counts)} intents "
        f"({reading.format}) and wrote {options.output}."
    )


def _renames(pairs: list[str]) -> dict[str, str]:
    renames: dict[str, str] = {}
    for pair in pairs:
        old, _, new = map(str.strip, pair.partition("="))
        if not (old and new):
            raise TenshotError(f"“{pair}” does not name two intents; write --rename OLD=NEW.")
        if renames.setdefault(old, new) != new:
            raise TenshotError(f"“{old}” is given two new names; choose one.")
    return renames


def _first_changes(changes: list[BotChange]) -> Iterator[str]:
    for kind, same in groupby(changes, lambda change: change.kind):
        shown = list(same)
        for _, intent, *texts in shown[:SHOWN]:
            words = " to ".join(f"“{text}”" for text in texts if text) or f"“{intent}”"
            yield (
                f"{kind}: {words}." if f"“{intent}”" in words else f"{kind}: {words} in “{intent}”."
            )
        if shown[SHOWN:]:
            yield f"{kind}: {len(shown) - SHOWN:,} more; --json lists them all."
