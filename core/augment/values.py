"""Swap an entity's value for another of its kind."""

from collections import defaultdict
from random import Random

from ..examples.entities import Annotations, Marked, joined, pieces_of

Pool = dict[str, list[tuple[str, str]]]  # entity -> each wording, and the value that it stands for


def value_pool(annotations: Annotations) -> Pool:
    """Every wording that is marked in an example or stands in a value list."""
    pool: dict[str, dict[str, str]] = defaultdict(dict)
    for entity, value, synonyms in annotations.values:
        pool[entity] |= dict.fromkeys([value, *synonyms], value)
    for text, spans in annotations.marked:
        for entity, start, end, value in spans:
            pool[entity].setdefault(text[start:end], value)
    return {entity: list(wordings.items()) for entity, wordings in pool.items()}


def swap_values(marked: Marked, pool: Pool, random: Random) -> Marked:
    def swapped(words: str, entity: str, value: str) -> tuple[str, str, str]:
        if entity in pool:
            words, value = random.choice(pool[entity])
        return words, entity, value

    return joined(swapped(*piece) for piece in pieces_of(*marked))
