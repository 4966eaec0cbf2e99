"""A message's entities: the tagger's, joined with known values, patterns and the built-in kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..examples.entities import Annotations, Span, without_overlaps
from .built_in import find_built_in
from .known_values import KnownValues
from .patterns import find_patterns
from .prediction import Entity, Prediction
from .span_tagger import MAX_WORDS, Passage, SpanTagger, Stretch
from .word_states import WordReader

# With less, a message is so unlike its intent that the tagger would make values up. It is not the
# strictness, so that stored answers serve at any.
MIN_TRUST = 0.1


class _Task(NamedTuple):
    """A request for the tagger, among the words around it."""

    row: int
    passage: Passage
    intent: str
    request: Stretch


class EntityFinder:
    def __init__(
        self,
        annotations: Annotations,
        known_values: KnownValues,
        tagger: SpanTagger | None,
        encoder: object,
    ) -> None:
        self._annotations, self._tagger, self._encoder = annotations, tagger, encoder
        self._known = known_values
        self._details = {*annotations.built_in, *(one.entity for one in annotations.patterns)}

    def add_to(self, answers: Sequence[Prediction]) -> list[Prediction]:
        passages = [Passage.of(answer.text) for answer in answers]
        known = [list(self._known.find(passage)) for passage in passages]
        tagged: list[list[Span]] = [[] for _ in answers]
        judged: list[list[Stretch]] = [[] for _ in answers]  # what the tagger has read
        if self._tagger and isinstance(self._encoder, WordReader):
            tasks = [
                task
                for row, answer in enumerate(answers)
                for task in _tasks(row, answer, passages[row])
                if task.intent in self._tagger.by_intent
            ]
            states = self._encoder.word_states([task.passage for task in tasks])
            for (row, passage, intent, request), own in zip(tasks, states, strict=True):
                start, end = passage.words[0][0], passage.words[-1][1]
                inside = [one for one in known[row] if start <= one.start and one.end <= end]
                tagged[row] += self._tagger.tag(passage, own, intent, request, inside)
                judged[row].append(request)
        found = map(self._joined, (answer.text for answer in answers), tagged, known, judged)
        return [
            replace(answer, entities=_wanted(answer, own, self._details))
            for answer, own in zip(answers, found, strict=True)
        ]

    def _joined(
        self, text: str, tagged: list[Span], known: list[Span], judged: list[Stretch]
    ) -> list[Entity]:
        """Of two that overlap the longer stays, or else the one from the surer source."""
        patterned = find_patterns(text, self._annotations.patterns)
        built_in = find_built_in(text, self._annotations.built_in)
        values = {span[:3]: span.value for span in [*patterned, *known]}
        normalised = {span[1:3]: span.value for span in built_in}
        reliable = [span for span in known if self._known.is_reliable(text, span)]
        listed = [span for span in reliable if self._known.is_listed(text, span)]
        confirmed = [span for span in tagged if span[:3] in values]
        # A pattern or a built-in kind knows the edges of its own entity best, and its value.
        exact = [*patterned, *built_in]
        guessed = [
            span
            for span in tagged
            if not any(o.entity == span.entity and _overlap(o[1:3], span[1:3]) for o in exact)
        ]
        ranked = [*confirmed, *patterned, *listed, *guessed, *built_in]
        ranked.sort(key=lambda span: span.start - span.end)
        unjudged = [s for s in reliable if not any(_overlap(s[1:3], own) for own in judged)]
        ranked += sorted(unjudged, key=lambda span: span.start - span.end)
        return [
            Entity(name, values.get((name, a, b)) or normalised.get((a, b)) or text[a:b], a, b)
            for name, a, b, _ in sorted(without_overlaps(text, ranked), key=lambda span: span.start)
        ]


def _tasks(row: int, answer: Prediction, passage: Passage) -> Iterator[_Task]:
    """Each request takes the words up to the next one, as a value may follow in a new sentence."""
    start, end = answer.parts.main
    requests = [(start, end or len(answer.text), answer.best, answer.trust)]
    requests += [(r.start, r.start + len(r.text), r.intent, r.trust) for r in answer.parts.further]
    requests.sort()
    cuts = [0, *(request[0] for request in requests[1:]), len(answer.text)]
    for n, (start, end, intent, trust) in enumerate(requests):
        words = [word for word in passage.words if cuts[n] <= word[0] < cuts[n + 1]]
        before, within = (sum(word[0] < edge for word in words) for edge in (start, end))
        spare = max(0, MAX_WORDS - (within - before)) // 2
        first = max(0, min(before - spare, len(words) - MAX_WORDS))
        if words and trust >= MIN_TRUST:
            own = Passage(answer.text, words[first : first + MAX_WORDS])
            yield _Task(row, own, intent, (start, min(end, own.words[-1][1])))


def _wanted(answer: Prediction, found: list[Entity], details: set[str]) -> list[Entity]:
    """In “I don't want a latte, make it a tea”, the drink is the tea.

    But one of the `details`, as in “Don't cancel order 123, just delay it”, stays unless replaced.
    """
    asked = {answer.request, *(one.text for one in answer.parts.further)}
    negated = [(a, b) for a, b in answer.parts.negated if answer.text[a:b] not in asked]
    declined = {one for one in found if any(a < one.start < b for a, b in negated)}
    staying = details - {one.entity for one in found if one not in declined}
    return [one for one in found if one not in declined or one.entity in staying]


def _overlap(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]
