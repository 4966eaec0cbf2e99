"""Schedules, negatives and pooling on intent data: the published findings, and Tenshot's default."""

from dataclasses import replace
from pathlib import Path

from core.examples.example import intents_of
from core.lab.experiment import Data, race
from core.lab.methods import BASES, FAMILIES, METHODS

from .claims import measure, print_accuracies, print_claims
from .models import data_parser
from .splits import held_out_rows, training_rows

SETS = ("banking77", "hwu64", "trec6", "sofmattress")
# How many of a set's intents, in alphabetical order, which keeps related ones together.
INTENTS = {"test": 21, "valid": 12}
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
CHALLENGERS = ("at-once", "competence-linear", "competence-loss", "semi-hard", "all-layers")


def first_intents(folder: Path, name: str, split: str, count: int) -> Data:
    examples = training_rows(folder, name)
    kept = sorted(intents_of(examples), key=str.lower)[:count]
    return Data.of(
        [one for one in examples if one.intent in kept], held_out_rows(folder, name, split)
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument(
        "question",
        choices=["findings", "default"],
        help="the findings, frozen and on test rows; or whether any beats `fast` on validation rows",
    )
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    if options.question == "findings":
        base, split, pairs = (
            replace(BASES["classroom"].recipe, steps=FROZEN_STEPS),
            "test",
            FINDINGS,
        )
        methods = [name for family in list(FAMILIES.values())[1:] for name in family]
    else:
        base, split = BASES["fast"].recipe, "valid"
        methods, pairs = ["stages", *CHALLENGERS], [(name, "stages") for name in CHALLENGERS]
    sets = {name: first_intents(options.data, name, split, INTENTS[split]) for name in SETS}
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
                    one[methods.index(ahead)] - one[methods.index(behind)]
                    for one in measured.values()
                ],
            )
            for ahead, behind in pairs
        ]
    )


if __name__ == "__main__":
    main()
