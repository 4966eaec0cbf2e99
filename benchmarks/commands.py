"""Time and peak memory of each command from a cold start, by the project's and the log's size."""

import argparse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from core import Example, read_examples, write_examples

from .timing import print_table, sized_projects, tenshot, write_lines

MAX_CHECKED = 100  # examples; a check trains five times


def cell(*words: object) -> str:
    seconds, peak, _ = tenshot(*words)
    return f"{seconds:.{1 if seconds < 10 else 0}f} s, {peak:.1f} GB"


def by_project(examples: list[Example], folder: Path) -> dict[str, str]:
    file, model, exported = folder / "examples.csv", folder / "model", folder / "exported"
    write_examples(examples, file)
    commands: dict[str, tuple[object, ...]] = {
        "`convert`": ("convert", file, "-o", folder / "nlu.yml"),
        "`augment`": ("augment", file),
        "`train`": ("train", file, "-o", model),
        "`check`": ("check", file),
        "`export`": ("export", model, "-o", exported),
        "`predict`, one text": ("predict", model, "where is my card"),
        "`predict`, one text, exported": ("predict", exported, "where is my card"),
    }
    if len(examples) > MAX_CHECKED:
        del commands["`check`"]
    return {title: cell(*words) for title, words in commands.items()}


def by_log(data: Path, model: Path, size: int) -> dict[str, str]:
    """Time `discover` on real messages, which an order number makes distinct."""
    random = Random(0)
    pool = [
        row.text for file in sorted(data.glob("*/train_full.csv")) for row in read_examples(file)
    ]
    texts = [f"{random.choice(pool)} {number}" for number in range(size)]
    log = write_lines(model.with_name("log.txt"), texts)
    return {"`discover`": cell("discover", model, log)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="leave out the largest sizes")
    options = parser.parse_args()
    data, count = options.data, -1 if options.quick else None
    print(f"tenshot --help: {min(tenshot('--help').seconds for _ in range(3)):.2f} s\n")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        columns = {}
        for size, examples in list(sized_projects(data).items())[:count]:
            (scratch / size).mkdir()
            columns[size] = by_project(examples, scratch / size)
        print_table("Examples", columns)
        print(flush=True)
        model = scratch / "1,000" / "model"
        print_table(
            "Messages", {f"{n:,}": by_log(data, model, n) for n in (10_000, 100_000)[:count]}
        )


if __name__ == "__main__":
    main()
