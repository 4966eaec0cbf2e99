"""Score every stretch of words as each entity, and choose the best set: a semi-Markov CRF.

It is one linear layer over the encoder's word states, in NumPy, so that an export carries it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import regex

from ..examples.entities import Span, shared_name
from ..vectors import Vectors

MAX_WORDS, MAX_SPAN_WORDS = 60, 16
# The ways in which a word adds to the score of a span.
ROLES = ("inside", "mean of those inside", "first", "last", "just before", "just after")
SHAPES = 8
# These were chosen on the validation rows of benchmarks/entities.py. They are in log odds.
KNOWN_BONUS = 4.0
REPEAT_PENALTY = 4.0  # for a second value of an entity that no example has twice
ASIDE_PENALTY = 4.0  # for a value outside the request
ROLE_MARGIN = 1.0  # by which a value's role must win
MAX_CANDIDATES, BEAM = 100, 8

# A letter of a script without spaces is a word, and so are the digits of “10kg”.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+|(?=\S)\X", regex.V1)

Stretch = tuple[int, int]  # a start and an exclusive end, in characters


class Passage(NamedTuple):
    """The words of a text that are read together."""

    text: str
    words: Sequence[Stretch]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, [word.span() for word in WORD.finditer(text)])

    def place(self, span: Span) -> tuple[int, int] | None:
        """Return the span's last word and how many come before that, if a tagger can find it."""
        inside = [n for n, (a, b) in enumerate(self.words) if a < span.end and b > span.start]
        return (inside[-1], len(inside) - 1) if 0 < len(inside) <= MAX_SPAN_WORDS else None

    def features(self, states: Vectors) -> Vectors:
        """Return each word's state, its shape, whether it touches the word before, and a one."""
        shapes = np.zeros((len(self.words), SHAPES), np.float32)
        for n, (start, end) in enumerate(self.words):
            word = self.text[start:end]
            kinds = word.isdigit(), len(word) > 2 and word.isdigit(), not word[0].isalnum()
            cases = word.isupper(), n > 0 and word.istitle(), word.islower()
            shapes[n] = *kinds, *cases, n > 0 and self.words[n - 1][1] == start, True
        return np.hstack([states, shapes])


@lru_cache(maxsize=MAX_WORDS)
def role_matrix(words: int) -> Vectors:
    """Return what sums words' scores into spans': (last word × further words, word × role)."""
    last, further, word = np.ogrid[:words, :MAX_SPAN_WORDS, :words]
    first = last - further
    inside = (first <= word) & (word <= last)
    edges = word == first, word == last, word == first - 1, word == last + 1
    roles = np.broadcast_arrays(inside, 2 * inside / (further + 1), *edges)
    return np.stack(roles, axis=-1, dtype=np.float32).reshape(words * MAX_SPAN_WORDS, -1)


@dataclass(frozen=True)
class SpanTagger:
    entities: list[str]
    by_intent: dict[str, list[int]]  # the entities that are marked in its examples
    repeating: list[int]  # those that some example has twice
    weights: Vectors  # (entities, roles, features)
    lengths: Vectors  # (entities, MAX_SPAN_WORDS)

    def tag(
        self,
        passage: Passage,
        states: Vectors,
        intent: str,
        request: Stretch,
        known: Iterable[Span],
        names_of: Callable[[str], Sequence[str]],
    ) -> list[Span]:
        """Return the best spans. One whose role is a close call has the name that its roles share."""
        numbers, words = self.by_intent[intent], passage.words
        names = [self.entities[number] for number in numbers]
        by_word = (self.weights[numbers] @ passage.features(states).T).T.reshape(-1, len(numbers))
        scores = (role_matrix(len(words)) @ by_word).reshape(len(words), -1, len(numbers))
        scores += self.lengths[numbers].T
        scores[np.triu_indices(len(words), 1, MAX_SPAN_WORDS)] = -np.inf  # before the first word
        starts, ends = np.array(words).T
        firsts = (np.arange(len(words))[:, None] - np.arange(MAX_SPAN_WORDS)).clip(0)
        scores[(ends[:, None] <= request[0]) | (starts[firsts] >= request[1])] -= ASIDE_PENALTY
        for span in known:
            if span.entity in names and (place := passage.place(span)):
                scores[*place, names.index(span.entity)] += KNOWN_BONUS
        single = [number not in self.repeating for number in numbers]
        spans = []
        for last, further, entity in _best_spans(scores, single):
            by_name = dict(zip(names, scores[last, further].tolist(), strict=True))
            best = by_name.pop(name := names[entity])
            rivals = [by_name[rival] for rival in names_of(name) if rival in by_name]
            if any(abs(best - rival) < ROLE_MARGIN for rival in rivals):
                name = shared_name(names_of(name))
            spans.append(Span(name, words[last - further][0], words[last][1]))
        return spans


def _best_spans(scores: Vectors, single: list[bool]) -> list[tuple[int, int, int]]:
    """Return the best spans by beam search, as a repeat's penalty depends on all spans before."""
    floor = max(0, np.sort(scores, axis=None)[-MAX_CANDIDATES:][0])
    # For each count of words: the best ways to tag so many, each a total and its spans.
    beams: list[list[tuple[float, list[tuple[int, int, int]]]]] = [[(0, [])]]
    for last, ending in enumerate(scores):
        ways = list(beams[-1])
        for further, entity in np.argwhere(ending > floor).tolist():
            for total, spans in beams[last - further]:
                repeats = single[entity] and any(span[2] == entity for span in spans)
                gain = float(ending[further, entity]) - REPEAT_PENALTY * repeats
                ways.append((total + gain, [*spans, (last, further, entity)]))
        beams.append(sorted(ways, reverse=True)[:BEAM])
    return beams[-1][0][1]
