"""An experiment's standings so far, and what they amount to in words."""

from collections.abc import Sequence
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


def answers(experiment: Experiment, outcomes: Outcomes, contender: int) -> NDArray[np.float64]:
    """(seeds, texts): 1 for right and 0 for wrong; NaN if not held out or not yet run."""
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
    """Accuracy and gain, with intervals, of each contender that has finished a run."""
    contenders = experiment.contenders
    tables = [answers(experiment, outcomes, number) for number in range(len(contenders))]
    comparisons = sum(one.baseline is not None for one in contenders)
    found = []
    for contender, trials, table in zip(contenders, experiment.trials, tables, strict=True):
        runs = [outcomes[trial.key] for trial in trials if trial.key in outcomes]
        if not runs:
            continue
        own = estimate_so_far(table)
        rival = contender.baseline
        gains = table - (np.nan if rival is None else tables[rival])
        gain = estimate_so_far(gains)
        found.append(
            Standing(
                contender,
                runs,
                own.mean if own else runs[0].accuracy,
                own and _accuracy_interval(own, table.shape[1]),
                gain and gain.mean,
                gain and _gain_interval(gain, comparisons, table.shape[1]),
                np.nanmean(gains[~np.isnan(gains).all(axis=1)], axis=1).tolist(),
            )
        )
    return found


def finding_between(experiment: Experiment, outcomes: Outcomes, own: int, rival: int) -> str:
    """Whether one contender of a finished experiment did better than another."""
    gains = answers(experiment, outcomes, own) - answers(experiment, outcomes, rival)
    return _finding(_gain_interval(estimate(gains), 1, gains.shape[1]))


def verdict(experiment: Experiment, table: Sequence[Standing]) -> str:
    compared = [one for one in table if one.gain_interval]
    if not compared:
        return ""
    baseline = f"“{experiment.contenders[0].title}”"
    sentences = [
        f"{_name(experiment, one)} did {one.finding} than {baseline}: {one.gain_in_words}."
        for one in sorted(compared, key=lambda one: -(one.gain or 0))
        if one.finding != NO_DIFFERENCE
    ]
    level = [one for one in compared if one.finding == NO_DIFFERENCE]
    if len(level) == 1:
        rival = f"{_name(experiment, level[0])} and {baseline}"
        sentences.append(f"There was {NO_DIFFERENCE} between {rival}: {level[0].gain_in_words}.")
    elif level:
        whom = "the others" if sentences else "any of the others"
        whom += " at the same value" if experiment.knob else ""
        largest = max(abs(one.gain or 0) for one in level)
        sentences.append(
            f"There was {NO_DIFFERENCE} between {baseline} and {whom}: "
            f"gaps of up to {100 * largest:.1f} points can be luck here."
        )
    return " ".join(sentences)


def records(experiment: Experiment, table: Sequence[Standing]) -> list[dict[str, object]]:
    return [
        {
            "method": one.contender.title,
            **({experiment.knob: one.contender.value} if experiment.knob else {}),
            "runs": len(one.runs),
            "accuracy": one.accuracy,
            **dict(zip(("low", "high"), one.interval or (None, None), strict=True)),
            "gain": one.gain,
            **dict(zip(("gain_low", "gain_high"), one.gain_interval or (None, None), strict=True)),
            "finding": one.finding,
            "each_run": [run.accuracy for run in one.runs],
        }
        for one in table
    ]


def results_csv(experiment: Experiment, table: Sequence[Standing]) -> bytes:
    rows = records(experiment, table)
    for row in rows:
        each = row.pop("each_run")
        assert isinstance(each, list)
        row |= {f"run_{n + 1}": each[n] if n < len(each) else None for n in range(experiment.seeds)}
    cells = ([round(v, 4) if isinstance(v, float) else v for v in row.values()] for row in rows)
    return write_csv(list(rows[0]) if rows else [], cells)


def _finding(gain: Interval) -> str:
    return "better" if gain[0] > 0 else "worse" if gain[1] < 0 else NO_DIFFERENCE


def _accuracy_interval(own: Estimate, texts: int) -> Interval:
    """Never narrower than Wilson's, which knows that 100% of a few texts is not certainty."""
    (low, high), (least, most) = own.interval(), interval(own.mean, texts)
    return _within((min(low, least), max(high, most)), 0)


def _gain_interval(gain: Estimate, comparisons: int, texts: int) -> Interval:
    """Two methods that agree on every one of n texts may still differ on 3 in n of all texts."""
    low, high = gain.interval(comparisons)
    return _within((min(low, gain.mean - 3 / texts), max(high, gain.mean + 3 / texts)), -1)


def _within(span: Interval, floor: float) -> Interval:
    return max(floor, span[0]), min(1.0, span[1])


def _name(experiment: Experiment, standing: Standing) -> str:
    title, value = standing.contender.title, standing.contender.value
    if experiment.knob is None:
        return f"“{title}”"
    knob = KNOBS[experiment.knob].title
    return f"“{title}” with {knob if experiment.knob == 'alpha' else knob.lower()} at {value:g}"
