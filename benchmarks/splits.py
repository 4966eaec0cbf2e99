"""Read the training and held-out rows of each data set."""

from pathlib import Path
from random import Random

from core import Example, read_examples

MAX_DRAWN = 1000
ENGLISH_INTENT_SETS = ("clinc150", "banking77", "hwu64", "sofmattress", "clinc_banking", "snips")


def training_rows(data: Path, name: str, shots: int = 10) -> list[Example]:
    file = "train_subset.csv" if name in ("sofmattress", "powerplay11") else f"train_{shots}.csv"
    return read_examples(data / name / file)


def held_out_rows(data: Path, name: str, split: str) -> list[Example]:
    """Return the split's rows. A set with no `valid` file gives rows that it does not train on."""
    if (file := data / name / f"{split}.csv").exists():
        return read_examples(file)
    training = training_rows(data, name)
    used = {example.text for example in [*training, *read_examples(data / name / "test.csv")]}
    intents = {example.intent for example in training}
    source = {"sofmattress": "sofmattress/train.csv", "clinc_banking": "clinc150/train_full.csv"}
    pool = read_examples(data / source.get(name, f"{name}/train_full.csv"))
    spare = [example for example in pool if example.text not in used and example.intent in intents]
    return Random(0).sample(spare, min(MAX_DRAWN, len(spare)))


def off_topic_rows(data: Path, name: str, split: str) -> list[Example]:
    """Return the set's off-topic rows or, if it has none, clinc150's."""
    file = data / name / f"oos_{split}.csv"
    return read_examples(file if file.exists() else data / "clinc150" / file.name)


def log_rows(data: Path, name: str) -> list[Example]:
    """Return rows that stand for a log. Their labels are only for scoring."""
    tested = {row.text for row in read_examples(data / name / "test.csv")}
    return [row for row in read_examples(data / name / "train_full.csv") if row.text not in tested]
