"""Mark the drafts that repeat a text, or that fit another intent better than their own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from ..examples.example import (
    OUT_OF_SCOPE,
    Example,
    first_of_each_intent,
    intents_of,
    names_as_examples,
)
from ..text.sameness import wording
from ..vectors import Encode
from .collecting import Collected
from .request import DraftKind

COMPARED_PER_INTENT = 30
MARGIN = 0.2  # by which another intent must lead
IN_SCOPE = 0.45  # the score from which a near miss reads like an intent
PLACEHOLDER = regex.compile(r"\[[^][]+\]|\{[^{}]+\}|<\w[\w ]*>")
NOT_COMPARED = "The drafts could not be compared with the other intents."


class Draft(NamedTuple):
    text: str  # for a drafted intent, its description
    intent: str  # empty if the answer left it unclear
    repeats: str | None = None  # the intent under which it is already
    fits: str | None = None  # another intent that it reads more like

    @property
    def note(self) -> str:
        if self.repeats is not None:
            return "A repeat" + (f", of one in “{self.repeats}”" * (self.repeats != self.intent))
        if PLACEHOLDER.search(self.text):
            return "Has a blank to fill in"
        if not self.intent:
            return "Needs an intent" + f", perhaps “{self.fits}”" * bool(self.fits)
        return f"Reads more like “{self.fits}”" if self.fits else ""

    def is_advised(self, kind: DraftKind) -> bool:
        """Return whether to tick it. Hard test messages stay, or the score would be flattered."""
        return not (self._replace(fits=None) if kind == DraftKind.TEST else self).note


class Reviewed(NamedTuple):
    drafts: list[Draft]
    problems: list[str]  # why some drafts or marks are missing


def better_intents(
    rows: Sequence[Example],
    examples: Sequence[Example],
    descriptions: Sequence[Example],
    encode: Encode,
) -> list[str | None]:
    """Return, for each row, the intent that the project's texts clearly prefer to the row's own."""
    from ..model.ridge import RidgeHead

    known = first_of_each_intent(examples, COMPARED_PER_INTENT)
    known += names_as_examples(known, descriptions)
    known = [row for row in known if row.intent != OUT_OF_SCOPE]
    if len(intents := intents_of(known)) < 2:
        return [None] * len(rows)
    head = RidgeHead.fit(known, encode([row.text for row in known]))
    texts = [row.text for row in rows]
    better = []
    for row, scores in zip(rows, head.scores(texts, encode(texts))[0], strict=True):
        needed = scores[intents.index(row.intent)] + MARGIN if row.intent in intents else IN_SCOPE
        better.append(intents[scores.argmax()] if scores.max() > needed else None)
    return better


def review(
    collected: Collected, present: Iterable[Example], better: Sequence[str | None] = ()
) -> list[Draft]:
    """Return the drafts with their marks, given every text of the project and `better_intents`."""

    def repeat_key(row: Example) -> str:
        if collected.kind == DraftKind.INTENTS:
            return wording(row.intent).replace(" ", "")
        return wording(row.text)

    seen = {repeat_key(row): row.intent for row in present}
    drafts = []
    for row, fits in zip(collected.rows, better or [None] * len(collected.rows), strict=True):
        drafts.append(Draft(row.text, row.intent, seen.get(repeat_key(row)), fits))
        if row.intent:
            seen.setdefault(repeat_key(row), row.intent)
    return drafts
