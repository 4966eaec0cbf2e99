"""Rerun the paper's experiments with the `paper` preset, and print each claim beside the result."""

from pathlib import Path

import numpy as np

from core import read_examples
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import encoder_for
from core.lab.experiment import Data, Experiment, Trial, race, sweep
from core.lab.trial import corpus_of
from core.maps.layout import map_augmentation
from core.recipe import PRESETS, STAGE_NAMES

from .claims import Measured, Table, measure, print_accuracies, print_claims
from .models import data_parser

SETS = ("snips", "trec6", "hwu64", "fewrel")
STAGED, STEPWISE = "eda-mixemb", "eda-mixemb+at-once"
RIVALS = {"eda+at-once": 1.54, "switchout+at-once": 2.88, "permutation+at-once": 2.74}
METHODS = ("none", *RIVALS, STEPWISE, STAGED)
MANY_EXAMPLES = 500  # so many variants average out their own luck, and seeds can share them


def experiments(folder: Path, seeds: int) -> dict[str, Experiment]:
    def data(name: str, file: str = "train_10") -> Data:
        return Data.of(*(read_examples(folder / name / f"{part}.csv") for part in (file, "test")))

    paper = PRESETS["paper"]
    races = {
        name: race(rows, paper, METHODS, seeds, same_variants=len(rows.examples) > MANY_EXAMPLES)
        for name, rows in zip(SETS, map(data, SETS), strict=True)
    }
    snips = data("snips")
    return races | {
        "examples": sweep(data("snips", "train_full"), paper, "examples", seeds, (3, 10, 30)),
        "rate": sweep(snips, paper, "rate", seeds, (0.1, 0.2, 0.5), ("eda+at-once", STAGED)),
        "rounds": sweep(snips, paper, "rounds", seeds),
    }


def print_results(measured: dict[str, Measured]) -> None:
    races = {name: measured[name] for name in SETS}
    print_accuracies(races)

    def gains(better: str, worse: str) -> list[Table]:
        return [one[METHODS.index(better)] - one[METHODS.index(worse)] for one in races.values()]

    examples, rate, rounds = (measured[knob] for knob in ("examples", "rate", "rounds"))
    print_claims(
        [
            ("Stepwise augmentation over none", 1.56, gains(STEPWISE, "none")),
            ("Staging over everything at once", 0.4, gains(STAGED, STEPWISE)),
            ("Both over none", 1.96, gains(STAGED, "none")),
            *((f"Both over {name}", claim, gains(STAGED, name)) for name, claim in RIVALS.items()),
            *(
                (f"Both over none on {name}", None, [gain])
                for name, gain in zip(SETS, gains(STAGED, "none"), strict=True)
            ),
            (
                "The gain at 3 examples over the gain at 30",
                None,
                [(examples[1] - examples[0]) - (examples[-1] - examples[-2])],
            ),
            (
                "From rate 0.1 to 0.5, EDA's fall over the method's",
                None,
                [(rate[1] - rate[-2]) - (rate[2] - rate[-1])],
            ),
            ("Two rounds over one", None, [rounds[3] - rounds[1]]),
            ("Three rounds over one", None, [rounds[5] - rounds[1]]),
        ]
    )
    for knob in ("examples", "rate", "rounds"):
        print_accuracies({knob: measured[knob]})


def print_clusters(trials: list[Trial]) -> None:
    """Measured on BERT's vectors, since a t-SNE picture distorts sizes."""
    cache = CachedEncoder(encoder_for(trials[0].recipe))
    corpora = [corpus_of(trial, cache) for trial in trials]
    shapes = [map_augmentation(one, cache.pooled(one.readable)[:, -1]).shapes for one in corpora]
    print("\n| Data | Spread | Separation |\n|---|---|---|")
    for name, (spread, separation) in zip(STAGE_NAMES, np.mean(shapes, axis=0), strict=True):
        print(f"| {name} | {spread:.3f} | {separation:.3f} |")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    planned = experiments(options.data, options.seeds)
    print_results(measure(planned, options.keep))
    print_clusters(planned["snips"].trials[METHODS.index(STAGED)])


if __name__ == "__main__":
    main()
