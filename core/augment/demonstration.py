"""EDA's four operations on one sentence, as published, and what Tenshot's guards make of each."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ..examples.example import Example
from ..recipe import Recipe
from ..text.sameness import wording
from ..text.words import split_words
from ..vectors import Encode
from .drift import DriftCheck
from .guards import Guard
from .published import EDA
from .variant import Variant

TRIES = 30


class Demonstration(NamedTuple):
    variant: Variant  # the sentence itself, if the operation can change nothing in it
    objection: str  # why the guards would drop it; empty if they would keep it


def demonstrate(
    example: Example, examples: Sequence[Example], recipe: Recipe, encode: Encode
) -> list[Demonstration]:
    """Return a variant by each operation. The guards learn from `examples`."""
    words = split_words(example.text)
    variants = []
    for name, change in EDA.items():
        random = Random(f"{recipe.seed} {name} {example.text}".encode(errors="replace"))
        texts = (" ".join(change(list(map(str, words)), recipe.rate, random)) for _ in range(TRIES))
        new = (text for text in texts if wording(text) != wording(example.text)) if words else ()
        variants.append(Variant(example.text, next(iter(new), example.text), example.intent, name))
    protected = [words[place] for place in sorted(Guard(examples).fixed(words, example.intent))]
    faithful = DriftCheck(examples, encode).faithful(variants)

    def objection(variant: Variant) -> str:
        keys = [word.key for word in split_words(variant.text)]
        lost = Counter(word.key for word in words) - Counter(keys)
        moved = {word.key for word, key in zip(words, keys, strict=False) if word.key != key}
        for word in protected:
            if word.key in lost:
                return f"It loses “{word.text}”."
            if variant.operation == "swap" and word.key in moved:
                return f"It moves “{word.text}”."
        return "" if variant in faithful else "Its meaning has changed."

    return [Demonstration(variant, objection(variant)) for variant in variants]
