"""MixEmb: new vectors on the line between two vectors of one intent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..examples.example import rows_by_intent
from ..recipe import Recipe

MAX_DRAWN_MIXES = 200_000  # the paper's number grows with the square of the intents

Blendable = TypeVar("Blendable")


class Mix(NamedTuple):
    first: int
    second: int
    weight: float  # λ, the first parent's share


def blend(first: Blendable, second: Blendable, weight: object) -> Blendable:
    """λ·a + (1 − λ)·b, for NumPy arrays and torch tensors alike."""
    return weight * first + (1 - weight) * second  # type: ignore[operator, no-any-return]


def plan_mixes(intents: Sequence[str], origins: Sequence[int], recipe: Recipe) -> list[Mix]:
    """Pairs of one intent's texts, never two that descend from one original.

    Training blends the parents' vectors as they are at that step, so a plan holds no vectors.
    """
    if not recipe.mix_alpha or not intents:
        return []
    random = np.random.default_rng(recipe.seed)
    if recipe.mix_factor:
        count = len(set(intents))
        each = min(recipe.mix_factor * count * recipe.rounds, MAX_DRAWN_MIXES // count)
        pairs = list(_draw_pairs(intents, origins, each, random))
    else:
        pairs = list(_pair_up(intents, origins, random))
    weights = random.beta(recipe.mix_alpha, recipe.mix_alpha, len(pairs)).tolist()
    return [Mix(*pair, weight) for pair, weight in zip(pairs, weights, strict=True)]


def _pair_up(
    intents: Sequence[str], origins: Sequence[int], random: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """Random pairs within each intent, using each text at most once."""
    unpaired: dict[str, list[int]] = defaultdict(list)
    for text in random.permutation(len(intents)).tolist():
        waiting = unpaired[intents[text]]  # all from one original, or they would have paired up
        if waiting and origins[waiting[-1]] != origins[text]:
            yield waiting.pop(), text
        else:
            waiting.append(text)


def _draw_pairs(
    intents: Sequence[str], origins: Sequence[int], each: int, random: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """`each` random pairs for every intent that has two originals."""
    for texts in rows_by_intent(intents).values():
        left = each if len({origins[text] for text in texts}) > 1 else 0
        while left:
            for first, second in random.choice(texts, (left, 2)).tolist():
                if origins[first] != origins[second]:
                    left -= 1
                    yield first, second
