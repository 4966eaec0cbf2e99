"""Parse the command line, run a command, and turn errors into one line."""

import argparse
import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ..errors import TenshotError
from ..formats.reading import ALL_SHEETS, CELL_LINES, HEADERS, LAYOUTS, ReadingWarning
from ..formats.writing import FORMATS
from ..lab.methods import BASES, DEFAULT_RACE, KNOBS, METHODS
from ..recipe import OPERATIONS, PRESETS, Recipe
from . import commands, logs, shipping
from .check import check
from .convert import convert
from .draft import draft, draft_flags
from .experiment import experiment, lessons
from .inputs import check_output
from .terminal import note, printable

INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # collecting less often takes a tenth off importing torch
    atexit.register(gc.freeze)  # and the last collection would take half a second
    words = list(sys.argv[1:] if arguments is None else arguments) or ["app"]
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot carry every script
            sys.stdout.reconfigure(errors="backslashreplace")
        if words[0] == "app":
            commands.app(words[1:])
        else:
            options = _parse(words)
            check_output(options)
            with _reading_warnings_as_notes():
                options.run(options)
        sys.stdout.flush()
    except TenshotError as error:
        print(f"tenshot: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


@contextmanager
def _reading_warnings_as_notes() -> Iterator[None]:
    usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, ReadingWarning):
            note(str(message))
        else:
            usual(message, *details, **more)

    with warnings.catch_warnings(action="always", category=ReadingWarning):
        warnings.showwarning = show
        yield


def _parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(prog="tenshot", description="Turn ten examples per intent into a classifier.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    subparsers.add_parser("app", help="start the web app (the default); takes Streamlit's flags")

    def command(
        run: Callable[[argparse.Namespace], None], *groups: Callable[[Parser], None]
    ) -> Parser:
        summary = (run.__doc__ or "").rstrip(".")
        added = subparsers.add_parser(
            run.__name__, help=summary[:1].lower() + summary[1:], description=run.__doc__
        )
        added.add_argument("--json", action="store_true", help="print only JSON")
        added.set_defaults(run=run)
        for add_group in groups:
            add_group(added)
        return added

    train = commands.train, _examples_file, _output_folder, _recipe_flags, _details_flag
    add = command(*train, _device_flag).add_argument
    add("--strictness", type=float, help=f"higher refuses more; default: {Recipe.strictness}")
    add("--traffic", type=Path, metavar="FILE", help="a random sample of real messages, labelled")
    add("--unlabelled", type=Path, metavar="FILE", help="also learn from these messages")
    add("--unlabelled-column", metavar="NAME", help="their column, if the file is ambiguous")
    add = command(commands.predict, _model_folder, _reading_flags, _device_flag).add_argument
    add("texts", nargs="*", metavar="TEXT", help="texts to classify")
    add("--file", type=Path, help="an examples file, or a .txt with a text per line")
    add("--among", action="append", metavar="LIST", help="the only intents allowed, with commas")
    moments = "such as 2027-05-03T17:30+02:00 or Europe/Berlin"
    add("--now", metavar="MOMENT", help=f"what “tomorrow” counts from, {moments}")
    command(commands.evaluate, _model_folder, _examples_file, _device_flag)
    command(commands.augment, _examples_file, _recipe_flags, _device_flag)
    add = command(check, _examples_file, _recipe_flags, _device_flag).add_argument
    add("--min-accuracy", type=float, metavar="SHARE", help="fail below this, such as 0.9")
    add("--fail-on-conflicts", action="store_true", help="fail if a text has several intents")
    add("--no-estimate", dest="estimate", action="store_false", help="skip all that needs training")
    command(convert, _examples_file, _convert_flags, _recipe_flags, _device_flag)
    optional_file = partial(_examples_file, nargs="?")
    command(draft, optional_file, draft_flags, _device_flag)
    command(logs.discover, _model_folder, _log_file, _device_flag)
    command(logs.student, _model_folder, _log_file, _output_folder, _test_file, _device_flag)
    export = command(shipping.export, _model_folder, _output_folder, _test_file)
    export.add_argument("--int8", action="store_true", help="smaller, if it costs under 0.3 points")
    add = command(shipping.serve, _model_folder, _device_flag).add_argument
    add("--host", default="127.0.0.1", help="any but the default, 127.0.0.1, needs TENSHOT_TOKEN")
    add("--port", type=int, default=8000, metavar="N", help="default: 8000")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name that clients use")
    command(experiment, _experiment_flags, _examples_file, _device_flag)
    add = command(lessons, optional_file, _test_file, _device_flag).add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="such as lessons.html")
    add = command(commands.download).add_argument
    add("--preset", choices=PRESETS, help="fetch only this preset's encoder")
    add("--multilingual", action="store_true", help="also for other languages")
    add("--encoder", metavar="NAME", help="fetch only this encoder")

    if words[0] in subparsers.choices:  # lets texts come after flags too
        return subparsers.choices[words[0]].parse_intermixed_args(words[1:])
    return parser.parse_args(words)


