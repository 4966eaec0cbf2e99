"""Load the model-written sample projects."""

import csv
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..assets import ASSETS
from .example import Example, intents_of


class Sample(NamedTuple):
    key: str
    title: str
    summary: str

    @property
    def examples_file(self) -> Path:
        return ASSETS / "samples" / f"{self.key}.csv"

    @property
    def test_file(self) -> Path:
        return ASSETS / "samples" / f"{self.key}_test.csv"

    @property
    def log_file(self) -> Path:
        return ASSETS / "samples" / f"{self.key}_log.txt"

    def examples(self) -> list[Example]:
        return _read(self.examples_file)

    def test_set(self) -> list[Example]:
        return _read(self.test_file)

    def replies(self) -> list[Example]:
        return _read(ASSETS / "samples" / f"{self.key}_replies.csv")


SAMPLES = {
    sample.key: sample
    for sample in [
        Sample("coffee_shop", "Coffee shop", "Six clearly different intents. A good first try."),
        Sample("smart_home", "Smart home", "Eight intents, some of them one word apart."),
        Sample("online_store", "Online store", "Ten intents that overlap. The hard one."),
    ]
}
TEACHING_SAMPLE = "online_store"  # the hardest, on which methods can differ most


def sample_with(intents: Collection[str]) -> Sample | None:
    """Return the sample that a project with these intents began as, if any."""
    for sample in SAMPLES.values():
        if set(intents_of(sample.examples())) <= set(intents):
            return sample
    return None


def _read(path: Path) -> list[Example]:
    with path.open(encoding="utf-8", newline="") as file:
        return [Example(row["text"], row["intent"]) for row in csv.DictReader(file)]
