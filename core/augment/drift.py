"""Drop the variants that the encoder no longer reads as their own intent."""

from collections.abc import Sequence

import numpy as np

from ..examples.example import Example, rows_by_intent
from ..vectors import Vectors, unit
from .synonyms import Encode
from .variant import Variant

# A typo or filler leaves the request as it was, and is meant to mislead the untrained encoder.
NOT_JUDGED = ("typo", "context")
MIN_SIMILARITY = 0.6  # to its source
# Reading variants takes a third of a small run. One that keeps most of a long example, deep inside
# its intent, next to never leaves it, and is not read.
SAFE_LEAD, SAFE_WORDS, SAFE_SHARE = 0.2, 5, 0.75


class DriftCheck:
    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        rows = rows_by_intent(example.intent for example in examples)
        self._number = {intent: number for number, intent in enumerate(rows)}
        self._centres = unit(np.stack([vectors[own].mean(axis=0) for own in rows.values()]))
        self._vector_of: dict[Example, Vectors] = dict(zip(examples, vectors, strict=True))

    def faithful(self, variants: Sequence[Variant], encode: Encode) -> list[Variant]:
        judged = list(filter(self._could_leave, variants))
        vectors = encode([one.text for one in judged])
        drifted = {one for one, v in zip(judged, vectors, strict=True) if self._has_left(one, v)}
        return [one for one in variants if one not in drifted]

    def _could_leave(self, variant: Variant) -> bool:
        before, after = len(variant.source.split()), len(variant.text.split())
        is_small_change = variant.operation != "value" and after >= SAFE_SHARE * before
        return variant.operation not in NOT_JUDGED and not (
            is_small_change
            and before >= SAFE_WORDS
            and self._lead(self._source(variant), variant.intent) > SAFE_LEAD
        )

    def _has_left(self, variant: Variant, vector: Vectors) -> bool:
        source = self._source(variant)
        # An example that is itself nearer to another intent may have variants that are as near.
        allowed = min(0.0, self._lead(source, variant.intent))
        # A request for another song or city is far from its source, and rightly so.
        is_far = vector @ source < MIN_SIMILARITY and variant.operation != "value"
        return bool(is_far or self._lead(vector, variant.intent) < allowed)

    def _source(self, variant: Variant) -> Vectors:
        return self._vector_of[Example(variant.source, variant.intent)]

    def _lead(self, vector: Vectors, intent: str) -> float:
        """How much nearer its own intent's centre is than any other's."""
        similarities, own = self._centres @ vector, self._number[intent]
        return float(similarities[own] - np.delete(similarities, own).max(initial=-1))
