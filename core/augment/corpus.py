"""Everything a model learns from: originals, their variants, and the planned mixes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..examples.example import Example, names_as_examples
from ..training.recipe import Recipe
from .mixemb import Mix, plan_mixes
from .variant import Variant


@dataclass(frozen=True)
class Corpus:
    """Parallel lists with one entry per text. The originals come first."""

    texts: list[str]
    intents: list[str]
    origins: list[int]  # the original that each text descends from
    originals: int
    mixes: list[Mix]
    names: list[Example]  # the intents' names as words: in every stage, and never augmented

    def text_at(self, row: int) -> str:
        """Rows past the texts are the names."""
        return self.texts[row] if row < len(self.texts) else self.names[row - len(self.texts)].text


def build_corpus(
    examples: Sequence[Example], variants: Sequence[Variant], recipe: Recipe
) -> Corpus:
    position = {example: index for index, example in enumerate(dict.fromkeys(examples))}
    rows: list[Example | Variant] = [*position, *variants]
    intents = [row.intent for row in rows]
    origins = [*position.values(), *(position[Example(v.source, v.intent)] for v in variants)]
    random = np.random.default_rng(recipe.seed)
    mixes = plan_mixes(intents, origins, recipe.mix_alpha, random) if recipe.mix_alpha else []
    texts = [row.text for row in rows]
    return Corpus(texts, intents, origins, len(position), mixes, names_as_examples(examples))
