"""Measure few-shot accuracy, as the mean over seeds."""

import json
from argparse import Namespace
from itertools import product
from statistics import fmean

from core.recipe import recipe_for

from .models import accuracy_on, data_parser, on_every_core, trained
from .splits import ENGLISH_INTENT_SETS, held_out_rows, training_rows

SETS = [*ENGLISH_INTENT_SETS, "de_massive", "ru_hwu20", "zh_xsid", "trec6"]


def measure(options: Namespace, name: str, seed: int) -> tuple[float, float]:
    examples = training_rows(options.data, name, options.shots)
    recipe = recipe_for(examples, options.preset, seed=seed, **options.recipe)
    classifier, seconds = trained(examples, recipe, options.keep)
    rows = held_out_rows(options.data, name, options.split)
    return 100 * accuracy_on(classifier, rows), seconds


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--shots", type=int, choices=[5, 10], default=10)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--recipe", type=json.loads, default={}, help="changed fields, as JSON")
    options = parser.parse_args()

    results = iter(on_every_core(measure, product([options], options.sets, range(options.seeds))))
    print("| Set | Accuracy | Each seed | Training, on one core |\n|---|---|---|---|")
    for name in options.sets:
        accuracies, seconds = zip(*(next(results) for _ in range(options.seeds)), strict=True)
        by_seed = ", ".join(f"{accuracy:.1f}" for accuracy in accuracies)
        print(f"| {name} | {fmean(accuracies):.1f} | {by_seed} | {fmean(seconds):.0f} s |")


if __name__ == "__main__":
    main()
