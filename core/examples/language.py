"""Whether texts are English, which decides the encoder and the word lists that may be used."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from zlib import crc32

import regex

from .example import Example, plain

SAMPLE_SIZE = 500
# How much likelier another language must be, as a log. Short English texts often lose by a little.
LIKELY, CERTAIN = 3, 8
FOREIGN_SHARE = 0.1


def english_examples(examples: Sequence[Example]) -> set[Example]:
    """None in a multilingual project, where a short text could pass for English."""
    if are_multilingual(examples):
        return set()
    return {example for example in examples if _foreignness(example.text) < LIKELY}


def are_multilingual(examples: Sequence[Example]) -> bool:
    """Whether more than a few stray examples are in other languages."""
    texts = sorted(
        {example.text for example in examples},
        key=lambda text: crc32(text.encode(errors="replace")),
    )[:SAMPLE_SIZE]
    return sum(_foreignness(text) > CERTAIN for text in texts) > FOREIGN_SHARE * len(texts)


@lru_cache(maxsize=50_000)
def _foreignness(text: str) -> float:
    import py3langid  # slow to load, and the first screen does not need it

    words = plain(text[:300])
    if not regex.search(r"\p{L}", words):
        return 0.0
    if len(regex.findall(r"[^\P{L}\p{Latin}]", words)) > len(regex.findall(r"\p{Latin}", words)):
        return inf  # the detector is unsure of a word or two, but another script leaves no doubt
    ranking = py3langid.rank(words)
    return float(ranking[0][1] - dict(ranking)["en"])