def _model_folder(parser: Parser) -> None:
    parser.add_argument("model", type=Path, metavar="DIR", help="a trained model's folder")


def _output_folder(parser: Parser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")


def _test_file(parser: Parser) -> None:
    parser.add_argument("--test", type=Path, metavar="FILE", help="labelled texts to measure it on")


def _log_file(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, or a .txt of messages")
    _details_flag(parser)
    _reading_flags(parser)


def _details_flag(parser: Parser) -> None:
    details = "e-mail addresses and phone, card and account numbers"
    parser.add_argument("--keep-details", action="store_true", help=f"keep the messages' {details}")


def _examples_file(parser: Parser, nargs: Any = None) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs=nargs, metavar="FILE", help="a table, or a platform's export")
    add("--language", metavar="CODE", help="use only examples marked so; also an export's language")
    add("--per-intent", type=int, metavar="N", help="use only the first N of each")
    _reading_flags(parser)


def _reading_flags(parser: Parser) -> None:
    add = parser.add_argument_group("for ambiguous files").add_argument
    add("--text-column", metavar="NAME", help="a header, or a number from 1")
    add("--intent-column", metavar="NAME", help="a header, or a number from 1")
    add("--sheet", metavar="NAME", help=f"a workbook's sheet, or {ALL_SHEETS} for all")
    add("--layout", choices=LAYOUTS, help="how a table is arranged")
    add("--header", choices=HEADERS, help="whether the first row is a header")
    add("--cell-lines", choices=CELL_LINES, help="split a cell's lines into examples")
    add("--encoding", metavar="NAME", help="such as cp1250 or shift_jis")


def _convert_flags(parser: Parser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    parser.add_argument("--test-set", action="store_true", help="keep rows labelled a|b")
    parser.add_argument("--with-variants", action="store_true", help="add the EDA variants")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--to", choices=FORMATS, help="default: from the suffix of OUT")
    add("--into", type=Path, metavar="ORIGINAL", help="write into a copy of this platform export")
    into = parser.add_argument_group("with --into")
    add = into.add_mutually_exclusive_group().add_argument
    add("--add-only", action="store_true", help="keep what FILE lacks")
    add("--replace", action="store_true", help="remove what FILE lacks")
    renaming = "rename an intent, or merge it into NEW; can be repeated"
    into.add_argument("--rename", action="append", default=[], metavar="OLD=NEW", help=renaming)


def _experiment_flags(parser: Parser) -> None:
    def numbers(words: str) -> list[float]:
        return [float(word) for word in words.split(",")]

    add = parser.add_argument
    add("kind", choices=["race", "sweep", "replay"])
    add("--test", type=Path, metavar="FILE", help="default: hold out a third of the examples")
    add("--base", choices=BASES, default="classroom", help="the recipe to vary; default: classroom")
    methods = f"from {', '.join(METHODS)} and ratios such as 2:1:1, joined by + to combine them; "
    methods += f"a race's default: {','.join(DEFAULT_RACE)}"
    add("--methods", type=_comma_list, default=[], metavar="LIST", help=methods)
    add("--vary", choices=KNOBS, help="what a sweep changes")
    add("--values", type=numbers, default=[], metavar="LIST", help="such as 0.1,0.2,0.4")
    add("--seeds", type=int, default=5, metavar="N", help="runs of each method; default: 5")
    add("--seed", type=int, metavar="N", help="the first seed; default: 0")
    add("--steps", type=int, metavar="N", help="default: the base's")
    add("--encoder", metavar="NAME", help="a Hugging Face name or a local folder")
    add("-o", "--output", type=Path, metavar="DIR", help="keeps results, figures and finished runs")
    add("--yes", action="store_true", help="start even if it would take over an hour")


def _device_flag(parser: Parser) -> None:
    parser.add_argument("--device", default="auto", help="auto (the default), cuda, mps or cpu")


def _recipe_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--preset", choices=PRESETS, default="fast", help="default: fast")
    add("--encoder", metavar="NAME", help="a Hugging Face name or a local folder")
    add("--seed", type=int, metavar="N", help=f"default: {Recipe.seed}")
    add("--variants", type=int, metavar="N", help=f"per example; default: {Recipe.variants}")
    add("--rate", type=float, help=f"share of words that a variant changes; default: {Recipe.rate}")
    add("--operations", type=_comma_list, metavar="LIST", help=f"default: {','.join(OPERATIONS)}")


def _comma_list(words: str) -> list[str]:
    return words.split(",")
