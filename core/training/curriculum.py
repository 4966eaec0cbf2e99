"""Three cumulative stages, and the batches that each one draws."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np

from ..augment.corpus import Corpus
from ..augment.mixemb import Mix
from .recipe import Recipe

STAGES = range(3)
ORIGINALS, PLUS_EDA, PLUS_MIXEMB = STAGES
STAGE_NAMES = ("Originals", "Plus EDA", "Plus MixEmb")
MAX_TEXTS_PER_INTENT = 4

Item = TypeVar("Item")


class Group(NamedTuple):
    """One intent's part of a batch. Both parents of each mix are among its texts."""

    texts: list[int]
    mixes: list[Mix]


def steps_per_stage(corpus: Corpus, recipe: Recipe) -> int:
    steps = recipe.epochs * (corpus.originals + len(corpus.names)) / recipe.batch_size
    return ceil(min(max(steps, recipe.min_steps), recipe.max_steps) / len(STAGES))


def batches(
    corpus: Corpus, stage: int, recipe: Recipe, random: np.random.Generator
) -> Iterator[list[Group]]:
    """Endless batches in which every intent has an equal say, however many examples it has."""
    admitted = corpus.originals if stage == ORIGINALS else len(corpus.texts)
    texts: dict[str, list[int]] = defaultdict(list)
    for text in range(admitted):
        texts[corpus.intents[text]].append(text)
    for row, name in enumerate(corpus.names, len(corpus.texts)):
        texts[name.intent].append(row)
    mix_of = {
        parent: mix
        for mix in (corpus.mixes if stage == PLUS_MIXEMB else [])
        for parent in (mix.first, mix.second)
    }
    decks = {intent: _deal(members, random) for intent, members in texts.items()}
    intents = _deal(list(texts), random)
    # Many intents in a batch give more rivals to push against; a triplet needs two texts of each.
    per_intent = min(max(recipe.batch_size // len(texts), 2), MAX_TEXTS_PER_INTENT)

    def group(intent: str) -> Group:
        size = min(per_intent, len(texts[intent]))
        drawn: list[int] = []
        mixes = []
        while len(drawn) < size:
            if (text := next(decks[intent])) in drawn:
                continue
            if (mix := mix_of.get(text)) and len(drawn) + 2 <= size:
                drawn += [mix.first, mix.second]
                mixes.append(mix)
            else:
                drawn.append(text)
        return Group(drawn, mixes)

    while True:
        chosen = islice(_distinct(intents), min(recipe.batch_size // per_intent, len(texts)))
        yield [group(intent) for intent in chosen]


def _deal(items: Sequence[Item], random: np.random.Generator) -> Iterator[Item]:
    """Every item once in random order, again and again."""
    while True:
        for index in random.permutation(len(items)):
            yield items[index]


def _distinct(items: Iterable[Item]) -> Iterator[Item]:
    seen = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            yield item
