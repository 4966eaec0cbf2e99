"""Measure refusals and calibration on test data, with default settings."""

from argparse import Namespace
from statistics import fmean

import numpy as np

from core import read_examples
from core.model.prediction import Prediction
from core.recipe import PRESETS

from .models import data_parser, on_every_core, trained

SETS = ["clinc_banking", "sofmattress", "hwu64", "banking77", "clinc150"]
BINS = 10


def calibration_error(confidences: list[float], right: list[bool]) -> float:
    """Return the gap between confidence and accuracy, averaged over equal-width bins by size."""
    bins = np.minimum((np.array(confidences) * BINS).astype(int), BINS - 1)
    gaps = np.bincount(bins, np.array(confidences) - np.array(right))
    return float(np.abs(gaps).sum() / len(right))


def refused(answers: list[Prediction]) -> str:
    return f"{100 * fmean(answer.intent is None for answer in answers):.1f}" if answers else ""


def measure(options: Namespace, name: str) -> str:
    folder = options.data / name
    file = "train.csv" if name == "sofmattress" else "train_10.csv"
    classifier, _ = trained(read_examples(folder / file), PRESETS[options.preset], options.keep)
    test, far, near = (
        read_examples(path) if (path := folder / f"{part}.csv").exists() else []
        for part in ("test", "oos_test", "near_oos_test")
    )
    inside, outside, nearby = (
        classifier.predict([e.text for e in rows]) for rows in (test, far, near)
    )
    pairs = list(zip(inside, test, strict=True))
    right = [answer.intent == row.intent for answer, row in pairs] + [
        answer.intent is None for answer in outside
    ]
    error = calibration_error(
        [answer.confidence for answer in inside],
        [answer.best == row.intent for answer, row in pairs],
    )
    answered = 100 * fmean(answer.intent is not None for answer in inside)
    cells = [f"{answered:.1f}", refused(outside), refused(nearby), f"{100 * fmean(right):.1f}"]
    return f"| {name} | {' | '.join(cells)} | {error:.3f} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--preset", default="fast")
    options = parser.parse_args()
    print("| Set | In scope answered | Far refused | Near refused | Right overall | ECE |")
    print("|---|---|---|---|---|---|")
    print(*on_every_core(measure, ((options, name) for name in options.sets)), sep="\n")


if __name__ == "__main__":
    main()
