"""Find the habits in a project's examples, and exchange them between intents.

A habit is a spurious cue: an opener, a closer or a name that marks an intent's examples by accident,
such as “Quick question:”. A model relies on it until it has seen it with other intents too.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random
from statistics import mode
from typing import Literal, NamedTuple

import numpy as np

from ..examples.example import OUT_OF_SCOPE, Example, first_of_each_intent, rows_by_intent
from ..text.language import are_multilingual
from ..text.segments import shipped_segmenter
from ..text.words import FUNCTION_WORDS, PIVOTS, Word, delete_at, join_words, split_words
from ..vectors import Encode, unit
from .guards import Guard

SAMPLE_PER_INTENT = 30
MAX_WORDS = 6
MIN_USES, MIN_SHARE = 3, 0.4  # of an intent's examples
MAX_REQUEST = 0.4  # the segmenter's probability that the words ask for something
MIN_PUNCTUATED = 0.6  # the share of the uses in which a pause sets the words off
MAX_RELEVANCE = 0.2  # how much more like their intent than like the others the words may be
MIN_RECOGNISED = 0.5  # the share of the examples that must still read as their intent without them
COPIES_PER_USE = 2  # examples that are given a habit, for each that has one
COURTESIES = frozenset({"please", "pls", "plz"})
PAUSES = tuple(",:;.!?，：。！？")

Place = Literal["opener", "closer", "name"]


class Habit(NamedTuple):
    place: Place
    text: str

    def positions_in(self, text: str) -> range:
        """Return the positions of the habit's words in a text. A text that is only the habit has none."""
        keys, phrase = _text_keys(text), _text_keys(self.text)
        spare = len(keys) - len(phrase)
        starts = {"opener": [0], "closer": [spare], "name": range(spare + 1)}[self.place]
        found = (n for n in starts if spare > 0 and keys[n : n + len(phrase)] == phrase)
        return next((range(start, start + len(phrase)) for start in found), range(0))

    def removed_from(self, text: str) -> str:
        if not (positions := self.positions_in(text)):
            return text
        return join_words(delete_at(split_words(text), positions)).rstrip(",")

    def added_to(self, text: str) -> str:
        if self.place == "closer":
            return f"{text} {self.text}"
        return f"{self.text}{',' * (self.place == 'name')} {text}"


def find_habits(examples: Sequence[Example], guard: Guard, encode: Encode) -> list[Habit]:
    """Return the asides that one intent's examples often have, and that say nothing about it."""
    in_scope = (example for example in examples if example.intent != OUT_OF_SCOPE)
    sample = first_of_each_intent(in_scope, SAMPLE_PER_INTENT)
    rows_of = rows_by_intent(example.intent for example in sample)
    if not (candidates := _find_candidates(sample, rows_of, guard)):
        return []

    # The intents are judged without any candidate, or a habit would vouch for itself.
    stripped = [example.text for example in sample]
    for (habit, _), rows in candidates.items():
        for row in rows:
            stripped[row] = habit.removed_from(stripped[row])
    vectors = encode(stripped)
    sums = np.stack([vectors[rows].sum(axis=0) for rows in rows_of.values()])  # one for each intent
    habits = []
    for (habit, intent), rows in candidates.items():
        label = list(rows_of).index(intent)
        rival_centroids = unit(np.delete(sums, label, axis=0))
        [habit_vector] = encode([habit.text])
        relevance = habit_vector @ unit(sums[label]) - (rival_centroids @ habit_vector).mean()
        # Each example is compared with the centroid of its intent's other examples.
        similarities = (vectors[rows] * unit(sums[label] - vectors[rows])).sum(axis=1)
        recognised = np.mean(similarities > (vectors[rows] @ rival_centroids.T).max(axis=1))
        if relevance < MAX_RELEVANCE and recognised >= MIN_RECOGNISED:
            habits.append(habit)
    return list(dict.fromkeys(habits))


