"""The intents that the adapters learn from: public corpora, and the model-written files here."""

from pathlib import Path
from typing import NamedTuple

from core import read_examples
from core.examples.example import name_as_words, rows_by_intent
from core.text.sameness import wording

CREDITS = (
    "TOPv2, through Hinglish-TOP (Apache-2.0)",
    "DSTC11 track 2 (CDLA-Permissive-2.0)",
    "Schema-Guided Dialogue (CC BY-SA 4.0)",
    "model-written text in assets/pretraining",
)
MAX_PER_INTENT = 40


class Intent(NamedTuple):
    name: str  # as words
    description: str
    texts: list[str]


def benchmark_wordings(shared: Path) -> set[str]:
    """Every text and intent name of the benchmarks, none of which may be trained on."""
    rows = [row for file in shared.glob("datasets/*/*.csv") for row in read_examples(file)]
    names = {name_as_words(intent) for _, intent in rows}
    return {wording(text) for text, _ in rows} | names


def public_intents(shared: Path) -> list[Intent]:
    intents = []
    for corpus in ("top", "dstc11", "sgd"):
        rows = read_examples(shared / "pretraining" / f"{corpus}.csv")
        for name, own in rows_by_intent(row.intent for row in rows).items():
            texts = [rows[row].text for row in own[:MAX_PER_INTENT]]
            intents.append(Intent(name_as_words(name), "", texts))
    return intents


def written_intents() -> list[Intent]:
    """Each line is a name, a description and some messages. Related intents are neighbours."""
    files = sorted(Path(__file__).parent.glob("*.txt"))
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    rows = (line.split(" | ") for line in lines)
    return [Intent(name_as_words(name), description, texts) for name, description, *texts in rows]


def without(banned: set[str], intents: list[Intent]) -> list[Intent]:
    cleaned = (
        Intent(
            name,
            "" if wording(description) in banned else description,
            [text for text in texts if wording(text) not in banned],
        )
        for name, description, texts in intents
        if name not in banned
    )
    return [intent for intent in cleaned if len(intent.texts) > 1]
