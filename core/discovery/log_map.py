"""Lay out a sample of the messages among the examples."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..examples.example import OUT_OF_SCOPE, Example, evenly
from ..maps.layout import flatten
from ..vectors import Vectors
from .findings import Findings

if TYPE_CHECKING:
    from .analysis import LogAnalysis

MAX_EXAMPLES, MAX_MESSAGES = 300, 700


class LogMap(NamedTuple):
    examples: list[Example]
    messages: list[Example]  # each with its answer, or out_of_scope
    positions: Vectors  # the examples', then the messages'
    missing: dict[str, list[int]]  # each proposed intent's places in `messages`


def map_log(analysis: LogAnalysis, findings: Findings) -> LogMap:
    model, rows = analysis.model, np.arange(min(len(analysis.texts), MAX_MESSAGES))
    drawn = evenly((example.intent for example in model.examples), MAX_EXAMPLES)
    examples = [model.examples[row] for row in drawn]
    answers = analysis.answers[:MAX_MESSAGES]
    messages = [Example(answer.text, answer.intent or OUT_OF_SCOPE) for answer in answers]
    vectors = np.vstack([model.vectors[drawn], analysis.vectors(rows)])
    place = {message.text: number for number, message in enumerate(messages)}
    return LogMap(
        examples,
        messages,
        flatten(vectors, [row.intent for row in [*examples, *messages]]),
        {one.name: [place[t] for t in one.members if t in place] for one in findings.missing},
    )
