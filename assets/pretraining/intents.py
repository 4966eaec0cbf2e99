"""Read the intents that the adapters learn from: public corpora, and model-written files."""

from pathlib import Path
from typing import NamedTuple

from core import read_examples
from core.examples.example import name_as_words, rows_by_intent
from core.text.sameness import wording

FOLDER = Path(__file__).parent
PUBLIC_CORPORA = "top.csv", "dstc11.csv", "sgd.csv"
MAX_PER_INTENT = 40
SMALL_TALK = ("chat_", "answer_")  # in conversation.txt, the intents that ask for nothing


class Intent(NamedTuple):
    name: str  # as words
    description: str
    texts: list[str]
    is_request: bool = True


def data_files(shared: Path, with_languages: bool = False) -> list[Path]:
    """Return every file that training on these intents reads its text from."""
    patterns = ["*.txt", "messages/*.txt", *["languages/*.txt"] * with_languages]
    written = [file for pattern in patterns for file in sorted(FOLDER.glob(pattern))]
    return [*(shared / "pretraining" / name for name in PUBLIC_CORPORA), *written]


def benchmark_wordings(shared: Path) -> set[str]:
    """Return every text and intent name of the benchmarks, none of which may be trained on."""
    rows = [row for file in shared.glob("datasets/*/*.csv") for row in read_examples(file)]
    names = {name_as_words(intent) for _, intent in rows}
    return {wording(text) for text, _ in rows} | names


def public_intents(shared: Path, max_texts: int = MAX_PER_INTENT) -> list[Intent]:
    intents = []
    for corpus in PUBLIC_CORPORA:
        examples = read_examples(shared / "pretraining" / corpus)
        for name, rows in rows_by_intent(example.intent for example in examples).items():
            texts = [examples[row].text for row in rows[:max_texts]]
            intents.append(Intent(name_as_words(name), "", texts))
    return intents


def written_intents(folder: str = "") -> list[Intent]:
    """Read lines of a name, a description and some messages. Related intents are neighbours."""
    intents = []
    for file in sorted((FOLDER / folder).glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            name, description, *texts = line.split(" | ")
            is_request = file.stem != "conversation" or not name.startswith(SMALL_TALK)
            name = name.partition("_")[2] if file.stem == "conversation" else name
            intents.append(Intent(name_as_words(name), description, texts, is_request))
    return intents


def without(banned: set[str], intents: list[Intent]) -> list[Intent]:
    """Return the intents without the banned texts. A description replaces a banned name."""
    cleaned = []
    for intent in intents:
        description = "" if wording(intent.description) in banned else intent.description
        name = description if intent.name in banned else intent.name
        texts = [text for text in intent.texts if wording(text) not in banned]
        cleaned.append(Intent(name, description, texts, intent.is_request))
    return [intent for intent in cleaned if intent.name and len(intent.texts) > 1]
