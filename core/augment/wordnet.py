"""Look up WordNet's synonyms as the published methods do, in any sense."""

import json
from functools import cache

from ..assets import ASSETS

Table = dict[str, dict[str, list[list[str]]]]  # word -> part of speech -> sense -> synonyms


def every_synonym(key: str) -> list[str]:
    """Return a word's synonyms in every sense, whether or not they fit the sentence."""
    entry = _wordnet().get(key) or _wordnet().get(key.removesuffix("s"), {})
    return sorted({word for senses in entry.values() for sense in senses for word in sense})


def common_words() -> list[str]:
    return list(_wordnet())


@cache
def _wordnet() -> Table:
    table: Table = json.loads((ASSETS / "synonyms.json").read_bytes())
    return table
