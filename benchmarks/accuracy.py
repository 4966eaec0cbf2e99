"""Ten-shot accuracy, as the mean over seeds."""

import argparse
import json
from pathlib import Path
from statistics import fmean
from time import perf_counter

from core import evaluate
from core.model.encoder import load_encoder
from core.training.pipeline import fit
from core.training.recipe import make_recipe

from .splits import held_out_rows, training_rows

SETS = ["banking77", "clinc150", "hwu64", "snips", "trec6"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--recipe", type=json.loads, default={}, help="changed fields, as JSON")
    options = parser.parse_args()

    print("| Set | Accuracy | Each seed | Training |\n|---|---|---|---|")
    for name in options.sets:
        examples = training_rows(options.data, name)
        held_out = held_out_rows(options.data, name, options.split)
        accuracies, seconds = [], []
        for seed in range(options.seeds):
            recipe = make_recipe(options.preset, seed=seed, **options.recipe)
            encoder = load_encoder(recipe.encoder)
            started = perf_counter()
            classifier = fit(encoder, examples, recipe)
            seconds.append(perf_counter() - started)
            accuracies.append(100 * evaluate(classifier, held_out).accuracy)
        each = ", ".join(f"{accuracy:.1f}" for accuracy in accuracies)
        print(f"| {name} | {fmean(accuracies):.1f} | {each} | {fmean(seconds):.1f} s |", flush=True)


if __name__ == "__main__":
    main()
