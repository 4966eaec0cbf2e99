"""Measure what each part of `fast` adds, on clean, mistyped and wrapped messages."""

from argparse import Namespace
from dataclasses import replace
from statistics import fmean
from typing import Any

from core import Example
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import encoder_for
from core.examples.example import balanced_rows, intents_of, names_as_examples
from core.model.ridge import RidgeHead
from core.recipe import Recipe

from .messages import in_wrappers, written
from .mistyping import mistyped
from .models import CachedVectors, accuracy_on, data_parser, on_every_core, trained
from .splits import ENGLISH_INTENT_SETS, held_out_rows, training_rows

MAX_MESSAGES, MAX_WRAPPED = 1500, 300
ORIGINALS_ALONE: dict[str, Any] = {"variants": 0, "mix_alpha": 0}
TUNED = {"Tuning on the originals alone": ORIGINALS_ALONE, "Tuning in three stages": {}}


def head_accuracy(
    encoder: CachedEncoder | CachedVectors, rows: list[Example], messages: list[Example]
) -> float:
    """Return the accuracy of an encoder and a head alone, which read each message whole and as typed."""
    head = RidgeHead.fit(rows, encoder.encode([row.text for row in rows]))
    texts, intents = [message.text for message in messages], intents_of(rows)
    best = head.scores(texts, encoder.encode(texts))[0].argmax(axis=1)
    return fmean(intents[n] == message.intent for n, message in zip(best, messages, strict=True))


def measure(options: Namespace, name: str) -> dict[str, list[float]]:
    """Return, for each row of the table, the accuracy on each kind of message."""
    examples, test = training_rows(options.data, name), held_out_rows(options.data, name, "test")
    clean, few = (
        [test[row] for row in balanced_rows((example.intent for example in test), most)]
        for most in (MAX_MESSAGES, MAX_WRAPPED)
    )
    wrappers = [wrapper for wrapper in written("wrappers", "test") if wrapper["kind"] != "long"]
    kinds = clean, mistyped(clean), in_wrappers(few, wrappers)
    named = [*examples, *names_as_examples(examples)]
    plain, aware = (CachedEncoder(encoder_for(Recipe(intent_aware=flag))) for flag in (False, True))

    table = {
        title: [head_accuracy(encoder, rows, messages) for messages in kinds]
        for title, encoder, rows in [
            ("The plain encoder, frozen", plain, examples),
            ("Names as examples", plain, named),
            ("The intent-aware adapter", aware, named),
        ]
    }
    for title, changes in TUNED.items():
        model = trained(examples, Recipe(**changes), options.keep)[0]
        vectors = CachedVectors(model.encoder)
        table[title] = [head_accuracy(vectors, named, messages) for messages in kinds]
        table[f"{title}, with typo repair and reading in parts"] = [
            accuracy_on(replace(model, encoder=vectors), messages) for messages in kinds
        ]
    return table


def main() -> None:
    options = data_parser(__doc__).parse_args()
    sets = on_every_core(measure, ((options, name) for name in ENGLISH_INTENT_SETS))
    print("| Part | Clean | Mistyped | Wrapped |\n|---|---|---|---|")
    for title in sets[0]:
        means = map(fmean, zip(*(table[title] for table in sets), strict=True))
        print(f"| {title} | {' | '.join(f'{100 * mean:.1f}' for mean in means)} |")


if __name__ == "__main__":
    main()
