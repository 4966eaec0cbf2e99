"""MixEmb: make new vectors on the line between two vectors of one intent, as mixup does."""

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
    """Return λ·first + (1 − λ)·second, for NumPy arrays and torch tensors alike."""
    return weight * first + (1 - weight) * second  # type: ignore[operator, no-any-return]


def plan_mixes(intents: Sequence[str], origins: Sequence[int], recipe: Recipe) -> list[Mix]:
    """Pair texts of one intent that descend from different originals, with λ from Beta(α, α).

    Training blends the parents' vectors as they are at that step, so a plan holds no vectors.
    """
    if not recipe.mix_alpha or not intents:
        return []
    random = np.random.default_rng(recipe.seed)
    if recipe.mix_factor:
        n_intents = len(set(intents))
        per_intent = recipe.mix_factor * n_intents * recipe.rounds
        per_intent = min(per_intent, MAX_DRAWN_MIXES // n_intents)
        pairs = list(_draw_pairs(intents, origins, per_intent, random))
    else:
        pairs = list(_pair_up(intents, origins, random))
    weights = random.beta(recipe.mix_alpha, recipe.mix_alpha, len(pairs)).tolist()
    return [Mix(*pair, weight) for pair, weight in zip(pairs, weights, strict=True)]


def _pair_up(
    intents: Sequence[str], origins: Sequence[int], random: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """Yield random pairs of rows within each intent, using each row at most once."""
    unpaired: dict[str, list[int]] = defaultdict(list)
    for row in random.permutation(len(intents)).tolist():
        waiting = unpaired[intents[row]]  # all from one original, or they would have paired up
        if waiting and origins[waiting[-1]] != origins[row]:
            yield waiting.pop(), row
        else:
            waiting.append(row)


def _draw_pairs(
    intents: Sequence[str], origins: Sequence[int], count: int, random: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """Yield `count` pairs, drawn with replacement, for each intent that has two originals."""
    for rows in rows_by_intent(intents).values():
        remaining = count if len({origins[row] for row in rows}) > 1 else 0
        while remaining:
            for first, second in random.choice(rows, (remaining, 2)).tolist():
                if origins[first] != origins[second]:
                    remaining -= 1
                    yield first, second
