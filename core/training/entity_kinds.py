"""Find the entities that hold the same kind of thing, such as an origin and a destination."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from random import Random

import numpy as np

from ..augment.values import value_pool
from ..examples.entities import Annotations, split_role
from ..examples.example import Example
from ..vectors import Vectors

SAMPLE = 20  # of an entity's values, and of the examples
# These were chosen on the validation rows of benchmarks/entities.py, and on model-written lists.
MIN_RATIO, MIN_LIKENESS, MIN_LIKENESS_IF_SHARED = 0.9, 0.4, 0.25


def entity_kinds(
    examples: Sequence[Example], annotations: Annotations, encode: Callable[[list[str]], Vectors]
) -> list[list[str]]:
    """Return the groups of entities whose values can stand in for each other.

    An entity's roles always can. Others must have values that are alike, and either be marked in
    one intent, or be a list and a marked entity with a value in common.
    """
    spans = dict(annotations.marked)
    marked: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))  # then by intent
    for text, intent in examples:
        for entity, start, end, _ in spans.get(text, ()):
            marked[entity][intent].add(text[start:end].lower())
    pools = value_pool(annotations) if marked else {}
    values = {name: {words.lower() for words, _ in pool} for name, pool in pools.items()}
    listed = {row.entity for row in annotations.values}

    def is_same_kind(first: str, second: str) -> bool:
        if split_role(first)[0] == split_role(second)[0]:
            return True
        pair, is_shared = (first, second), not values[first].isdisjoint(values[second])
        if all(name in marked for name in pair):
            # Other intents may use either name for other things.
            intents = marked[first].keys() & marked[second].keys()
            compared = [set().union(*(marked[name][i] for i in intents)) for name in pair]
            is_linked = is_shared or not listed.issuperset(pair)  # the lists tell them apart
        else:
            compared = [values[name] for name in pair]
            is_linked = is_shared and any(name in marked for name in pair)
        if not is_linked or min(map(len, compared)) < 2:
            return False
        groups = *compared, [example.text for example in examples]
        between, within = _likeness(*(encode(_sample(texts)) for texts in groups))
        least = MIN_LIKENESS_IF_SHARED if is_shared else MIN_LIKENESS
        return between >= max(least, MIN_RATIO * within)

    kinds = {name: {name} for name in values}
    for first, second in combinations(values, 2):
        if is_same_kind(first, second):
            joined = kinds[first] | kinds[second]
            kinds |= dict.fromkeys(joined, joined)
    return sorted(map(list, {tuple(sorted(kind)) for kind in kinds.values() if len(kind) > 1}))


def _likeness(first: Vectors, second: Vectors, unrelated: Vectors) -> tuple[float, float]:
    """Return the mean cosine between two groups and that within them, above unrelated texts'."""
    baseline = (np.vstack([first, second]) @ unrelated.T).mean()
    within = [(rows @ rows.T)[~np.eye(len(rows), dtype=bool)].mean() for rows in (first, second)]
    cosines = np.array([(first @ second.T).mean(), *within])
    between, within_first, within_second = ((cosines - baseline) / (1 - baseline)).clip(0)
    return float(between), float(np.sqrt(within_first * within_second))


def _sample(texts: Iterable[str]) -> list[str]:
    ordered = sorted(texts)
    return Random(0).sample(ordered, min(len(ordered), SAMPLE))
