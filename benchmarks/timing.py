"""Run the real command, and measure it. Needs Linux or macOS."""

import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from core import Example, read_examples
from core.examples.example import intents_of

from .splits import training_rows

TENSHOT = Path(sys.executable).with_name("tenshot")
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Timed(NamedTuple):
    seconds: float
    peak_gigabytes: float
    output: str


def tenshot(*words: object) -> Timed:
    started = perf_counter()
    with subprocess.Popen(
        [TENSHOT, *map(str, words)], stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"tenshot {words[0]} failed")
    return Timed(perf_counter() - started, usage.ru_maxrss * BYTES_PER_UNIT / 1e9, output)


def write_lines(path: Path, texts: list[str]) -> Path:
    path.write_text("\n".join(" ".join(text.split()) for text in texts), encoding="utf-8")
    return path


def sized_projects(data: Path) -> dict[str, list[Example]]:
    """Return projects of the usual size, ten times that, and all of clinc150."""
    ten_shot = training_rows(data, "clinc150")
    first = set(intents_of(ten_shot)[:100])
    return {
        "100": training_rows(data, "clinc_banking"),
        "1,000": [row for row in ten_shot if row.intent in first],
        "15,000": read_examples(data / "clinc150" / "train_full.csv"),
    }


def print_table(corner: str, columns: dict[str, dict[str, str]]) -> None:
    print(f"| {corner} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print(f"| {row} | {' | '.join(column.get(row, '') for column in columns.values())} |")
