"""Test the published findings on schedules, negatives and pooling, on intent data."""

from dataclasses import replace
from pathlib import Path

from core.examples.example import intents_of
from core.lab.experiment import Data, race
from core.lab.methods import BASES, FAMILIES, METHODS

from .claims import measure, print_accuracies, print_claims
from .models import data_parser
from .splits import held_out_rows, training_rows

SETS = ("banking77", "hwu64", "trec6", "sofmattress")
INTENTS = 21
FROZEN_STEPS = 900
# Each finding, as the method that should be ahead and the one behind it.
FINDINGS = [
    ("competence-linear", "at-once"),
    ("competence-loss", "at-once"),
    ("stages", "at-once"),
    ("stages", "reversed"),
    ("all-layers", "last-layer"),
    ("dynamic", "static"),
    ("dynamic", "minimum"),
    ("dynamic", "maximum"),
    ("semi-hard", "dynamic"),
    ("semi-hard", "maximum"),
    ("semi-hard", "decay-linear"),
    ("semi-hard", "decay-exponential"),
    ("in-batch", "dynamic"),
]


def first_intents(folder: Path, name: str, split: str, count: int) -> Data:
    """Return the first intents in alphabetical order, which keeps related ones together."""
    examples = training_rows(folder, name)
    kept = sorted(intents_of(examples), key=str.lower)[:count]
    return Data.of(
        [row for row in examples if row.intent in kept], held_out_rows(folder, name, split)
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    base = replace(BASES["classroom"].recipe, steps=FROZEN_STEPS)
    methods = [name for family in list(FAMILIES.values())[1:] for name in family]
    sets = {name: first_intents(options.data, name, "test", INTENTS) for name in SETS}
    races = {
        name: race(data, base, methods, options.seeds, curves=False) for name, data in sets.items()
    }
    measured = measure(races, options.keep)
    print_accuracies(measured)
    print_claims(
        [
            (
                f"{METHODS[ahead].title} over {METHODS[behind].title.lower()}",
                None,
                [
                    results[methods.index(ahead)] - results[methods.index(behind)]
                    for results in measured.values()
                ],
            )
            for ahead, behind in FINDINGS
        ]
    )


if __name__ == "__main__":
    main()
