"""Count how often the review of drafts marks a real message, under a right and a wrong intent."""

import sys
from pathlib import Path
from random import Random

from core import OUT_OF_SCOPE, Example, read_examples
from core.drafting.review import better_intents
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import load_encoder
from core.examples.example import intents_of
from core.recipe import Recipe

from .splits import training_rows

SETS = "chat_airline", "chat_fastfood", "chat_software", "banking77"
ROWS_PER_SET = 200


def main(datasets: Path) -> None:
    encode = CachedEncoder(load_encoder(Recipe.encoder, "cpu", intent_aware=True)).encode
    marks: dict[tuple[str, str], list[str | None]] = {}
    random = Random(0)
    for name in SETS:
        examples = training_rows(datasets, name)
        intents = intents_of(examples)
        rows = [row for row in read_examples(datasets / name / "test.csv") if row.intent in intents]
        rows = random.sample(rows, ROWS_PER_SET)
        cases = {
            "its own intent": rows,
            "a wrong intent": [
                Example(text, random.choice([other for other in intents if other != intent]))
                for text, intent in rows
            ],
            OUT_OF_SCOPE: [Example(text, OUT_OF_SCOPE) for text, _ in rows],
        }
        names = [Example("", intent) for intent in intents]
        for case, drafts in cases.items():
            for project, known in ("ten examples", examples), ("names only", []):
                found = better_intents(drafts, known, names, encode)
                marks.setdefault((project, case), []).extend(found)
    for (project, case), found in sorted(marks.items()):
        print(f"{project}, under {case}: {sum(map(bool, found)) / len(found):.1%} of {len(found)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
