"""Tenshot beside SetFit's defaults: the same encoder, the same rows, one after the other."""

import argparse
import json
import subprocess
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from core import Example
from core.model.encoder import encoder_for
from core.training.pipeline import fit
from core.training.recipe import Recipe, recipe_for

from .splits import held_out_rows, training_rows


class Outcome(NamedTuple):
    training: float  # seconds from a loaded encoder to a finished model
    predicting: float
    answers: list[str]


def run_tenshot(examples: list[Example], texts: list[str]) -> Outcome:
    recipe = recipe_for(examples)
    encoder = encoder_for(recipe)
    started = perf_counter()
    classifier = fit(encoder, examples, recipe)
    trained = perf_counter()
    answers = [prediction.best for prediction in classifier.predict(texts)]
    return Outcome(trained - started, perf_counter() - trained, answers)


def run_setfit(python: Path, examples: list[Example], texts: list[str]) -> Outcome:
    job = {
        "encoder": Recipe.encoder,
        "texts": [example.text for example in examples],
        "intents": [example.intent for example in examples],
        "test": texts,
    }
    command = [str(python.absolute()), "-P", str(Path(__file__).with_name("setfit_side.py"))]
    with TemporaryDirectory() as scratch:  # SetFit leaves checkpoints where it runs
        output = subprocess.check_output(command, input=json.dumps(job), cwd=scratch, text=True)
    return Outcome(*json.loads(output.splitlines()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("setfit_python", type=Path, help="the Python of SetFit's environment")
    parser.add_argument("--set", default="clinc_banking")
    options = parser.parse_args()
    examples = training_rows(options.data, options.set)
    test = held_out_rows(options.data, options.set, "test")
    texts = [example.text for example in test]

    ours, theirs = run_tenshot(examples, texts), run_setfit(options.setfit_python, examples, texts)
    print("| | Training | Texts per second | Accuracy |\n|---|---|---|---|")
    for name, (training, predicting, answers) in [("Tenshot", ours), ("SetFit", theirs)]:
        right = fmean(answer == row.intent for answer, row in zip(answers, test, strict=True))
        print(f"| {name} | {training:.1f} s | {len(test) / predicting:.0f} | {100 * right:.1f} |")
    training, predicting = theirs.training / ours.training, theirs.predicting / ours.predicting
    print(f"| Ratio | {training:.1f}× | {predicting:.1f}× | |")


if __name__ == "__main__":
    main()
