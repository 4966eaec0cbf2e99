"""Score predictions against the right answers. Every page, command and card uses this."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ..examples.entities import NO_ANNOTATIONS, Annotations
from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..model.prediction import Prediction
from ..text.sameness import wording
from .entity_scores import EntityScores, score_entities
from .statistics import interval, mcnemar

WRONG_ANSWERS = "Wrong answers"
GOOD_REFUSED = "Good messages refused"
OFF_TOPIC_ANSWERED = "Off-topic answered"


@dataclass(frozen=True)
class IntentScore:
    precision: float
    recall: float
    f1: float
    examples: int


@dataclass(frozen=True)
class Scores:
    """A share is None if there is no row of the kind that it counts."""

    handled: float  # of all scored rows: the right intent or, if off topic, a refusal
    wrong: float | None  # of the in-scope rows: answered with another intent
    refused: float | None  # of the in-scope rows: answered with “none of these”
    accuracy: float | None  # of the in-scope rows: the top-ranked intent is right, refused or not
    macro_f1: float | None
    examples: int  # the in-scope rows
    out_of_scope_examples: int
    out_of_scope_refused: float | None
    learned: int  # rows that are among the model's examples
    unknown_intents: list[str]  # in the rows but not in the model, so never right
    intents: dict[str, IntentScore]
    entities: EntityScores | None = None  # if the rows have marked ones

    @property
    def rows(self) -> int:
        return self.examples + self.out_of_scope_examples

    @property
    def right(self) -> int:
        """Return how many rows were handled right."""
        return round(self.handled * self.rows)

    @property
    def mistakes(self) -> dict[str, float]:
        """Return the share of each kind of mistake that these rows can show, by its title."""
        refused = self.out_of_scope_refused
        shares = {
            WRONG_ANSWERS: self.wrong,
            GOOD_REFUSED: self.refused,
            OFF_TOPIC_ANSWERED: None if refused is None else 1 - refused,
        }
        return {name: share for name, share in shares.items() if share is not None}

    def sentences(self) -> str:
        low, high = interval(self.handled, self.rows)
        sentences = [
            f"Handled right: {self.handled:.1%} of {self.rows:,} messages "
            f"(probably {low:.0%} to {high:.0%})."
        ]
        sentences += [f"{name}: {share:.1%}." for name, share in self.mistakes.items()]
        if self.accuracy is not None:
            sentences.append(f"Top-ranked accuracy, which ignores refusals: {self.accuracy:.1%}.")
        if self.entities:
            sentences.append(self.entities.sentences())
        return " ".join(sentences)


TOO_SMALL = "The difference is too small to be sure of."


class RunComparison(NamedTuple):
    fixed: list[int]  # rows that only the second model handled right
    broken: list[int]

    @property
    def is_noise(self) -> bool:
        return mcnemar(len(self.fixed), len(self.broken)) >= 0.05


def is_handled(intent: str, prediction: Prediction) -> bool:
    """Return whether a message whose right label is `intent` got that answer, and no other."""
    answers = {prediction.intent or OUT_OF_SCOPE, *(request.intent for request in prediction.also)}
    return answers in ({intent}, intents_in(intent))


def intents_in(label: str) -> set[str]:
    """Return the intents in a test label, where `a|b` stands for two requests."""
    return {name.strip() for name in label.split("|")}


def score(
    rows: Sequence[Example],
    predictions: Iterable[Prediction],
    learned: Sequence[Example] = (),
    annotations: Annotations = NO_ANNOTATIONS,
) -> Scores | None:
    """Score the rows that have a label and are not among `learned`, or return None if none is."""
    seen = set(split_overlap(rows, learned)[1] if learned else ())
    unseen = [row for row in rows if row not in seen]
    answers = [p.briefly() for row, p in zip(rows, predictions, strict=True) if row not in seen]
    expected, top, top_right, handled, refused = (Counter[str]() for _ in range(5))
    for row, prediction in zip(unseen, answers, strict=True):
        if row.intent:
            expected[row.intent] += 1
            handled[row.intent] += is_handled(row.intent, prediction)
            refused[row.intent] += prediction.intent is None
            # Either intent of a row with two counts as its top-ranked one.
            best = row.intent if prediction.best in intents_in(row.intent) else prediction.best
            top[best] += row.intent != OUT_OF_SCOPE
            top_right[row.intent] += best == row.intent
    if not expected:
        return None
    outside, outside_refused = expected.pop(OUT_OF_SCOPE, 0), handled.pop(OUT_OF_SCOPE, 0)
    inside, inside_refused = expected.total(), refused.total() - outside_refused
    intents = {
        intent: IntentScore(
            precision=top_right[intent] / max(1, top[intent]),
            recall=top_right[intent] / max(1, expected[intent]),
            f1=2 * top_right[intent] / (top[intent] + expected[intent]),
            examples=expected[intent],
        )
        for intent in expected + top
    }
    return Scores(
        handled=(handled.total() + outside_refused) / (inside + outside),
        wrong=(inside - handled.total() - inside_refused) / inside if inside else None,
        refused=inside_refused / inside if inside else None,
        accuracy=top_right.total() / inside if inside else None,
        macro_f1=fmean(intent.f1 for intent in intents.values()) if inside else None,
        examples=inside,
        out_of_scope_examples=outside,
        out_of_scope_refused=outside_refused / outside if outside else None,
        learned=sum(row in seen for row in rows if row.intent),
        unknown_intents=unknown_intents(rows, learned) if learned else [],
        intents=intents,
        entities=score_entities(unseen, annotations, answers) if annotations.marked else None,
    )


def unknown_intents(rows: Iterable[Example], learned: Iterable[Example]) -> list[str]:
    """Return the intents that the rows have and a model that learned from `learned` has not."""
    known = {"", OUT_OF_SCOPE, *intents_of(learned)}
    labels = {row.intent for row in rows} - known
    return sorted({name for label in labels for name in intents_in(label)} - known)


def compare(
    rows: Sequence[Example], first: Sequence[Prediction], second: Sequence[Prediction]
) -> RunComparison:
    before, after = (
        {n for n, row in enumerate(rows) if is_handled(row.intent, answers[n])}
        for answers in (first, second)
    )
    return RunComparison(sorted(after - before), sorted(before - after))


def split_overlap(
    test_set: Sequence[Example], examples: Iterable[Example]
) -> tuple[list[Example], list[Example]]:
    """Return the test rows that are fair to score, and those that are among the examples."""
    seen = {wording(example.text) for example in examples}
    parts: tuple[list[Example], list[Example]] = [], []
    for row in test_set:
        parts[wording(row.text) in seen].append(row)
    return parts
