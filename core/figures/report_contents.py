"""Gather what the report says, before it is HTML."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from ..discovery.findings import Findings
from ..evaluation.gaps import Gap, gaps_of
from ..evaluation.measurement import Measurement
from ..evaluation.scores import is_handled
from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..maps.layout import TrainingMap


class Confusion(NamedTuple):
    expected: str
    answer: str  # out_of_scope for a refusal
    texts: list[str]


@dataclass(frozen=True)
class ReportContents:
    title: str
    version: str  # such as “run 2”
    trained: date
    examples: list[Example]
    learned: list[Example]  # those, the names of intents without any, and the labelled messages
    replies: Mapping[str, str]
    map: TrainingMap
    measurement: Measurement | None = None
    findings: Findings | None = None
    is_outdated: bool = False  # the examples have changed since the training
    model_written_replies: int = 0
    labels: int = 0

    @cached_property
    def intents(self) -> list[str]:
        return intents_of(self.learned)

    @cached_property
    def confusions(self) -> list[Confusion]:
        """Return the confusions, the most frequent first."""
        texts = defaultdict(list)
        if measured := self.measurement:
            for row, answer in measured.labelled.items():
                if not is_handled(row.intent, answer):
                    texts[row.intent, answer.intent or OUT_OF_SCOPE].append(row.text)
        found = [Confusion(*pair, messages) for pair, messages in texts.items()]
        return sorted(found, key=lambda confusion: -len(confusion.texts))

    def gaps(self) -> list[Gap]:
        return [*self._gaps_in_log(), *gaps_of(self.learned, self.replies, self.measurement)]

    def _gaps_in_log(self) -> list[Gap]:
        if self.findings is None:
            why = "No log of real messages was read, so requests that no intent covers are unknown."
            return [Gap("Real traffic", why)]
        log, title = self.findings, "Requests that it does not cover"
        groups = [(g.name, f"{g.size:,} messages, such as “{g.typical[0]}”") for g in log.missing]
        explanation = f"It refuses {log.refused:.0%} of the {log.messages:,} messages in the log."
        explanation += " These groups may need intents of their own." * bool(groups)
        return [Gap(title, explanation, groups)] if log.refused or groups else []
