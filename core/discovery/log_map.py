"""Lay out a sample of the messages among the examples."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..evaluation.maps import flatten
from ..examples.example import OUT_OF_SCOPE, Example, evenly
from ..vectors import Vectors
from .findings import Findings

if TYPE_CHECKING:
    from .survey import Survey

MAX_EXAMPLES, MAX_MESSAGES = 300, 700


class LogMap(NamedTuple):
    examples: list[Example]
    messages: list[Example]  # each with its answer, or out_of_scope
    positions: Vectors  # the examples', then the messages'
    missing: dict[str, list[int]]  # each proposed intent's places in `messages`


def map_log(survey: Survey, findings: Findings) -> LogMap:
    model, rows = survey.model, np.arange(min(len(survey.texts), MAX_MESSAGES))
    drawn = evenly((example.intent for example in model.examples), MAX_EXAMPLES)
    examples = [model.examples[row] for row in drawn]
    messages = [
        Example(text, model.intents[best] if answered else OUT_OF_SCOPE)
        for text, best, answered in zip(
            survey.texts, survey.heard.choices[rows, 0], survey.answered, strict=False
        )
    ]
    vectors = np.vstack([model.vectors[drawn], survey.heard.vectors(rows)])
    place = {message.text: number for number, message in enumerate(messages)}
    return LogMap(
        examples,
        messages,
        flatten(vectors, [row.intent for row in [*examples, *messages]]),
        {one.name: [place[t] for t in one.members if t in place] for one in findings.missing},
    )
