"""The model-written sample projects, and the template."""

from pathlib import Path
from typing import NamedTuple

from ..assets import ASSETS
from .example import OUT_OF_SCOPE, Example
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


SAMPLES = {
    sample.key: sample
    for sample in [
        Sample("coffee_shop", "Coffee shop", "Six clearly different intents. A good first try."),
        Sample("smart_home", "Smart home", "Eight intents, some of them one word apart."),
        Sample("online_store", "Online store", "Ten intents that overlap closely. The hard one."),
    ]
}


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
