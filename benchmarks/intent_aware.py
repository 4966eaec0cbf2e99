"""Measure the zero-shot and one-shot accuracy of a frozen encoder, with and without its adapter."""

from argparse import Namespace
from dataclasses import replace
from statistics import fmean

from core.encoder.cache import CachedEncoder
from core.encoder.encoder import encoder_for
from core.examples.example import balanced_rows, names_as_examples, occurrence_numbers
from core.recipe import PRESETS

from .ablation import head_accuracy
from .models import data_parser, on_every_core
from .splits import ENGLISH_INTENT_SETS, held_out_rows, training_rows

DRAWS = 3


def measure(options: Namespace, name: str) -> list[float]:
    """Return zero-shot and one-shot accuracy with the plain encoder, then with the adapter."""
    examples, test = (
        training_rows(options.data, name),
        held_out_rows(options.data, name, options.split),
    )
    messages = [
        test[row] for row in balanced_rows((example.intent for example in test), options.messages)
    ]
    names, order = (
        names_as_examples(examples),
        occurrence_numbers(example.intent for example in examples),
    )
    shots = [
        [e for e, turn in zip(examples, order, strict=True) if turn == n] for n in range(DRAWS)
    ]
    found = []
    for is_aware in (False, True):
        cache = CachedEncoder(encoder_for(replace(PRESETS[options.preset], intent_aware=is_aware)))
        found.append(100 * head_accuracy(cache, names, messages))
        found.append(fmean(100 * head_accuracy(cache, [*shot, *names], messages) for shot in shots))
    return found


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--messages", type=int, default=1500, help="of each set, at most")
    options = parser.parse_args()
    sets = on_every_core(measure, ((options, name) for name in ENGLISH_INTENT_SETS))
    means = list(map(fmean, zip(*sets, strict=True)))
    print("| Set | Zero-shot, plain | Adapter | One-shot, plain | Adapter |\n|---|---|---|---|---|")
    for name, row in [*zip(ENGLISH_INTENT_SETS, sets, strict=True), ("Mean", means)]:
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in row[::2] + row[1::2])} |")


if __name__ == "__main__":
    main()
