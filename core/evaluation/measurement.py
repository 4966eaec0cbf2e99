"""Measure what becomes of a model's messages, and find the strictness that limits wrong answers."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import NamedTuple, Self

from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import ANSWER, ASK, HAND_OVER, Prediction
from ..model.traffic import SKIPPED
from ..recipe import DEFAULT_STRICTNESS, MAX_STRICTNESS
from .check import widened_interval
from .scores import RunComparison, Scores, compare, is_handled, score
from .statistics import Z_95, interval

# What a model was measured on, as a noun for one of its rows.
TRAFFIC, TEST_SET, EXAMPLES = "randomly drawn real message", "test message", "left-out example"
RIGHT, WRONG, ASKED, HANDED_OVER = OUTCOMES = (
    "answered right",
    "answered wrongly",
    "asked to choose",
    "handed over",
)
GOOD, FAIR, MAX_RANGE = 0.9, 0.75, 0.35  # shares handled right


class Measured(NamedTuple):
    """A message, answered by a model that was not told its label."""

    intent: str  # or SKIPPED
    answer: Prediction
    weight: float = 1.0  # how much of the traffic it stands for


class Share(NamedTuple):
    """A share of the messages, and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def range_of_hundred(self) -> str:
        """Return the interval rounded outwards, so that it never seems to meet a limit that it misses."""
        return f"{int(100 * self.low)} to {ceil(100 * self.high)}"


# A row's chance of an outcome, and whether that is only the model's own guess.
Chance = Callable[[Measured], tuple[float, bool]]


@dataclass(frozen=True)
class Measurement:
    source: str
    sample: Sequence[Measured]  # not empty; a repeated message may have a second, easier row
    model_written: int = 0
    unknown_intents: Sequence[str] = ()

    @cached_property
    def labelled(self) -> dict[Example, Prediction]:
        """Return the answer to each message that was not skipped."""
        answers: dict[Example, Prediction] = {}
        for intent, answer, _ in self.sample:
            if intent != SKIPPED:
                answers.setdefault(Example(answer.text, intent), answer)
        return answers

    @property
    def rows(self) -> str:
        """Return what it was measured on, in words."""
        return f"{len(self.labelled):,} {self.source}{'s' * (len(self.labelled) != 1)}"

    @cached_property
    def scores(self) -> Scores | None:
        """Return the scores, in which each message counts once, however often it came."""
        return score(list(self.labelled), self.labelled.values())

    @cached_property
    def handled(self) -> Share:
        """Return the share that gets its intent or, if off topic, a refusal."""
        return self._share(_handling)

    @property
    def grade(self) -> str:
        """Return the verdict in a few words. Praise needs the whole range to be high."""
        value, low, high = self.handled
        if value >= GOOD and low >= FAIR:
            return "It works well"
        if high - low > MAX_RANGE and high >= FAIR:
            return "It is too early to say"
        return "It is a fair start" if value >= FAIR else "It needs more examples"

    @cached_property
    def outcomes(self) -> dict[str, Share]:
        """Return the four shares, or none for left-out examples, which are too unlike traffic."""
        chances: list[Chance] = [_right, _wrong, _having(ASK), _having(HAND_OVER)]
        shares = zip(OUTCOMES, map(self._share, chances), strict=True)
        return {} if self.source == EXAMPLES else dict(shares)

    @property
    def per_hundred(self) -> dict[str, int]:
        """Return the outcomes in whole messages, rounded so that they sum to 100."""
        exact = {name: 100 * share.value for name, share in self.outcomes.items()}
        counts = {name: int(value) for name, value in exact.items()}
        for name in sorted(exact, key=lambda n: counts[n] - exact[n])[: 100 - sum(counts.values())]:
            counts[name] += 1
        return counts

    @property
    def off_topic(self) -> float:
        return self._share(lambda row: (row.intent == OUT_OF_SCOPE, False)).value

    def at(self, strictness: float) -> Self:
        sample = [row._replace(answer=row.answer.at(strictness)) for row in self.sample]
        return replace(self, sample=sample)

    def strictness_for(self, max_wrong: float) -> float | None:
        """Return the mildest useful strictness at which the whole range meets the limit.

        Wrong answers only fall as it rises, so this search costs the range none of its coverage.
        """
        levels = self._useful_levels
        first = bisect_left(levels, True, key=lambda at: self._at(at, _wrong).high <= max_wrong)
        return levels[first] if first < len(levels) else None

    def messages_needed(self, max_wrong: float) -> int:
        """Return about how many more measured messages would show that the limit can be met."""
        wrong = self._at(self._useful_levels[-1], _wrong).value
        margin = max_wrong - min(wrong, max_wrong / 2)
        needed = ceil(Z_95**2 * max_wrong * (1 - max_wrong) / margin**2)
        return max(0, needed - len(self.labelled))

    @cached_property
    def _useful_levels(self) -> list[float]:
        """Return the strictnesses from the default up that keep half of the right answers."""
        percents = range(round(100 * DEFAULT_STRICTNESS), round(100 * MAX_STRICTNESS) + 1)
        levels = [percent / 100 for percent in percents]
        half = self._at(DEFAULT_STRICTNESS, _right).value / 2
        return levels[: bisect_left(levels, True, key=lambda at: self._at(at, _right).value < half)]

    def _at(self, strictness: float, chance: Chance) -> Share:
        return self.at(strictness)._share(chance)

    def compared_with(self, earlier: Self) -> RunComparison:
        """Return what it fixed and broke, among the messages that both were measured on."""
        rows = [row for row in self.labelled if row in earlier.labelled]
        return compare(rows, *([side.labelled[row] for row in rows] for side in (earlier, self)))

    def sentences(self) -> str:
        value, low, high = self.handled
        lead = f"Handled right: {value:.1%} of {self.rows} (probably {low:.0%} to {high:.0%})."
        if self.source == EXAMPLES:
            return f"{lead} That is only an estimate, and real traffic is usually harder."
        counts = (f"{count} {name}" for name, count in self.per_hundred.items())
        return f"{lead} Of 100 messages: {', '.join(counts)}."

    def _share(self, chance: Chance) -> Share:
        """Return an outcome's share. A guess counts by its odds, and both ways in the interval."""
        total, value, certain, guessed = sum(row.weight for row in self.sample), 0.0, 0.0, 0.0
        for row in self.sample:
            odds, is_guess = chance(row)
            value += row.weight * odds / total
            certain += row.weight * odds * (not is_guess) / total
            guessed += row.weight * is_guess / total
        count = len({(row.answer.text, row.intent) for row in self.sample})
        bounds = widened_interval if self.source == EXAMPLES else interval
        low, high = bounds(min(1, certain), count)[0], bounds(min(1, certain + guessed), count)[1]
        return Share(min(1.0, value), low, high)


def _handling(row: Measured) -> tuple[float, bool]:
    answer = row.answer
    if row.intent == SKIPPED:
        return answer.confidence if answer.intent else 1 - answer.in_scope, True
    return is_handled(row.intent, answer), False


def _right(row: Measured) -> tuple[float, bool]:
    return _handling(row) if row.answer.action == ANSWER else (0, False)


def _wrong(row: Measured) -> tuple[float, bool]:
    odds, is_guess = _handling(row)
    return (1 - odds, is_guess) if row.answer.action == ANSWER else (0, False)


def _having(action: str) -> Chance:
    return lambda row: (row.answer.action == action, False)
