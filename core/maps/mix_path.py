"""Lay out the line between two examples, along which their mixes lie."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..augment.mixemb import blend
from ..examples.example import Example
from ..vectors import Encode, Vectors, unit

STEPS = 10
MAX_SIBLINGS = 30


class MixPath(NamedTuple):
    parents: tuple[Example, Example]  # at (0, 0) and (1, 0)
    siblings: list[Example]  # the intent's other examples
    places: Vectors  # of the siblings
    nearest: list[Example]  # to the mix at each step from the first parent to the second


def mix_path(
    parents: tuple[Example, Example], examples: Sequence[Example], encode: Encode
) -> MixPath:
    others = [example for example in dict.fromkeys(examples) if example not in parents]
    first, second = encode([parent.text for parent in parents])
    vectors = encode([example.text for example in others])
    mixes = blend(second, first, np.linspace(0, 1, STEPS + 1)[:, None])
    nearest = [others[row] for row in (mixes @ vectors.T).argmax(axis=1)] if others else []

    rows = [row for row, other in enumerate(others) if other.intent == parents[0].intent]
    offsets, direction = vectors[rows[:MAX_SIBLINGS]] - first, unit(second - first)
    along = offsets @ direction
    # Across the line, the picture shows the direction in which the siblings differ most.
    rest = offsets - np.outer(along, direction)
    axes = np.linalg.svd(rest - rest.mean(axis=0), full_matrices=False)[2] if rows else None
    across = [] if axes is None else rest @ axes[0]
    places = np.column_stack([along, across]) / max(np.linalg.norm(second - first), 0.1)
    return MixPath(parents, [others[row] for row in rows[:MAX_SIBLINGS]], places, nearest)
