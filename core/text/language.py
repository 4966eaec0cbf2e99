"""Tell whether texts are English, which decides the encoder and the word lists that may be used."""

import io
import lzma
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from math import inf
from typing import Any
from zlib import crc32

import regex

from .sameness import normalise

SAMPLE_SIZE = 500
# How much likelier another language must be, as a log. Short English texts often lose by a little.
LIKELY, CERTAIN, CERTAIN_TOGETHER = 3, 8, 20
FOREIGN_SHARE = 0.1


def english_texts(texts: Collection[str]) -> set[str]:
    """Return the English texts. A multilingual project has none, as short texts could pass for it."""
    return set() if are_multilingual(texts) else {t for t in texts if _foreignness(t) < LIKELY}


def are_multilingual(texts: Iterable[str]) -> bool:
    """Return whether more than a few stray texts are in languages other than English."""
    sample = sorted(set(texts), key=lambda text: crc32(text.encode(errors="replace")))[:SAMPLE_SIZE]
    foreign = [text for text in sample if _foreignness(text) > CERTAIN]
    if len(foreign) <= FOREIGN_SHARE * len(sample):
        return False
    # A few words, such as “bye now”, can fool the detector, but seldom when read together.
    return inf in map(_foreignness, foreign) or _foreignness(" ".join(foreign)) > CERTAIN_TOGETHER


def main_language(texts: Sequence[str]) -> str:
    """Return the code of the language that the texts are mostly in."""
    sample = texts[:: 1 + len(texts) // SAMPLE_SIZE]
    if not are_multilingual(sample):  # a few short English texts can pass for anything
        return "en"
    return likeliest_language(" ".join(text[:300] for text in sample))


def likeliest_language(text: str) -> str:
    return str(_detector().classify(normalise(text))[0])


@lru_cache(maxsize=50_000)
def _foreignness(text: str) -> float:
    """Return the log of how much likelier the likeliest language is than English."""
    words = normalise(text[:300])
    if not regex.search(r"\p{L}", words):
        return 0.0
    if len(regex.findall(r"[^\P{L}\p{Latin}]", words)) > len(regex.findall(r"\p{Latin}", words)):
        return inf  # the detector is unsure of a word or two, but another script leaves no doubt
    ranking = _detector().rank(words)
    return float(ranking[0][1] - dict(ranking)["en"])


@cache
def _detector() -> Any:
    """Load py3langid's detector in memory, as its own loader needs 68 MB of temporary space."""
    import numpy as np
    from py3langid import langid  # slow to load, and the first screen does not need it

    packed = (langid.MODEL_DIR / langid.MODEL_FILE).read_bytes()
    with np.load(io.BytesIO(lzma.decompress(packed))) as model:
        return langid.LanguageIdentifier(
            model["ptc"],
            model["pc"],
            model["classes"].tolist(),
            memoryview(model["nextmove"]),  # which gives Python's integers, as it expects
            model["out_feat"].tolist(),
            tk_row=model["nextmove_row"].tolist(),
        )
