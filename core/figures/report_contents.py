"""What the report says, before it is HTML."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from ..discovery.findings import Findings
from ..evaluation.gain import MIN_TEST_MESSAGES
from ..evaluation.scores import Scores, is_handled
from ..examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, Example, count_by_intent, intents_of
from ..maps.layout import TrainingMap
from ..model.prediction import Prediction


class Measurement(NamedTuple):
    """Answers to texts that their model never saw."""

    rows: Sequence[Example]
    answers: Sequence[Prediction]
    scores: Scores
    interval: tuple[float, float]  # of the share that was handled right
    is_test_set: bool  # or else cross-validation on the examples
    model_written: int


class Confusion(NamedTuple):
    expected: str
    answer: str  # out_of_scope for a refusal
    texts: list[str]


class Gap(NamedTuple):
    title: str
    explanation: str
    items: Sequence[tuple[str, str]] = ()  # a name, and a remark on it


@dataclass(frozen=True)
class ReportContents:
    title: str
    run: int
    trained: date
    intents: list[str]
    examples: list[Example]
    replies: Mapping[str, str]
    map: TrainingMap
    measurement: Measurement | None = None
    findings: Findings | None = None
    is_outdated: bool = False  # the examples have changed since the training
    model_written_replies: int = 0

    @cached_property
    def confusions(self) -> list[Confusion]:
        """The most frequent first."""
        texts = defaultdict(list)
        if measured := self.measurement:
            for row, answer in zip(measured.rows, measured.answers, strict=True):
                if not is_handled(row.intent, answer):
                    texts[row.intent, answer.intent or OUT_OF_SCOPE].append(row.text)
        found = [Confusion(*pair, own) for pair, own in texts.items()]
        return sorted(found, key=lambda one: -len(one.texts))

    def gaps(self) -> list[Gap]:
        return [*self._gaps_in_log(), *self._gaps_in_test_set(), *self._gaps_in_intents()]

    def _gaps_in_log(self) -> list[Gap]:
        if self.findings is None:
            why = "No log of real messages was read, so requests that no intent covers are unknown."
            return [Gap("Real traffic", why)]
        log, title = self.findings, "Requests that it does not cover"
        groups = [(g.name, f"{g.size:,} messages, such as “{g.typical[0]}”") for g in log.missing]
        told = f"It refuses {log.refused:.0%} of the {log.messages:,} messages in the log."
        told += " These groups may need intents of their own." * bool(groups)
        return [Gap(title, told, groups)] if log.refused or groups else []

    def _gaps_in_test_set(self) -> list[Gap]:
        measured = self.measurement
        if measured is None or not measured.is_test_set:
            why = f"A score on real messages needs at least {MIN_TEST_MESSAGES} that it never saw."
            return [Gap("A test set", why)]
        gaps, tested = [], set(intents_of(measured.rows))
        if len(measured.rows) < MIN_TEST_MESSAGES:
            gaps.append(
                Gap("A larger test set", "With so few messages, the score is a rough guess.")
            )
        if untested := [(name, "") for name in self.intents if name not in tested]:
            gaps.append(Gap("Test messages", "The score says nothing of these intents.", untested))
        if unknown := [(name, "") for name in measured.scores.unknown_intents]:
            gaps.append(
                Gap("Intents that it never learned", "Their test messages count as wrong.", unknown)
            )
        if not measured.scores.out_of_scope_examples:
            why = "None is in the test set, so it is unknown how well they are refused."
            gaps.append(Gap("Off-topic test messages", why))
        return gaps

    def _gaps_in_intents(self) -> list[Gap]:
        gaps, counts = [], count_by_intent(self.examples)
        fewest = sorted(self.intents, key=counts.__getitem__)
        if thin := [(name, f"{counts[name]}") for name in fewest if counts[name] < GOAL_PER_INTENT]:
            gaps.append(
                Gap("More examples", f"These intents have fewer than {GOAL_PER_INTENT}.", thin)
            )
        if self.replies and (silent := [(n, "") for n in self.intents if n not in self.replies]):
            gaps.append(Gap("Replies", "These intents have none.", silent))
        return gaps
