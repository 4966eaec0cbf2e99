"""Time reading a file and saving it in a project, at two sizes, and an edit in a large project."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from core import Example, read_examples
from core.formats.files import read_bytes
from core.formats.summary import examine
from core.formats.writing import FORMATS
from core.workspace import example_edits
from core.workspace.database import Database
from core.workspace.projects import create_project

SIZES = (10_000, 100_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    real = read_examples(parser.parse_args().data / "clinc150" / "train_full.csv")
    rows = [Example(f"{text} {copy}", intent) for copy in range(7) for text, intent in real]
    with TemporaryDirectory() as home:
        database = Database(Path(home))
        print(f"| Format | {SIZES[0]:,} rows | {SIZES[1]:,} rows | Ratio |\n|---|---|---|---|")
        for file_format in FORMATS.values():
            seconds, counts = [], []
            for size in SIZES:
                data = file_format.write(rows[:size], "benchmark", "en").data
                project = create_project(database)
                started = perf_counter()
                examples = read_bytes(data, f"benchmark{file_format.suffix}").examples
                examine(examples)
                project.apply(example_edits.adding(project.entries(), "the file", examples))
                seconds.append(perf_counter() - started)
                counts.append(len(examples))
            if counts[1] > 9 * counts[0]:  # some platforms cap the rows that a file may have
                small, large = seconds
                print(
                    f"| {file_format.title} | {small:.2f} s | {large:.2f} s | {large / small:.1f}× |"
                )

        project = create_project(database)
        [first, *_] = project.apply(example_edits.adding(project.entries(), "the file", real))
        started = perf_counter()
        project.apply(example_edits.moving(project.entries(), "an edit", [first], "other"))
        milliseconds = 1000 * (perf_counter() - started)
        print(f"\nLoading {len(real):,} examples and saving one edit: {milliseconds:.0f} ms")


if __name__ == "__main__":
    main()
