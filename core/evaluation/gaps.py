"""List what a bot, or its score, still lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, Example, count_by_intent, intents_of
from .gain import MIN_TEST_MESSAGES
from .measurement import EXAMPLES, Measurement


class Gap(NamedTuple):
    title: str
    explanation: str
    items: Sequence[tuple[str, str]] = ()  # a name, and a remark on it


def gaps_of(
    learned: Sequence[Example], replies: Mapping[str, str], measurement: Measurement | None
) -> Iterator[Gap]:
    intents, counts = intents_of(learned), count_by_intent(learned)
    if unanswered := [(name, "") for name in intents if name not in replies]:
        yield Gap("Replies", "These intents have none.", unanswered)
    if OUT_OF_SCOPE not in replies:
        yield Gap("A reply for handing over", "It has nothing to say to a message that it refuses.")
    fewest = sorted(intents, key=counts.__getitem__)
    if thin := [(name, f"{counts[name]}") for name in fewest if counts[name] < GOAL_PER_INTENT]:
        yield Gap("More examples", f"These intents have fewer than {GOAL_PER_INTENT}.", thin)
    if measurement is None or measurement.source == EXAMPLES:
        yield Gap("Real messages", "Without labelled ones, the score is an estimate at best.")
        return
    labels = {row.intent for row in measurement.labelled}
    if len(measurement.labelled) < MIN_TEST_MESSAGES:
        yield Gap("More real messages", "With so few, the score is a rough guess.")
    if untested := [(name, "") for name in intents if name not in labels]:
        yield Gap("Messages to measure on", "The score says nothing of these intents.", untested)
    if unknown := [(name, "") for name in measurement.unknown_intents]:
        yield Gap("Intents that it never learned", "Their messages count as wrong.", unknown)
    if OUT_OF_SCOPE not in labels:
        yield Gap("Off-topic messages", "None was measured, so its refusals are untested.")
