"""Print results to stdout, and progress bars and notes to stderr."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..progress import Progress, Report

BAR = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt}, {remaining} left"


def printable(text: str) -> str:
    """Return the text as one line, with no control characters for a terminal to obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_result(options: Namespace, fields: object, *lines: str) -> None:
    """Print the fields if the command has `--json`, and otherwise the lines."""
    print(json.dumps(fields) if options.json else "\n".join(map(printable, lines)))


@contextmanager
def progress_bars(first_task: str) -> Iterator[Report]:
    """Yield a listener that draws one bar for each task in turn, if stderr is a terminal."""
    from tqdm import tqdm

    bar: Any = tqdm(desc=first_task, bar_format="{desc}…", leave=False, disable=None)

    def show(event: Progress) -> None:
        if bar.disable:
            return
        if event.task != bar.desc:
            bar.desc = event.task
            bar.bar_format = BAR if event.total else "{desc}…"
            bar.n = bar.last_print_n = bar.initial = event.done
            bar.total = event.total or None
            bar.refresh()
        bar.update(event.done - bar.n)

    with bar:
        yield show
