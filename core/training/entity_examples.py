"""Make what the entity tagger learns from: the marked examples, and copies with other values."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from ..augment.context import filler
from ..augment.values import swap_values, value_pool
from ..examples.entities import Annotations, Marked, join_pieces, pieces_of
from ..examples.example import OUT_OF_SCOPE, Example, balanced_rows
from ..model.known_values import Kinds, KnownValues
from ..model.span_tagger import MAX_WORDS, Passage
from ..text.words import join_words

MAX_COPIES = 16  # of each example
BARE_VALUES = 8
FILLER_SHARE, LOWER_CASE_SHARE = 0.25, 0.3


class TaggedPassage(NamedTuple):
    passage: Passage
    intent: str
    spans: list[tuple[int, int, str]]  # the last word, how many come before it, and the entity


def entity_lessons(
    examples: Sequence[Example], annotations: Annotations, kinds: Kinds, most: int, seed: int
) -> list[TaggedPassage]:
    """Return up to `most` passages, of the intents that have any mark."""
    spans, known = dict(annotations.marked), KnownValues(annotations, examples, kinds)
    intents = {intent for text, intent in examples if spans.get(text)} - {OUT_OF_SCOPE}

    def has_known_value(text: str) -> bool:
        return any(known.is_reliable(text, span) for span in known.find(Passage.of(text)))

    # An unmarked example with a known value was passed over, and would teach the opposite.
    rows = [
        (Marked(text, spans.get(text, ())), intent)
        for text, intent in examples
        if intent in intents and (spans.get(text) or not has_known_value(text))
    ]
    rows = [rows[row] for row in balanced_rows((intent for _, intent in rows), most)]
    random = Random(seed)
    # Two intents may use one entity for different things, so only values of one kind are shared.
    everything = value_pool(annotations)
    shared = {
        name: [v for other in kind for v in everything[other]] for kind in kinds for name in kind
    }
    marks = {name: tuple(marked for marked, intent in rows if intent == name) for name in intents}
    pools = {
        name: value_pool(annotations._replace(marked=marks[name])) | shared for name in intents
    }
    count = max(0, min(most - len(rows), MAX_COPIES * len(rows)))
    copies = [
        (_as_typed(swap_values(marked, pools[intent], random), random), intent)
        for marked, intent in islice(cycle(rows), count)
    ]
    # A value by itself has no role, which it learns from seeing the same text in each.
    for intent in sorted(intents):
        used = {span.entity for marked in marks[intent] for span in marked.spans}
        for kind in kinds:
            roles = [name for name in kind if name in used]
            for words, _ in random.choices(shared[kind[0]], k=BARE_VALUES * (len(roles) > 1)):
                copies += [(join_pieces([(words, role, "")]), intent) for role in roles]
    return [lesson for row in [*rows, *copies] if (lesson := _lesson(*row))]


def _as_typed(marked: Marked, random: Random) -> Marked:
    """Return the text as a user might type it: sometimes among filler, or in lower case."""
    pieces = pieces_of(*marked)
    if random.random() < FILLER_SHARE:
        kind = random.choice(["openers", "stories", "closers"])
        words = join_words(random.choice(filler(kind)))
        before, after = [(f"{words} ", "", ""), *pieces], [*pieces, (f" {words}", "", "")]
        pieces = after if kind == "closers" else before
    if random.random() < LOWER_CASE_SHARE:
        pieces = [(words.lower(), entity, value) for words, entity, value in pieces]
    return join_pieces(pieces)


def _lesson(marked: Marked, intent: str) -> TaggedPassage | None:
    """Return None for a text or a value that is too long, or for two values in one word."""
    passage, done = Passage.of(marked.text), -1
    spans = []
    for span in marked.spans:
        if not (place := passage.place(span)) or place[0] - place[1] <= done:
            return None
        spans.append((*place, span.entity))
        done = place[0]
    return TaggedPassage(passage, intent, spans) if 0 < len(passage.words) <= MAX_WORDS else None
