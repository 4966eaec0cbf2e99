"""Number everything that a model learns from: originals, variants, names and planned mixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..examples.example import Example, balanced_rows, names_as_examples, with_fallback_names
from ..recipe import ORIGINALS, PLUS_EDA, PLUS_MIXEMB, Recipe
from ..vectors import Rows, Vectors
from .mixemb import Mix, blend, plan_mixes
from .variant import Variant


@dataclass(frozen=True)
class Corpus:
    """Its rows are, in order: the originals, their variants, the intents' names and the mixes."""

    texts: list[str]  # the originals, then the variants
    intents: list[str]  # of each text
    origins: list[int]  # the original that each text descends from
    originals: int  # how many there are
    mixes: list[Mix]
    names: list[Example]  # the intents' names and descriptions, which are never augmented
    exchanged: list[Example]  # the variants whose habit was exchanged

    @property
    def head_examples(self) -> list[Example]:
        """Return the rows for fitting the head, which would relearn a habit from originals alone."""
        originals = map(Example, self.texts[: self.originals], self.intents)
        return [*originals, *self.names, *self.exchanged]

    @cached_property
    def readable(self) -> list[str]:
        """Return the text of each row but the mixes, which have none."""
        return [*self.texts, *(name.text for name in self.names)]

    @cached_property
    def row_intents(self) -> list[str]:
        named = [name.intent for name in self.names]
        return [*self.intents, *named, *(self.intents[mix.first] for mix in self.mixes)]

    @cached_property
    def labels(self) -> Rows:
        """Return the number of each row's intent."""
        number = {intent: n for n, intent in enumerate(dict.fromkeys(self.row_intents))}
        return np.array([number[intent] for intent in self.row_intents])

    @cached_property
    def stages(self) -> Rows:
        """Return the stage of the curriculum at which each row enters training."""
        sizes = self.originals, len(self.texts) - self.originals, len(self.names), len(self.mixes)
        return np.repeat([ORIGINALS, PLUS_EDA, ORIGINALS, PLUS_MIXEMB], sizes)

    @cached_property
    def parents(self) -> Rows:
        """Return the two readable rows that each row blends, (rows, 2). A text blends with itself."""
        unmixed = [(row, row) for row in range(len(self.readable))]
        return np.array([*unmixed, *(mix[:2] for mix in self.mixes)])

    @cached_property
    def shares(self) -> Vectors:
        """Return the first parent's weight λ in each row, (rows, 1)."""
        weights = [1.0] * len(self.readable) + [mix.weight for mix in self.mixes]
        return np.array(weights, dtype=np.float32)[:, None]

    def with_mixes(self, vectors: Vectors) -> Vectors:
        """Return a vector for every row, given one for each readable row."""
        first, second = vectors[self.parents.T]
        return np.asarray(blend(first, second, self.shares))

    def describe(self, row: int) -> str:
        if row < len(self.readable):
            return self.readable[row]
        first, second, weight = self.mixes[row - len(self.readable)]
        return f"{weight:.0%} “{self.texts[first]}” + {1 - weight:.0%} “{self.texts[second]}”"

    def part(self, originals: Sequence[int], max_mixes: int) -> tuple["Corpus", Rows]:
        """Return the corpus that descends from some originals, and its rows' numbers in this one."""
        text_rows = np.flatnonzero(np.isin(self.origins, originals)).tolist()
        new_row = {row: position for position, row in enumerate(text_rows)}
        intents = [self.intents[row] for row in text_rows]
        kept_intents = set(intents)
        names = {
            row: name
            for row, name in enumerate(self.names, len(self.texts))
            if name.intent in kept_intents
        }
        mixes = {
            row: Mix(new_row[first], new_row[second], weight)
            for row, (first, second, weight) in enumerate(self.mixes, len(self.readable))
            if first in new_row and second in new_row
        }
        candidates = list(mixes)
        chosen = balanced_rows((self.row_intents[row] for row in candidates), max_mixes)
        mix_rows = [candidates[position] for position in chosen]
        part = Corpus(
            texts=[self.texts[row] for row in text_rows],
            intents=intents,
            origins=[new_row[self.origins[row]] for row in text_rows],
            originals=len(originals),
            mixes=[mixes[row] for row in mix_rows],
            names=list(names.values()),
            exchanged=[],
        )
        return part, np.array([*text_rows, *names, *mix_rows])


def build_corpus(
    examples: Sequence[Example], variants: Sequence[Variant], recipe: Recipe
) -> Corpus:
    row_of = {example: row for row, example in enumerate(dict.fromkeys(examples))}
    rows: list[Example | Variant] = [*row_of, *variants]
    intents = [row.intent for row in rows]
    origins = [*row_of.values(), *(row_of[variant.source_example] for variant in variants)]
    mixes = plan_mixes(intents, origins, recipe)
    names = names_as_examples(examples, recipe.descriptions)
    if not recipe.names:  # then only an intent without examples needs its name
        names = with_fallback_names(examples, recipe.descriptions)[len(row_of) :]
    exchanged = [Example(v.text, v.intent) for v in variants if v.operation == "exchange"]
    texts = [row.text for row in rows]
    return Corpus(texts, intents, origins, len(row_of), mixes, names, exchanged)
