"""A message's entities: the tagger's, joined with known values, patterns and the built-in kinds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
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
        self._details = {*annotations.built_in, *(one.entity for one in annotations.patterns)}

    def add_to(
        self, answers: Sequence[Prediction], now: datetime | None = None
    ) -> list[Prediction]:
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
                and (task.may_guess or self._has_roles(known[row]))
            ]
            states = self._encoder.word_states([task.passage for task in tasks])
            for (row, passage, intent, request, may_guess), read in zip(tasks, states, strict=True):
                start, end = passage.words[0][0], passage.words[-1][1]
                inside = [span for span in known[row] if start <= span.start and span.end <= end]
                spans = self._tagger.tag(
                    passage, read, intent, request, inside, self._known.names_of
                )
                places = {span[1:3] for span in inside}
                tagged[row] += [span for span in spans if may_guess or span[1:3] in places]
                judged[row] += [request] * may_guess
        join = partial(self._joined, now=now)
        found = map(join, (answer.text for answer in answers), tagged, known, judged)
        return [
            replace(answer, entities=_wanted(answer, entities, self._details))
            for answer, entities in zip(answers, found, strict=True)
        ]

    def _has_roles(self, known: list[Span]) -> bool:
        return any(len(self._known.names_of(span.entity)) > 1 for span in known)

    def _joined(
        self,
        text: str,
        tagged: list[Span],
        known: list[Span],
        judged: list[Stretch],
        now: datetime | None,
    ) -> list[Entity]:
        """Of two that overlap the longer stays, or else the one that more sources vote for."""
        patterned = find_patterns(text, self._annotations.patterns)
        built_in = find_built_in(text, self._annotations.built_in, now)
        # Where the tagger has read, it has weighed the values that were only marked.
        matched = patterned + [
            span
            for span in known
            if self._known.is_reliable(text, span)
            and (
                self._known.is_listed(text, span) or not any(_overlap(span[1:3], s) for s in judged)
            )
        ]
        votes = Counter[tuple[str, int, int]]()
        tagged = list(_widened(tagged, [*patterned, *built_in]))
        in_role = {(split_role(name)[0], a, b): Span(name, a, b) for name, a, b, _ in tagged}
        # Only its sentence can tell whether York is the origin or the destination.
        matched = [s._replace(entity=shared_name(self._known.names_of(s.entity))) for s in matched]
        matched = [in_role.get(span[:3], span) for span in matched]
        for weight, spans in zip(VOTES, (matched, tagged, built_in), strict=True):
            votes.update(dict.fromkeys((span[:3] for span in spans if span.entity), weight))
        ranked = sorted(votes, key=lambda key: (key[1] - key[2], -votes[key]))
        values = {span[1:3]: span.value for span in built_in}
        listed = {(split_role(name)[0], a, b): value for name, a, b, value in known}
        entities = []
        for name, a, b, _ in without_overlaps(text, (Span(*key) for key in ranked)):
            entity, role = split_role(name)
            entities.append(
                Entity(
                    entity,
                    listed.get((entity, a, b)) or values.get((a, b)) or text[a:b],
                    a,
                    b,
                    role,
                )
            )
        return sorted(entities, key=lambda entity: entity.start)


def _widened(tagged: list[Span], exact: list[Span]) -> Iterator[Span]:
    """A pattern or a built-in kind knows the edges of its own entity best."""
    for span in tagged:
        entity = split_role(span.entity)[0]
        same = (
            s for s in exact if s.entity in (entity, span.entity) and _overlap(s[1:3], span[1:3])
        )
        yield next(same, span)._replace(entity=span.entity)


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
        if words:
            own = Passage(answer.text, words[first : first + MAX_WORDS])
            yield _Task(row, own, intent, (start, min(end, own.words[-1][1])), trust >= MIN_TRUST)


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
