"""Test whether a curriculum helps under wrong labels, heavy augmentation or few steps."""

from collections import ChainMap
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

from core.encoder.cache import CachedEncoder
from core.encoder.encoder import load_encoder
from core.examples.example import first_of_each_intent, intents_of
from core.lab.curricula import (
    EASY_FIRST,
    EASY_ONLY,
    FEW_STEPS,
    HEAVY_RATE,
    LIGHT_RATE,
    ORDERS,
    SHUFFLED,
    USUAL_STEPS,
    Conditions,
    curriculum_race,
)
from core.lab.estimates import average, estimate
from core.lab.experiment import Data, Trial
from core.lab.folder import run_all
from core.lab.lessons import MAX_INTENTS, MAX_TESTS_PER_INTENT, RECIPE
from core.lab.ranking import centre_scores
from core.lab.results import points
from core.progress import silent

from .claims import Measured, Table, print_accuracies
from .curricula import first_intents
from .models import data_parser, on_every_core

SETS = ("snips", "banking77", "hwu64", "sofmattress", "chat_software")
SEEDS = {"valid": range(3), "test": range(100, 104)}
CONDITIONS = [
    *map(Conditions._make, product((0, 0.4), (LIGHT_RATE, HEAVY_RATE), (USUAL_STEPS, FEW_STEPS))),
    *(Conditions(0.4, steps=steps) for steps in (30, 60, 300)),
    Conditions(0.2, steps=60),
]
PAIRS = [*((order, SHUFFLED) for order in ORDERS[1:]), (EASY_FIRST, EASY_ONLY)]


def data_of(folder: Path, name: str, split: str) -> Data:
    """Return as many intents and scored rows as a lesson takes."""
    data = first_intents(folder, name, split, MAX_INTENTS)
    return data._replace(test=first_of_each_intent(data.test, MAX_TESTS_PER_INTENT))


def untrained_accuracy(trial: Trial, cache: CachedEncoder) -> float:
    """Return the accuracy of the intents' centres in the encoder's vectors, with no network on top."""
    known, asked = (
        cache.encode([row.text for row in rows]) for rows in (trial.training, trial.held_out)
    )
    best = centre_scores(trial.training, known, asked).argmax(axis=1)
    intents = intents_of(trial.training)
    return fmean(intents[n] == row.intent for n, row in zip(best, trial.held_out, strict=True))


def gain_in_words(differences: list[Table]) -> str:
    gain = average([estimate(table) for table in differences])
    low, high = map(points, gain.interval())
    return f"{points(gain.mean)} ({low} to {high})"


def print_gains(measured: dict[Conditions, dict[str, Measured]]) -> None:
    cache = CachedEncoder(load_encoder(RECIPE.encoder, intent_aware=RECIPE.intent_aware))
    titles = ["Wrong labels", "EDA rate", "Steps", "No training", SHUFFLED]
    titles += [f"{ahead} over {behind.lower()}" for ahead, behind in PAIRS] + ["Easy first won"]
    print(f"| {' | '.join(titles)} |\n|{'---|' * len(titles)}")
    for (wrong, rate, steps), sets in measured.items():
        tables = [
            {order: results[n] for n, order in enumerate(ORDERS)} for results in sets.values()
        ]
        shuffled = average([estimate(by_order[SHUFFLED]) for by_order in tables]).mean
        gains = [
            gain_in_words([by_order[a] - by_order[b] for by_order in tables]) for a, b in PAIRS
        ]
        wins = [
            run.sum() > 0
            for by_order in tables
            for run in by_order[EASY_FIRST] - by_order[SHUFFLED]
        ]
        trials = [trial for results in sets.values() for trial in results.experiment.trials[0]]
        untrained = fmean(untrained_accuracy(trial, cache) for trial in trials)
        cells = [f"{wrong:.0%}", f"{rate:g}", str(steps)]
        cells += [f"{100 * untrained:.1f}", f"{100 * shuffled:.1f}", *gains]
        print(f"| {' | '.join(cells)} | {sum(wins)} of {len(wins)} |")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("split", choices=SEEDS, help="`valid` to choose, `test` to confirm")
    options = parser.parse_args()
    seeds = SEEDS[options.split]
    base = replace(RECIPE, seed=seeds.start)
    races = {}
    for name in SETS:
        data = data_of(options.data, name, options.split)
        races[name] = {
            conditions: replace(curriculum_race(data, base, conditions, len(seeds)), curves=False)
            for conditions in CONDITIONS
        }
    # A set's runs share a process, which then reads each text once.
    shares = (
        [trial for race in by_conditions.values() for trial in race.queue]
        for by_conditions in races.values()
    )
    parts = on_every_core(run_all, ((trials, options.keep, "auto", silent) for trials in shares))
    outcomes = dict(ChainMap(*parts))
    measured = {
        conditions: {name: Measured(races[name][conditions], outcomes) for name in SETS}
        for conditions in CONDITIONS
    }
    print_gains(measured)
    for conditions, sets in measured.items():
        print(f"\n{conditions}")
        print_accuracies(sets)


if __name__ == "__main__":
    main()
