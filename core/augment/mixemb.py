"""MixEmb: new vectors on the line between two vectors of one intent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

Blendable = TypeVar("Blendable")


class Mix(NamedTuple):
    first: int
    second: int
    weight: float  # λ, the first parent's share


def blend(first: Blendable, second: Blendable, weight: object) -> Blendable:
    """λ·a + (1 − λ)·b, for NumPy arrays and torch tensors alike."""
    return weight * first + (1 - weight) * second  # type: ignore[operator, no-any-return]


def plan_mixes(
    intents: Sequence[str], origins: Sequence[int], alpha: float, random: np.random.Generator
) -> list[Mix]:
    """Pair up each intent's texts at random, never two that descend from one original.

    Training blends the parents' vectors as they are at that step, so a plan holds no vectors.
    """
    unpaired: dict[str, list[int]] = defaultdict(list)
    mixes = []
    for text in random.permutation(len(intents)).tolist():
        waiting = unpaired[intents[text]]  # all from one original, or they would have paired up
        if waiting and origins[waiting[-1]] != origins[text]:
            mixes.append(Mix(waiting.pop(), text, float(random.beta(alpha, alpha))))
        else:
            waiting.append(text)
    return mixes
