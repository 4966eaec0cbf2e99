"""Show EDA's four published operations on one sentence, and which results the guards would drop."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..examples.example import Example
from ..recipe import Recipe
from ..text.sameness import wording
from ..text.words import Word, split_words
from ..vectors import Encode
from .drift import DriftCheck
from .guards import Guard
from .published import EDA, tokenize
from .variant import Variant, seeded_random

TRIES = 30


class Demonstration(NamedTuple):
    variant: Variant  # the sentence itself, if the operation can change nothing in it
    objection: str  # why the guards would drop it; empty if they would keep it


def demonstrate(
    example: Example, examples: Sequence[Example], recipe: Recipe, encode: Encode
) -> list[Demonstration]:
    """Return a variant by each operation. The guards learn from `examples`."""
    words = split_words(example.text)
    fixed = [words[n] for n in sorted(Guard(examples).fixed_positions(words, example.intent))]
    variants = [
        Variant(example.text, _reword(example.text, operation, recipe), example.intent, operation)
        for operation in EDA
    ]
    faithful = DriftCheck(examples, encode).faithful(variants)
    return [
        Demonstration(variant, _objection(variant, fixed, is_faithful=variant in faithful))
        for variant in variants
    ]


def _reword(text: str, operation: str, recipe: Recipe) -> str:
    random, tokens = seeded_random(recipe.seed, f"{operation} {text}"), tokenize(text)
    for _ in range(TRIES if tokens else 0):
        changed = " ".join(EDA[operation](tokens, recipe.rate, random))
        if wording(changed) != wording(text):
            return changed
    return text


def _objection(variant: Variant, fixed: Sequence[Word], *, is_faithful: bool) -> str:
    before = [word.key for word in split_words(variant.source)]
    after = [word.key for word in split_words(variant.text)]
    lost = Counter(before) - Counter(after)
    moved = {old for old, new in zip(before, after, strict=False) if old != new}
    for word in fixed:
        if word.key in lost:
            return f"It loses “{word.text}”."
        if variant.operation == "swap" and word.key in moved:
            return f"It moves “{word.text}”."
    return "" if is_faithful else "Its meaning has changed."
