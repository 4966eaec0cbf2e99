"""Drop the variants that the encoder no longer reads as their own intent."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import ceil

import numpy as np

from ..examples.example import Example, rows_by_intent
from ..vectors import Encode, Vectors, unit
from .variant import Variant

# These leave the request as it was, and are meant to mislead the untrained encoder.
NOT_JUDGED = ("typo", "context", "exchange")
MAX_PER_CENTRE = 20  # examples; more barely move an intent's centre
MIN_SIMILARITY = 0.6  # to its source
# Reading variants takes a third of a small run. One that keeps most of a long example, deep inside
# its intent, next to never leaves it, and is not read.
SAFE_LEAD, SAFE_WORDS, SAFE_SHARE = 0.2, 5, 0.75


class DriftCheck:
    def __init__(self, examples: Sequence[Example], encode: Encode) -> None:
        rows = rows_by_intent(example.intent for example in examples)
        self._number = {intent: number for number, intent in enumerate(rows)}
        self._encode = encode
        self._vector_of: dict[str, Vectors] = {}
        samples = [
            [examples[row].text for row in own[:: ceil(len(own) / MAX_PER_CENTRE)]]
            for own in rows.values()
        ]
        self._read(chain.from_iterable(samples))
        means = [np.mean([self._vector_of[text] for text in own], axis=0) for own in samples]
        self._centres = unit(np.stack(means))

    def faithful(self, variants: Sequence[Variant]) -> list[Variant]:
        self._read(one.source for one in variants)
        judged = list(filter(self._could_leave, variants))
        vectors = self._encode([one.text for one in judged])
        drifted = {one for one, v in zip(judged, vectors, strict=True) if self._has_left(one, v)}
        return [one for one in variants if one not in drifted]

    def _could_leave(self, variant: Variant) -> bool:
        before, after = len(variant.source.split()), len(variant.text.split())
        is_small_change = variant.operation != "value" and after >= SAFE_SHARE * before
        return variant.operation not in NOT_JUDGED and not (
            is_small_change
            and before >= SAFE_WORDS
            and self._lead(self._vector_of[variant.source], variant.intent) > SAFE_LEAD
        )

    def _has_left(self, variant: Variant, vector: Vectors) -> bool:
        source = self._vector_of[variant.source]
        # An example that is itself nearer to another intent may have variants that are as near.
        allowed = min(0.0, self._lead(source, variant.intent))
        # A request for another song or city is far from its source, and rightly so.
        is_far = vector @ source < MIN_SIMILARITY and variant.operation != "value"
        return bool(is_far or self._lead(vector, variant.intent) < allowed)

    def _read(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vector_of]
        self._vector_of.update(zip(new, self._encode(new), strict=True))

    def _lead(self, vector: Vectors, intent: str) -> float:
        """How much nearer its own intent's centre is than any other's."""
        similarities, own = self._centres @ vector, self._number[intent]
        return float(similarities[own] - np.delete(similarities, own).max(initial=-1))
