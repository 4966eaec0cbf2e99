"""Work out an experiment's standings so far, and what they amount to in words."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..evaluation.statistics import interval
from ..formats.tables.delimited import write_csv
from .estimates import Estimate, estimate
from .experiment import Contender, Experiment
from .methods import KNOBS
from .outcome import Outcome, Outcomes

Interval = tuple[float, float]
NO_DIFFERENCE = "no measurable difference"


class Standing(NamedTuple):
    contender: Contender
    runs: list[Outcome]
    accuracy: float
    interval: Interval | None  # needs two runs
    gain: float | None  # over its baseline
    gain_interval: Interval | None
    gains_by_seed: Sequence[float] = ()

    @property
    def finding(self) -> str:
        return _finding(self.gain_interval) if self.gain_interval else ""

    @property
    def gain_in_words(self) -> str:
        assert self.gain is not None and self.gain_interval
        low, high = map(points, self.gain_interval)
        return f"{points(self.gain)} points, probably {low} to {high}"


def points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f}".replace("-", "−")


def correctness(experiment: Experiment, outcomes: Outcomes, contender: int) -> NDArray[np.float64]:
    """Return (seeds, texts): 1 for right, 0 for wrong, and NaN if not held out or not run."""
    trials = experiment.trials[contender]
    texts = dict.fromkeys(example for trial in trials for example in trial.held_out)
    column = {example: number for number, example in enumerate(texts)}
    table = np.full((len(trials), len(column)), np.nan)
    for row, trial in zip(table, trials, strict=True):
        if outcome := outcomes.get(trial.key):
            row[[column[example] for example in trial.held_out]] = list(map(int, outcome.right))
    return table


def estimate_so_far(table: NDArray[np.float64]) -> Estimate | None:
    known = ~np.isnan(table)
    seeds, texts = known.any(axis=1), known.any(axis=0)
    return estimate(table[seeds][:, texts]) if seeds.sum() > 1 else None


def standings(experiment: Experiment, outcomes: Outcomes) -> list[Standing]:
    """Return the accuracy and gain, with intervals, of each contender that has finished a run."""
    contenders = experiment.contenders
    tables = [correctness(experiment, outcomes, number) for number in range(len(contenders))]
    comparisons = sum(contender.baseline is not None for contender in contenders)
    found = []
    for contender, trials, table in zip(contenders, experiment.trials, tables, strict=True):
        runs = [outcomes[trial.key] for trial in trials if trial.key in outcomes]
        if not runs:
            continue
        gains = table - (np.nan if contender.baseline is None else tables[contender.baseline])
        accuracy, gain, texts = estimate_so_far(table), estimate_so_far(gains), table.shape[1]
        standing = Standing(
            contender,
            runs,
            accuracy.mean if accuracy else runs[0].accuracy,
            accuracy and _accuracy_interval(accuracy, texts),
            gain and gain.mean,
            gain and _gain_interval(gain, comparisons, texts),
            np.nanmean(gains[~np.isnan(gains).all(axis=1)], axis=1).tolist(),
        )
        found.append(standing)
    return found


def finding_between(experiment: Experiment, outcomes: Outcomes, first: int, rival: int) -> str:
    """Return whether one contender of a finished experiment did better or worse than another."""
    gains = correctness(experiment, outcomes, first) - correctness(experiment, outcomes, rival)
    return _finding(_gain_interval(estimate(gains), 1, gains.shape[1]))


def verdict(experiment: Experiment, table: Sequence[Standing]) -> str:
    compared = [row for row in table if row.gain_interval]
    if not compared:
        return ""
    baseline = f"“{experiment.contenders[0].title}”"
    sentences = [
        f"{_name(experiment, row)} did {row.finding} than {baseline}: {row.gain_in_words}."
        for row in sorted(compared, key=lambda row: -(row.gain or 0))
        if row.finding != NO_DIFFERENCE
    ]
    level = [row for row in compared if row.finding == NO_DIFFERENCE]
    if len(level) == 1:
        rival = f"{_name(experiment, level[0])} and {baseline}"
        sentences.append(f"There was {NO_DIFFERENCE} between {rival}: {level[0].gain_in_words}.")
    elif level:
        whom = "the others" if sentences else "any of the others"
        whom += " at the same value" if experiment.knob else ""
        largest = max(abs(row.gain or 0) for row in level)
        sentences.append(
            f"There was {NO_DIFFERENCE} between {baseline} and {whom}: "
            f"gaps of up to {100 * largest:.1f} points can be luck here."
        )
    return " ".join(sentences)


def records(experiment: Experiment, table: Sequence[Standing]) -> list[dict[str, object]]:
    return [
        {
            "method": row.contender.title,
            **({experiment.knob: row.contender.value} if experiment.knob else {}),
            "runs": len(row.runs),
            "accuracy": row.accuracy,
            **dict(zip(("low", "high"), row.interval or (None, None), strict=True)),
            "gain": row.gain,
            **dict(zip(("gain_low", "gain_high"), row.gain_interval or (None, None), strict=True)),
            "finding": row.finding,
            "each_run": [run.accuracy for run in row.runs],
        }
        for row in table
    ]


def results_csv(experiment: Experiment, table: Sequence[Standing]) -> bytes:
    rows = records(experiment, table)
    for row, standing in zip(rows, table, strict=True):
        del row["each_run"]
        runs = zip_longest(range(1, experiment.seeds + 1), standing.runs)
        row |= {f"run_{number}": run and run.accuracy for number, run in runs}
    cells = ([round(v, 4) if isinstance(v, float) else v for v in row.values()] for row in rows)
    return write_csv(list(rows[0]) if rows else [], cells)


def _finding(gain: Interval) -> str:
    return "better" if gain[0] > 0 else "worse" if gain[1] < 0 else NO_DIFFERENCE


def _accuracy_interval(accuracy: Estimate, texts: int) -> Interval:
    """Return an interval that covers Wilson's, as 100% of a few texts is no certainty."""
    (low, high), (least, most) = accuracy.interval(), interval(accuracy.mean, texts)
    return max(0, min(low, least)), min(1.0, max(high, most))


def _gain_interval(gain: Estimate, comparisons: int, texts: int) -> Interval:
    """Return an interval that allows methods which agree on n texts to differ on 3 in n of all."""
    low, high = gain.interval(comparisons)
    return max(-1, min(low, gain.mean - 3 / texts)), min(1.0, max(high, gain.mean + 3 / texts))


def _name(experiment: Experiment, standing: Standing) -> str:
    title, value = standing.contender.title, standing.contender.value
    if experiment.knob is None:
        return f"“{title}”"
    knob = KNOBS[experiment.knob].title
    return f"“{title}” with {knob if experiment.knob == 'alpha' else knob.lower()} at {value:g}"
