"""Run the small student's first layer, from a text's TF-IDF to a short vector."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..vectors import Vectors, unit
from .ngrams import MAX_CHARACTERS, Ngrams


class Characters:
    """The student's vocabulary. It reads pieces of words, so no word is unknown to it."""

    def knows(self, word: str) -> bool:
        return True

    def truncates(self, text: str) -> bool:
        return len(text) > MAX_CHARACTERS


class StudentEncoder:
    kind = "student"
    tokens = Characters()

    def __init__(self, ngrams: Ngrams, table: Vectors, bias: Vectors) -> None:
        self._ngrams, self._bias = ngrams, bias
        self._table = table.astype(np.float16).astype(np.float32)  # as precise as it is saved

    def encode(self, texts: Sequence[str]) -> Vectors:
        return unit(np.maximum(0, self._ngrams.times(texts, self._table) + self._bias))

    def in_int8(self) -> None:
        return None

    def save(self, folder: Path) -> dict[str, Any]:
        return {
            "ngrams": self._ngrams.vocabulary,
            "rarity": self._ngrams.rarity,
            "table": self._table.astype(np.float16),
            "bias": self._bias,
        }

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        ngrams = Ngrams(stored["ngrams"], stored["rarity"], pairs=True)
        return cls(ngrams, stored["table"], stored["bias"])
