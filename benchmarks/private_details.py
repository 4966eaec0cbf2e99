"""Count the private details that are found and the false alarms, and time the search."""

import csv
from pathlib import Path
from random import Random
from time import process_time

from core import read_examples
from core.examples.log import without_details
from core.text.stand_ins import replacements_in

from .models import data_parser

WRITTEN = Path(__file__).with_name("written")
MESSAGES = 100_000


def written_messages(split: str) -> dict[str, list[str]]:
    """Return model-written messages, each with the details in it."""
    with (WRITTEN / f"details_{split}.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        return {row["text"]: list(filter(None, row["details"].split("|"))) for row in rows}


def found_in(text: str) -> list[str]:
    return [replacement.original for replacement in replacements_in(text)]


def main() -> None:
    data, messages = data_parser(__doc__).parse_args().data, written_messages("test")
    wanted = [(text, detail) for text, details in messages.items() for detail in details]
    missed = [text for text, detail in wanted if detail not in found_in(text)]
    harmless = [text for text, details in messages.items() if not details]
    alarms = list(filter(found_in, harmless))
    print(f"Missed {len(missed)} of {len(wanted)} details:", *missed, sep="\n  ")
    print(f"Changed {len(alarms)} of {len(harmless)} other messages:", *alarms, sep="\n  ")

    texts = sorted({row.text for file in data.glob("*/*.csv") for row in read_examples(file)})
    changed = [f"{found} in {text}" for text in texts if (found := found_in(text))]
    print(f"Changed {len(changed)} of the sets' {len(texts):,} texts:", *changed, sep="\n  ")

    random = Random(0)
    for title, log in {
        "of the sets": [f"{text} {n}" for n, text in enumerate(random.choices(texts, k=MESSAGES))],
        "with a phone number each": [f"it is {9822000000 + n}" for n in range(MESSAGES)],
    }.items():
        started = process_time()
        without_details(dict.fromkeys(log, 1))
        print(f"{MESSAGES:,} messages {title}: {process_time() - started:.1f} s")


if __name__ == "__main__":
    main()
