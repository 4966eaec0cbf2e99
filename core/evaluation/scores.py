"""Score predictions against the right answers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction


@dataclass(frozen=True)
class IntentScore:
    precision: float
    recall: float
    f1: float
    examples: int


@dataclass(frozen=True)
class Scores:
    accuracy: float  # of the top-ranked intent, over the in-scope examples
    macro_f1: float
    examples: int
    refused: float  # the share of in-scope examples answered with “none of these”
    out_of_scope_examples: int
    out_of_scope_refused: float | None
    unknown_intents: list[str]  # in the file but not in the model, so always wrong
    intents: dict[str, IntentScore]


def score(
    examples: Sequence[Example], predictions: Iterable[Prediction], known: Sequence[str]
) -> Scores:
    expected: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    right: Counter[str] = Counter()
    refused: Counter[str] = Counter()
    for (_, intent), prediction in zip(examples, predictions, strict=True):
        if intent:
            expected[intent] += 1
            refused[intent] += prediction.intent is None
        if intent and intent != OUT_OF_SCOPE:
            answered[prediction.best] += 1
            right[intent] += prediction.best == intent
    outside, outside_refused = expected.pop(OUT_OF_SCOPE, 0), refused.pop(OUT_OF_SCOPE, 0)
    if not expected:
        raise TenshotError("No example has an intent to score; add some that are in scope.")
    intents = {
        intent: IntentScore(
            precision=right[intent] / max(1, answered[intent]),
            recall=right[intent] / max(1, expected[intent]),
            f1=2 * right[intent] / (answered[intent] + expected[intent]),
            examples=expected[intent],
        )
        for intent in expected + answered
    }
    return Scores(
        accuracy=right.total() / expected.total(),
        macro_f1=fmean(one.f1 for one in intents.values()),
        examples=expected.total(),
        refused=refused.total() / expected.total(),
        out_of_scope_examples=outside,
        out_of_scope_refused=outside_refused / outside if outside else None,
        unknown_intents=sorted(expected.keys() - set(known)),
        intents=intents,
    )
