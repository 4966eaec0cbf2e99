"""Does the check's interval cover test accuracy, and does the check find flipped labels?"""

import argparse
from pathlib import Path
from random import Random

from core import Example, check, train
from core.examples.example import intents_of

from .models import accuracy_on
from .splits import held_out_rows, training_rows

FLIPPED_SHARE = 0.05


def coverage(data: Path, name: str) -> str:
    examples = training_rows(data, name)
    quality = check(examples)
    assert quality.scores and quality.interval
    low, high = quality.interval
    actual = accuracy_on(train(examples), held_out_rows(data, name, "test"))
    estimate = f"{100 * (quality.scores.accuracy or 0):.1f} ({100 * low:.1f} to {100 * high:.1f})"
    return f"{estimate} | {100 * actual:.1f} | {'yes' if low <= actual <= high else 'no'}"


def flips(data: Path, name: str) -> str:
    examples, random = training_rows(data, name), Random(0)
    intents = intents_of(examples)
    flipped = set()
    for row in random.sample(range(len(examples)), round(FLIPPED_SHARE * len(examples))):
        text, intent = examples[row]
        examples[row] = Example(
            text, random.choice([other for other in intents if other != intent])
        )
        flipped.add(examples[row])
    top = check(examples).suspects[: 2 * len(flipped)]
    return f"{sum(row.example in flipped for row in top)} of {len(flipped)}"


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
