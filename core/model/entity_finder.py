"""Find a message's entities with the tagger, known values, patterns and the built-in kinds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..examples.entities import Annotations, Span, shared_name, split_role, without_overlaps
from .built_in import find_built_in
from .known_values import KnownValues
from .patterns import find_patterns
from .prediction import Entity, Prediction
from .span_tagger import MAX_WORDS, Passage, SpanTagger, Stretch
from .word_states import WordReader

# With less, a message is so unlike its intent that the tagger would make values up. It is not the
# strictness, so that stored answers serve at any.
MIN_TRUST = 0.1
VOTES = 3, 2, 1  # of a pattern or a known value, of the tagger, and of a built-in kind


class _Task(NamedTuple):
    """A request for the tagger, among the words around it."""

    row: int
    passage: Passage
    intent: str
    request: Stretch
    may_guess: bool  # or else it only gives known values their roles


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
        self._details = {*annotations.built_in, *(entity for entity, _ in annotations.patterns)}

    def add_to(
        self, answers: Sequence[Prediction], now: datetime | None = None
    ) -> list[Prediction]:
        passages = [Passage.of(answer.text) for answer in answers]
        known = [list(self._known.find(passage)) for passage in passages]
        tagged, judged = self._tag(answers, passages, known)
        with_entities = []
        for row, answer in enumerate(answers):
            matched = list(self._matches(answer.text, known[row], judged[row]))
            found = self._vote(answer.text, matched, tagged[row], now)
            with_entities.append(
                replace(answer, entities=_without_declined(answer, found, self._details))
            )
        return with_entities

    def _tag(
        self, answers: Sequence[Prediction], passages: list[Passage], known: list[list[Span]]
    ) -> tuple[list[list[Span]], list[list[Stretch]]]:
        """Return each message's tagged spans, and the requests that the tagger has judged."""
        tagged: list[list[Span]] = [[] for _ in answers]
        judged: list[list[Stretch]] = [[] for _ in answers]
        if not (self._tagger and isinstance(self._encoder, WordReader)):
            return tagged, judged
        names_of = self._known.names_of
        tasks = [
            task
            for row, answer in enumerate(answers)
            for task in _tasks(row, answer, passages[row])
            if task.intent in self._tagger.by_intent
            and (task.may_guess or any(len(names_of(span.entity)) > 1 for span in known[row]))
        ]
        states = self._encoder.word_states([task.passage for task in tasks])
        for (row, passage, intent, request, may_guess), read in zip(tasks, states, strict=True):
            start, end = passage.words[0][0], passage.words[-1][1]
            inside = [span for span in known[row] if start <= span.start and span.end <= end]
            values = {span[:3]: span.value for span in inside}
            for span in self._tagger.tag(passage, read, intent, request, inside, names_of):
                if span.entity and (may_guess or span[:3] in values):
                    tagged[row].append(span._replace(value=values.get(span[:3], "")))
            judged[row] += [request] * may_guess
        return tagged, judged

    def _matches(self, text: str, known: list[Span], judged: list[Stretch]) -> Iterator[Span]:
        """Yield the known values that count by themselves, where they need no role to have a name.

        Only its sentence can tell whether York is the origin or the destination. Where the tagger
        has read, it has weighed the values that were only marked.
        """
        for span in known:
            is_judged = any(_overlap(span[1:3], request) for request in judged)
            is_sure = self._known.is_listed(text, span) or not is_judged
            name = shared_name(self._known.names_of(span.entity))
            if name and is_sure and self._known.is_reliable(text, span):
                yield span._replace(entity=name)

    def _vote(
        self, text: str, known: list[Span], tagged: list[Span], now: datetime | None
    ) -> list[Entity]:
        """Return the entities. Of two that overlap the longer stays, or else the one with more votes."""
        patterned = find_patterns(text, self._annotations.patterns)
        built_in = find_built_in(text, self._annotations.built_in, now)
        tagged = [_with_exact_edges(span, [*patterned, *built_in]) for span in tagged]
        votes = Counter[Span]()
        for weight, spans in zip(VOTES, (patterned + known, tagged, built_in), strict=True):
            votes.update({_entity_and_place(span): weight for span in spans})
        ranked = sorted(votes, key=lambda span: (span.start - span.end, -votes[span]))
        roles = {_entity_and_place(span): split_role(span.entity)[1] for span in tagged}
        listed = {_entity_and_place(span): span.value for span in [*tagged, *known] if span.value}
        normal_forms = {span[1:3]: span.value for span in built_in}
        entities = []
        for span in sorted(without_overlaps(text, ranked), key=lambda span: span.start):
            value = listed.get(span) or normal_forms.get(span[1:3]) or text[span.start : span.end]
            entities.append(Entity(span.entity, value, span.start, span.end, roles.get(span)))
        return entities


def _entity_and_place(span: Span) -> Span:
    """Return what the sources vote on: an entity and its place, with no role or value."""
    return Span(split_role(span.entity)[0], span.start, span.end)


def _with_exact_edges(span: Span, exact: list[Span]) -> Span:
    """Return the span with the edges that a pattern or a built-in kind gives its entity."""
    for other in exact:
        if _entity_and_place(other).entity == _entity_and_place(span).entity and _overlap(
            other[1:3], span[1:3]
        ):
            return span if other[1:3] == span[1:3] else Span(span.entity, other.start, other.end)
    return span


def _tasks(row: int, answer: Prediction, passage: Passage) -> Iterator[_Task]:
    """Yield each request with the words up to the next one, as a value may follow it."""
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
        if words:
            read = Passage(answer.text, words[first : first + MAX_WORDS])
            yield _Task(row, read, intent, (start, min(end, read.words[-1][1])), trust >= MIN_TRUST)


def _without_declined(answer: Prediction, found: list[Entity], details: set[str]) -> list[Entity]:
    """Return the entities that are not declined: the tea of “I don't want a latte, make it a tea”.

    But one of the `details`, as in “Don't cancel order 123, just delay it”, stays unless replaced.
    """
    asked = {answer.request, *(request.text for request in answer.parts.further)}
    negated = [(a, b) for a, b in answer.parts.negated if answer.text[a:b] not in asked]
    wanted = [value for value in found if not any(a < value.start < b for a, b in negated)]
    staying = details - {value.entity for value in wanted}
    return [value for value in found if value in wanted or value.entity in staying]


def _overlap(first: Stretch, second: Stretch) -> bool:
    return first[0] < second[1] and second[0] < first[1]