def _find_candidates(
    sample: Sequence[Example], rows_of: dict[str, list[int]], guard: Guard
) -> dict[tuple[Habit, str], list[int]]:
    """Return each aside that an intent uses at twice the others' rate, with its rows that have it."""
    is_english = not are_multilingual(example.text for example in sample)
    candidates = {}
    for intent, rows in rows_of.items():
        for habit in _frequent_asides([split_words(sample[row].text) for row in rows], is_english):
            keys = _text_keys(habit.text)
            # Inside a phrase, a word such as “to” or “many” redirects nothing.
            checked = keys if len(keys) == 1 else set(keys) - PIVOTS
            if any(guard.is_deliberate(key, intent) for key in checked):
                continue
            uses = {row for row, example in enumerate(sample) if habit.positions_in(example.text)}
            inside, outside = sorted(uses.intersection(rows)), uses.difference(rows)
            if 2 * len(outside) * len(rows) < len(inside) * (len(sample) - len(rows)):
                candidates[habit, intent] = inside
    return candidates


class HabitExchange:
    """Writes copies of a project's examples in which no habit is tied to an intent."""

    def __init__(self, examples: Sequence[Example], habits: Sequence[Habit]) -> None:
        self._habits = habits
        carriers = sum(any(habit.positions_in(text) for habit in habits) for text, _ in examples)
        # A rare habit needs only a few copies, and each one slows training.
        self._chance = COPIES_PER_USE * carriers / max(1, len(examples) - carriers)

    def copy_of(self, text: str, random: Random) -> str | None:
        """Return the text with its habits exchanged. A text without any sometimes gets one."""
        absent = [habit for habit in self._habits if not habit.positions_in(text)]
        if len(absent) == len(self._habits):
            return random.choice(absent).added_to(text) if random.random() < self._chance else None
        for habit in self._habits:
            text = habit.removed_from(text)
        return random.choice([text, *(habit.added_to(text) for habit in absent)])


def _frequent_asides(sentences: Sequence[list[Word]], is_english: bool) -> list[Habit]:
    """Return the commonest opener and closer that stand apart from the request, and the names."""
    min_uses = max(MIN_USES, MIN_SHARE * len(sentences))
    ends = (_frequent_end(sentences, place, min_uses, is_english) for place in ("opener", "closer"))
    asides = [habit for habit in ends if habit]
    taken = {word.text for habit in asides for word in split_words(habit.text)}
    names = Counter(name for words in sentences if is_english for name in _names(words))
    return asides + [Habit("name", n) for n in names if names[n] >= min_uses and n not in taken]


def _frequent_end(
    sentences: Sequence[list[Word]], place: Place, min_uses: float, is_english: bool
) -> Habit | None:
    uses: dict[tuple[str, ...], list[str]] = defaultdict(list)
    punctuated: Counter[tuple[str, ...]] = Counter()
    for words in sentences:
        for size in range(1, min(len(words), MAX_WORDS + 1)):
            cut = size if place == "opener" else len(words) - size
            aside = words[:cut] if place == "opener" else words[cut:]
            uses[_keys(aside)].append(join_words(aside))
            punctuated[_keys(aside)] += words[cut - 1].closing.endswith(PAUSES)
    ranked = []
    for keys, texts in uses.items():
        if len(texts) >= min_uses and all(keys):
            text, is_set_off = mode(texts), punctuated[keys] >= MIN_PUNCTUATED * len(texts)
            if is_set_off or (is_english and _is_filler(text, keys)):
                ranked.append((len(texts), is_set_off and place == "opener", len(keys), text))
    return Habit(place, max(ranked)[-1]) if ranked else None


def _is_filler(text: str, keys: tuple[str, ...]) -> bool:
    if len(keys) == 1 and keys[0] in FUNCTION_WORDS | COURTESIES:
        return keys[0] in COURTESIES
    [segments] = shipped_segmenter().split([text])
    return all(segment.request < MAX_REQUEST for segment in segments)


def _names(words: Sequence[Word]) -> list[str]:
    """Return the words that have a capital in the middle of a sentence."""
    inner = (word for before, word in pairwise(words) if before.closing in ("", ","))
    names = (word.text for word in inner if word.text.istitle() and word.key not in FUNCTION_WORDS)
    return list(dict.fromkeys(names))


def _keys(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(word.key for word in words)


@lru_cache(maxsize=20_000)
def _text_keys(text: str) -> tuple[str, ...]:
    return _keys(split_words(text))
