"""The model-written sample projects, and the template."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..assets import ASSETS
from .example import OUT_OF_SCOPE, Example, intents_of
from .files import read_file
from .tables.delimited import write_csv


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


SAMPLES = {
    sample.key: sample
    for sample in [
        Sample("coffee_shop", "Coffee shop", "Six clearly different intents. A good first try."),
        Sample("smart_home", "Smart home", "Eight intents, some of them one word apart."),
        Sample("online_store", "Online store", "Ten intents that overlap closely. The hard one."),
    ]
}


def sample_with(intents: Collection[str]) -> Sample | None:
    """The sample that a project with these intents began as."""
    for sample in SAMPLES.values():
        if set(intents_of(read_file(sample.examples_file).examples)) <= set(intents):
            return sample
    return None


def off_topic_messages() -> list[Example]:
    """Model-written messages that suit almost no chatbot."""
    lines = (ASSETS / "off_topic.txt").read_text(encoding="utf-8").splitlines()
    return [Example(line, OUT_OF_SCOPE) for line in lines]


def template() -> bytes:
    return write_csv(
        Example._fields,
        [
            ("Where is my order?", "track_order"),
            ("Has my parcel been sent yet?", "track_order"),
            ("I want my money back", "ask_refund"),
            ("How do I get a refund?", "ask_refund"),
        ],
    )
