"""Everything a model learns from: originals, their variants, and the planned mixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..examples.example import Example, evenly, names_as_examples, with_stand_ins
from ..recipe import ORIGINALS, PLUS_EDA, PLUS_MIXEMB, Recipe
from ..vectors import Rows, Vectors
from .mixemb import Mix, blend, plan_mixes
from .variant import Variant


@dataclass(frozen=True)
class Corpus:
    """Its rows are numbered: the originals, their variants, the names, then the mixes."""

    texts: list[str]  # the originals, then the variants
    intents: list[str]  # of each text
    origins: list[int]  # the original that each text descends from
    originals: int
    mixes: list[Mix]
    names: list[Example]  # the intents' names and descriptions, which are never augmented
    exchanged: list[Example]  # those of the variants that have another habit

    @property
    def head_examples(self) -> list[Example]:
        """What the head is fitted on. It would learn a habit anew from the originals alone."""
        originals = map(Example, self.texts[: self.originals], self.intents)
        return [*originals, *self.names, *self.exchanged]

    @cached_property
    def readable(self) -> list[str]:
        """The text of each row but the mixes, which have none."""
        return [*self.texts, *(name.text for name in self.names)]

    @cached_property
    def row_intents(self) -> list[str]:
        named = [name.intent for name in self.names]
        return [*self.intents, *named, *(self.intents[mix.first] for mix in self.mixes)]

    @cached_property
    def labels(self) -> Rows:
        """Each row's intent, as a number."""
        number = {intent: n for n, intent in enumerate(dict.fromkeys(self.row_intents))}
        return np.array([number[intent] for intent in self.row_intents])

    @cached_property
    def stages(self) -> Rows:
        """The stage that brings each row in."""
        sizes = self.originals, len(self.texts) - self.originals, len(self.names), len(self.mixes)
        return np.repeat([ORIGINALS, PLUS_EDA, ORIGINALS, PLUS_MIXEMB], sizes)

    @cached_property
    def parents(self) -> Rows:
        """Two texts for each row. A text is a mix of itself with itself."""
        own = [(row, row) for row in range(len(self.readable))]
        return np.array([*own, *(mix[:2] for mix in self.mixes)])

    @cached_property
    def shares(self) -> Vectors:
        """The first parent's share of each row."""
        weights = [1.0] * len(self.readable) + [mix.weight for mix in self.mixes]
        return np.array(weights, dtype=np.float32)[:, None]

    def with_mixes(self, points: Vectors) -> Vectors:
        """From a point for each readable row to a point for every row."""
        first, second = points[self.parents.T]
        return np.asarray(blend(first, second, self.shares))

    def describe(self, row: int) -> str:
        if row < len(self.readable):
            return self.readable[row]
        first, second, weight = self.mixes[row - len(self.readable)]
        return f"{weight:.0%} “{self.texts[first]}” + {1 - weight:.0%} “{self.texts[second]}”"

    def part(self, originals: Sequence[int], max_mixes: int) -> tuple["Corpus", Rows]:
        """Some originals with what descends from them, and each of those rows' number here."""
        texts = np.flatnonzero(np.isin(self.origins, originals)).tolist()
        place = {row: position for position, row in enumerate(texts)}
        intents = [self.intents[row] for row in texts]
        present = set(intents)
        names = [n for n, name in enumerate(self.names) if name.intent in present]
        whole = [
            n for n, mix in enumerate(self.mixes) if mix.first in place and mix.second in place
        ]
        mixes = [
            whole[n] for n in evenly((self.intents[self.mixes[n][0]] for n in whole), max_mixes)
        ]
        part = Corpus(
            [self.texts[row] for row in texts],
            intents,
            [place[self.origins[row]] for row in texts],
            len(originals),
            [
                Mix(place[a], place[b], weight)
                for a, b, weight in map(self.mixes.__getitem__, mixes)
            ],
            [self.names[n] for n in names],
            [],
        )
        offsets = [len(self.texts) + n for n in names] + [len(self.readable) + n for n in mixes]
        return part, np.array(texts + offsets)


def build_corpus(
    examples: Sequence[Example], variants: Sequence[Variant], recipe: Recipe
) -> Corpus:
    position = {example: index for index, example in enumerate(dict.fromkeys(examples))}
    rows: list[Example | Variant] = [*position, *variants]
    intents = [row.intent for row in rows]
    origins = [*position.values(), *(position[Example(v.source, v.intent)] for v in variants)]
    mixes = plan_mixes(intents, origins, recipe)
    names = names_as_examples(examples, recipe.descriptions)
    if not recipe.names:  # then only an intent without examples needs its name
        names = with_stand_ins(examples, recipe.descriptions)[len(position) :]
    exchanged = [Example(v.text, v.intent) for v in variants if v.operation == "exchange"]
    texts = [row.text for row in rows]
    return Corpus(texts, intents, origins, len(position), mixes, names, exchanged)
