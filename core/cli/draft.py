"""Run the command that drafts with the user's language model."""

import os
import sys
from argparse import ArgumentParser, Namespace
from codecs import BOM_UTF8
from pathlib import Path

from .. import api
from ..disk import disk_errors, write_whole
from ..drafting.collecting import from_answer, from_connection
from ..drafting.connection import MODEL_VARIABLE, TIMEOUT_SECONDS, URL_VARIABLE, Connection, connect
from ..drafting.request import DraftKind, DraftRequest
from ..drafting.review import Draft
from ..errors import TenshotError
from ..examples.example import GOAL_PER_INTENT
from ..formats.decoding import decode
from ..formats.reading import Reading
from ..formats.tables.delimited import write_csv
from ..formats.tables.workbook import write_workbook
from ..recipe import recipe_for
from .inputs import read_examples
from .terminal import note, print_result, progress_bars

WRITERS = {".csv": write_csv, ".xlsx": write_workbook}


def draft_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="OUT", help="the .csv or .xlsx to write")
    kinds = [kind.value for kind in DraftKind]
    add("--kind", choices=kinds, default="examples", help="default: examples")
    add("--intent", action="append", default=[], metavar="NAME", help="repeatable; default: all")
    add("--count", type=int, default=GOAL_PER_INTENT, metavar="N", help="default: %(default)s")
    add("--about", default="", metavar="TEXT", help="a sentence on what the bot is for")
    add("--url", help=f"an OpenAI-compatible address; default: {URL_VARIABLE}")
    add("--model", metavar="NAME", help=f"default: {MODEL_VARIABLE}")
    add("--timeout", type=float, default=TIMEOUT_SECONDS, metavar="SECONDS", help="for each prompt")
    add("--yes", action="store_true", help="send to another computer without asking")
    add("--prompt", action="store_true", help="print a prompt for any assistant, and send nothing")
    add("--answer", type=Path, metavar="FILE", help="read an assistant's answer, and send nothing")
    add("--keep-marked", action="store_true", help="also write repeats and doubtful drafts")
    add("--encoder", metavar="NAME", help="the one that finds doubtful drafts")


def draft(options: Namespace) -> None:
    """Draft examples, intents or test messages with your language model."""
    request = _request(options)
    if options.prompt:
        print_result(options, {"prompt": request.prompt()}, *request.prompt().split("\n"))
        return
    _check_output(options)
    settings = {"descriptions": request.descriptions, "encoder": options.encoder}
    recipe = recipe_for(request.examples, **settings)
    if options.answer:
        with disk_errors(f"“{options.answer}” cannot be read", "check the path"):
            answer, _ = decode(options.answer.read_bytes(), options.answer.name, note, None)
        collected = from_answer(request, answer)
    else:
        connection = _agreed_connection(options, request)
        with progress_bars("Connecting") as report:
            collected = from_connection(request, connection, report)
    with progress_bars("Checking the drafts") as report:
        drafts, problems = api.review_drafts(collected, request, recipe, options.device, report)

    def is_kept(row: Draft) -> bool:
        return options.keep_marked or row.is_advised(request.kind)

    kept = list(filter(is_kept, drafts))
    for problem in problems:
        note(problem)
    for row in drafts:
        if not is_kept(row):
            note(f"Left out “{row.text or row.intent}”. {row.note}.")
    if not kept:
        raise TenshotError("Every draft was left out; try again, or pass --keep-marked.")
    _write(kept, request.kind, options.output)
    rows = [row._asdict() | {"written": is_kept(row)} for row in drafts]
    fields = {"output": str(options.output), "drafts": rows, "problems": problems}
    wrote = f"Wrote {len(kept)} of {len(drafts)} model-written drafts to {options.output}."
    print_result(options, fields, f"{wrote} Read them before you use them.")


def _request(options: Namespace) -> DraftRequest:
    examples, reading = read_examples(options) if options.file else ([], Reading(""))
    wanted = options.intent, options.count, options.about
    return DraftRequest(DraftKind(options.kind), examples, reading.descriptions, *wanted)


def _check_output(options: Namespace) -> None:
    """Refuse a bad output before anything is sent, as an answer can cost money."""
    output = options.output
    if not output or output.suffix.lower() not in WRITERS:
        raise TenshotError("The drafts need a table to go in; pass -o with a .csv or .xlsx file.")
    if output.is_dir() or not output.parent.is_dir():
        raise TenshotError(f"“{output}” cannot be written; check the path.")


def _agreed_connection(options: Namespace, request: DraftRequest) -> Connection:
    """Show what goes where, and ask first if that is another computer."""
    if not (url := options.url or os.environ.get(URL_VARIABLE)):
        raise TenshotError(
            "No language model is set up; pass --url and --model, "
            "or use any assistant with --prompt and then --answer FILE."
        )
    model = options.model or os.environ.get(MODEL_VARIABLE, "")
    connection, parts = connect(url, model, timeout=options.timeout), request.parts()
    for number, part in enumerate(parts, 1):
        for line in f"--- Prompt {number} of {len(parts)} ---\n{part.prompt()}\n".split("\n"):
            note(line)
    note(f"All that is above, and nothing else, goes to {connection.destination}.")
    if not (connection.is_local or options.yes):
        if not sys.stdin.isatty():
            raise TenshotError("Nothing was sent; pass --yes to send it.")
        note("Send it? Type yes or no.")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise TenshotError("Nothing was sent.")
    return connection


def _write(drafts: list[Draft], kind: DraftKind, path: Path) -> None:
    header = ["text", "intent", "source", "note"]
    rows = [[row.text, row.intent, "model-written", row.note] for row in drafts]
    if kind == DraftKind.INTENTS:
        header, rows = ["text", "description", *header[1:]], [["", *row] for row in rows]
    with disk_errors(f"“{path}” cannot be written", "check the path"):
        write_whole(path, WRITERS[path.suffix.lower()](header, rows).removeprefix(BOM_UTF8))
