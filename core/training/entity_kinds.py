"""Find the entities that hold the same kind of thing, such as an origin and a destination."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import sqrt
from random import Random

import numpy as np

from ..augment.values import value_pool
from ..examples.entities import Annotations, split_role
from ..examples.example import Example
from ..vectors import Vectors

SAMPLE = 20  # of an entity's values, and of the examples
# These were chosen on the training files of benchmarks/entities.py, and on model-written lists.
MIN_RATIO, MIN_LIKENESS, MIN_LIKENESS_IF_SHARED = 0.9, 0.4, 0.25


def entity_kinds(
    examples: Sequence[Example], annotations: Annotations, encode: Callable[[list[str]], Vectors]
) -> list[list[str]]:
    """Return the groups of entities whose values can stand in for each other.

    An entity's roles always can. So can two entities whose values are about as alike between them
    as within each, if they share a value, or are marked in one intent and not both listed.
    """
    spans, intents = dict(annotations.marked), defaultdict(set)
    for text, intent in examples:
        for span in spans.get(text, ()):
            intents[span.entity].add(intent)
    pools = value_pool(annotations)
    if not intents or len(pools) < 2:
        return []
    values = {name: {words.lower() for words, _ in pool} for name, pool in pools.items()}
    likeness = _likeness(values, encode(_sample(row.text for row in examples)), encode)
    listed = {row.entity for row in annotations.values}

    def is_same_kind(first: str, second: str) -> bool:
        if split_role(first)[0] == split_role(second)[0]:
            return True
        is_shared = bool(values[first] & values[second] and intents[first] | intents[second])
        are_rivals = intents[first] & intents[second] and not {first, second} <= listed
        if not (is_shared or are_rivals) or min(len(values[first]), len(values[second])) < 2:
            return False
        within = sqrt(max(0, likeness(first, first) * likeness(second, second)))
        least = MIN_LIKENESS_IF_SHARED if is_shared else MIN_LIKENESS
        return likeness(first, second) >= max(least, MIN_RATIO * within)

    kinds = {name: {name} for name in values}
    for first, second in combinations(values, 2):
        if is_same_kind(first, second):
            joined = kinds[first] | kinds[second]
            kinds |= dict.fromkeys(joined, joined)
    return sorted(map(list, {tuple(sorted(kind)) for kind in kinds.values() if len(kind) > 1}))


def _likeness(
    values: dict[str, set[str]], unrelated: Vectors, encode: Callable[[list[str]], Vectors]
) -> Callable[[str, str], float]:
    """Return the mean cosine of two entities' values, above what unrelated texts have."""
    vectors = {name: encode(_sample(texts)) for name, texts in values.items()}
    baseline = float(np.vstack(list(vectors.values())).mean(axis=0) @ unrelated.mean(axis=0))

    def likeness(first: str, second: str) -> float:
        cosines = vectors[first] @ vectors[second].T
        if first == second:
            cosines = cosines[~np.eye(len(cosines), dtype=bool)]
        return (float(cosines.mean()) - baseline) / (1 - baseline)

    return likeness


def _sample(texts: Iterable[str]) -> list[str]:
    ordered = sorted(texts)
    return Random(0).sample(ordered, min(len(ordered), SAMPLE))
