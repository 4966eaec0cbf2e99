"""What each part of `fast` adds at ten examples per intent, on clean and on mistyped messages."""

from argparse import Namespace
from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any

from core import Example
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import encoder_for
from core.examples.example import evenly, intents_of, names_as_examples
from core.model.ridge import RidgeHead
from core.model.spelling import speller_for
from core.recipe import Recipe

from .mistyping import mistyped
from .models import data_parser, on_every_core, trained
from .splits import ENGLISH_INTENT_SETS, held_out_rows, training_rows

MAX_MESSAGES = 1500
SMALL_SET = 300  # examples; above it, seeds differ little and only the first is run
ORIGINALS_ALONE: dict[str, Any] = {"variants": 0, "mix_alpha": 0}
TUNED = {"Tuning on the originals alone": ORIGINALS_ALONE, "Tuning in three stages": {}}


def accuracy(cache: CachedEncoder, rows: list[Example], messages: list[Example]) -> float:
    head = RidgeHead.fit(rows, cache.encode([row.text for row in rows]))
    texts, intents = [message.text for message in messages], intents_of(rows)
    best = head.scores(texts, cache.encode(texts))[0].argmax(axis=1)
    return 100 * fmean(intents[n] == one.intent for n, one in zip(best, messages, strict=True))


def measure(options: Namespace, name: str) -> dict[str, list[float]]:
    """For each row of the table, the accuracy on clean and on mistyped messages."""
    examples, test = training_rows(options.data, name), held_out_rows(options.data, name, "test")
    clean = [test[row] for row in evenly((one.intent for one in test), MAX_MESSAGES)]
    both, named = (clean, mistyped(clean)), [*examples, *names_as_examples(examples)]
    plain, aware = (CachedEncoder(encoder_for(Recipe(intent_aware=flag))) for flag in (False, True))
    speller = speller_for(Recipe(), examples, aware.encoder.tokens.knows)
    repaired = [[Example(speller.repair(text), intent) for text, intent in one] for one in both]

    runs = defaultdict(list)
    for title, cache, rows in [
        ("The plain encoder, frozen", plain, examples),
        ("Names as examples", plain, named),
        ("The intent-aware adapter", aware, named),
    ]:
        runs[title].append([accuracy(cache, rows, one) for one in both])
    for title, changes in TUNED.items():
        for seed in range(3 if len(examples) < SMALL_SET else 1):
            recipe = replace(Recipe(seed=seed), **changes)
            cache = CachedEncoder(trained(examples, recipe, options.keep)[0].encoder)
            runs[title].append([accuracy(cache, named, one) for one in both])
            runs[f"{title}, with typo repair"].append(
                [accuracy(cache, named, one) for one in repaired]
            )
    return {title: list(map(fmean, zip(*each, strict=True))) for title, each in runs.items()}


def main() -> None:
    options = data_parser(__doc__).parse_args()
    sets = on_every_core(measure, ((options, name) for name in ENGLISH_INTENT_SETS))
    print(f"| Part | {' | '.join(ENGLISH_INTENT_SETS)} | Clean | Mistyped |")
    print("|---" * (len(sets) + 3) + "|")
    for title in sets[0]:
        clean, typed = zip(*(one[title] for one in sets), strict=True)
        cells = (f"{value:.1f}" for value in [*clean, fmean(clean), fmean(typed)])
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
