"""Rerun the paper's experiments with the `paper` preset, and print each claim beside the result."""

from pathlib import Path

import numpy as np

from core import read_examples
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import encoder_for
from core.lab.experiment import Data, Experiment, Trial, race
from core.lab.trial import corpus_of
from core.maps.layout import map_augmentation
from core.recipe import PRESETS, STAGE_NAMES

from .claims import Measured, Table, measure, print_accuracies, print_claims
from .models import data_parser

SETS = ("snips", "trec6", "hwu64")
STAGED, STEPWISE = "eda-mixemb", "eda-mixemb+at-once"
RIVALS = {"eda+at-once": 1.54, "switchout+at-once": 2.88, "permutation+at-once": 2.74}
METHODS = ("none", *RIVALS, STEPWISE, STAGED)
MANY_EXAMPLES = 500  # so many variants average out their own luck, and seeds can share them


def race_on(folder: Path, seeds: int) -> Experiment:
    data = Data.of(*(read_examples(folder / f"{part}.csv") for part in ("train_10", "test")))
    same_variants = len(data.examples) > MANY_EXAMPLES
    return race(data, PRESETS["paper"], METHODS, seeds, same_variants=same_variants)


def print_results(races: dict[str, Measured]) -> None:
    def gains(better: str, worse: str) -> list[Table]:
        return [
            measured[METHODS.index(better)] - measured[METHODS.index(worse)]
            for measured in races.values()
        ]

    print_accuracies(races)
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
        ]
    )


def print_clusters(trials: list[Trial]) -> None:
    """Print the clusters' shapes on BERT's vectors, since a t-SNE picture distorts sizes."""
    cache = CachedEncoder(encoder_for(trials[0].recipe))
    corpora = [corpus_of(trial, cache) for trial in trials]
    shapes = [
        map_augmentation(corpus, cache.pooled(corpus.readable)[:, -1]).shapes for corpus in corpora
    ]
    print("\n| Data | Spread | Separation |\n|---|---|---|")
    for name, (spread, separation) in zip(STAGE_NAMES, np.mean(shapes, axis=0), strict=True):
        print(f"| {name} | {spread:.3f} | {separation:.3f} |")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    planned = {name: race_on(options.data / name, options.seeds) for name in SETS}
    print_results(measure(planned, options.keep))
    print_clusters(planned["snips"].trials[METHODS.index(STAGED)])


if __name__ == "__main__":
    main()
