"""Run the command that writes examples in another format."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

from .. import api
from ..errors import TenshotError
from ..examples.entities import Marked
from ..formats.into.content import Content
from ..formats.into.editing import BotChange
from ..formats.reading import SHOWN
from ..formats.summary import examine, languages_of
from ..formats.writing import lost_descriptions, write_file
from ..text.stand_ins import details_warning
from .inputs import chosen_examples, chosen_recipe, read
from .terminal import note, print_result, progress_bars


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
        recipe = chosen_recipe(examples, reading, options)
        with progress_bars("Starting") as report:
            variants = api.variants_of(examples, recipe, options.device, report)
        content = content.with_rows((Marked(row.text, row.spans), row.intent) for row in variants)
    summary: dict[str, object] = {
        "format": reading.format,
        "encoding": reading.encoding,
        "languages": languages,
        "intents": len(findings.counts),
        "examples": len(content.examples),
        "repeats": len(findings.repeats),
        "conflicts": len(findings.conflicts),
        "skipped": [row._asdict() for row in reading.skipped],
    }
    output, language = options.output, options.language
    if options.into:
        mode = {"add_only": options.add_only, "replace": options.replace}
        content = content._replace(renames=renames)
        updated = api.update_bot(content, reading, language, options.into, output, **mode)
        summary["edits"] = [change._asdict() for change in updated.changes]
        changes = [updated.summary, *_first_changes(updated.changes), *updated.warnings]
    else:
        language = language or next(iter(languages), None)
        rows, extras = content.examples, (content.replies, content.annotations)
        changes = write_file(rows, output, options.to, language, *extras)
        changes += lost_descriptions(reading.descriptions, examples)
    for change in [] if options.json else changes:
        note(change)
    counts = f"{findings.counts.total()} examples of {len(findings.counts)} intents"
    sentence = f"Read {counts} ({reading.format}) and wrote {output}."
    print_result(options, summary | {"changes": changes}, sentence)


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
            place = "" if f"“{intent}”" in words else f" in “{intent}”"
            yield f"{kind}: {words}{place}."
        if shown[SHOWN:]:
            yield f"{kind}: {len(shown) - SHOWN:,} more; --json lists them all."
