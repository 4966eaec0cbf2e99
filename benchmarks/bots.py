"""Assemble bots with their real traffic, off-topic messages included."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from core import OUT_OF_SCOPE, Example, read_examples
from core.examples.example import intents_of

from .splits import held_out_rows, off_topic_rows, training_rows

CHAT_SETS = ("chat_airline", "chat_fastfood", "chat_software")


class Bot(NamedTuple):
    name: str
    examples: list[Example]
    traffic: list[Example]


def bots(data: Path, split: str) -> Iterator[Bot]:
    """Yield the eight bots. Where a set has no off-topic rows, other intents stand in for them."""
    if split == "test":
        yield _whole(data, "sofmattress", split)
    else:
        yield _part(data, "sofmattress", split, 16)
    for name in ("powerplay11", *CHAT_SETS):
        yield _whole(data, name, split)
    examples = training_rows(data, "clinc_banking")
    if split == "test":
        near = read_examples(data / "clinc_banking" / "near_oos_test.csv")
        yield Bot("clinc_banking", examples, held_out_rows(data, "clinc_banking", split) + near)
    else:
        yield _part(data, "snips", split, 5)
    yield _part(data, "banking77", split, 20)
    yield _part(data, "hwu64", split, 30)


def _whole(data: Path, name: str, split: str) -> Bot:
    traffic = held_out_rows(data, name, split) + off_topic_rows(data, name, split)
    return Bot(name, training_rows(data, name), traffic)


def _part(data: Path, name: str, split: str, intents: int) -> Bot:
    """Return a bot with some of the set's intents, a third of whose traffic is of the others."""
    random, examples = Random(split), training_rows(data, name)
    kept = set(random.sample(intents_of(examples), intents))
    rows = held_out_rows(data, name, split)
    inside = [row for row in rows if row.intent in kept]
    others = [Example(text, OUT_OF_SCOPE) for text, intent in rows if intent not in kept]
    traffic = inside + random.sample(others, min(len(others), len(inside) // 2))
    return Bot(f"{intents} of {name}", [row for row in examples if row.intent in kept], traffic)
