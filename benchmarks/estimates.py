"""Test whether the check's interval covers test accuracy, and whether it finds flipped labels."""

import argparse
from pathlib import Path
from random import Random
from statistics import fmean

from core import Example, check, train
from core.encoder.encoder import encoder_for
from core.evaluation.wrong_labels import find_wrong_labels
from core.examples.example import intents_of, names_as_examples
from core.recipe import Recipe

from .models import accuracy_on
from .splits import held_out_rows, training_rows

FLIPPED_SHARE = 0.05
FLIP_DRAWS = 20


def coverage(data: Path, name: str) -> str:
    examples = training_rows(data, name)
    quality = check(examples)
    assert quality.scores and quality.interval
    low, high = quality.interval
    actual = accuracy_on(train(examples), held_out_rows(data, name, "test"))
    estimate = f"{100 * (quality.scores.accuracy or 0):.1f} ({100 * low:.1f} to {100 * high:.1f})"
    return f"{estimate} | {100 * actual:.1f} | {'yes' if low <= actual <= high else 'no'}"


def flips(data: Path, name: str) -> str:
    """Return the share of the set's labels that are called wrong, and of planted flips."""
    examples = list(dict.fromkeys(training_rows(data, name)))
    intents, names = intents_of(examples), names_as_examples(examples)
    vectors = encoder_for(Recipe()).encode([row.text for row in [*examples, *names]])
    called = len(find_wrong_labels(examples, names, vectors)) / len(examples)
    found = []
    for random in map(Random, range(FLIP_DRAWS)):
        flipped = {
            row: Example(row.text, random.choice([i for i in intents if i != row.intent]))
            for row in random.sample(examples, round(FLIPPED_SHARE * len(examples)))
        }
        wrong = find_wrong_labels([flipped.get(row, row) for row in examples], names, vectors)
        found.append(len({label.example for label in wrong} & set(flipped.values())) / len(flipped))
    return f"{100 * called:.1f} | {100 * fmean(found):.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["coverage", "flips"])
    parser.add_argument("sets", nargs="+")
    options = parser.parse_args()
    measure = coverage if options.measure == "coverage" else flips
    for name in options.sets:
        print(f"| {name} | {measure(options.data, name)} |", flush=True)


if __name__ == "__main__":
    main()
