"""Run experiments, and print claims beside measurements as Markdown tables."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.lab.cost import seconds_for
from core.lab.estimates import average, estimate
from core.lab.experiment import Experiment, Trial
from core.lab.folder import run_all
from core.lab.outcome import Outcomes
from core.lab.results import correctness, points
from core.progress import silent

from .models import on_every_core

Table = NDArray[np.float64]  # (seeds, texts)


@dataclass(frozen=True)
class Measured:
    experiment: Experiment
    outcomes: Outcomes

    def __getitem__(self, contender: int) -> Table:
        return correctness(self.experiment, self.outcomes, contender)


def measure(experiments: dict[str, Experiment], keep: Path | None) -> dict[str, Measured]:
    shares, seen = [], set[Trial]()
    for experiment in experiments.values():
        shares.append([trial for trial in experiment.queue if trial not in seen])
        seen.update(experiment.queue)
    shares.sort(key=seconds_for, reverse=True)
    parts = on_every_core(run_all, ((trials, keep, "auto", silent) for trials in shares))
    outcomes = dict(ChainMap(*parts))
    return {name: Measured(experiment, outcomes) for name, experiment in experiments.items()}


def print_accuracies(columns: dict[str, Measured]) -> None:
    print(f"\n| Method | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for number, contender in enumerate(next(iter(columns.values())).experiment.contenders):
        cells = (f"{100 * estimate(measured[number]).mean:.1f}" for measured in columns.values())
        value = "" if contender.value is None else f", at {contender.value:g}"
        print(f"| {contender.title}{value} | {' | '.join(cells)} |")


def print_claims(claims: Sequence[tuple[str, float | None, Sequence[Table]]]) -> None:
    """Print each claim: a title, any claimed gain, and a table of differences for each set."""
    print("\n| Comparison | Claimed | Measured | 95% interval | Finding |\n|---|---|---|---|---|")
    for title, claimed, tables in claims:
        gain = average([estimate(table) for table in tables])
        low, high = gain.interval()
        finding = "A gain" if low > 0 else "A loss" if high < 0 else "No measurable difference"
        if claimed and 100 * high < claimed:
            finding += "; less than claimed"
        cells = (
            f"{claimed:+}" if claimed else "",
            points(gain.mean),
            f"{points(low)} to {points(high)}",
        )
        print(f"| {title} | {' | '.join(cells)} | {finding} |")
