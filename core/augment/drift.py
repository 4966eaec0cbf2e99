"""Drop the variants whose meaning has drifted, as the untrained encoder judges it.

Each intent has a centroid, the mean of its examples' vectors. A text's margin is its similarity to
its intent's centroid, less its similarity to the nearest other one. A variant has drifted if its
margin is negative, or if it is far from its source.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import ceil

import numpy as np

from ..examples.example import Example, rows_by_intent
from ..vectors import Encode, Vectors, unit
from .variant import Variant

# These leave the request as it was, and are meant to mislead the untrained encoder.
UNCHECKED_OPERATIONS = ("typo", "context", "exchange")
MAX_PER_CENTROID = 20  # examples; more barely move it
MIN_SIMILARITY = 0.6  # to its source
# Encoding variants takes a third of a small run. A variant that keeps most of a long example with a
# wide margin almost never drifts, so it is not encoded.
SAFE_MARGIN, SAFE_WORDS, SAFE_SHARE = 0.2, 5, 0.75


class DriftCheck:
    def __init__(self, examples: Sequence[Example], encode: Encode) -> None:
        rows_of = rows_by_intent(example.intent for example in examples)
        self._label_of = {intent: label for label, intent in enumerate(rows_of)}
        self._encode = encode
        self._vector_of: dict[str, Vectors] = {}
        samples = [
            [examples[row].text for row in rows[:: ceil(len(rows) / MAX_PER_CENTROID)]]
            for rows in rows_of.values()
        ]
        self._cache_vectors(chain.from_iterable(samples))
        means = [np.mean([self._vector_of[text] for text in texts], axis=0) for texts in samples]
        self._centroids = unit(np.stack(means))  # (intents, dimensions)

    def faithful(self, variants: Sequence[Variant]) -> list[Variant]:
        """Return the variants that have not drifted."""
        self._cache_vectors(variant.source for variant in variants)
        at_risk = list(filter(self._could_drift, variants))
        encoded = zip(at_risk, self._encode([variant.text for variant in at_risk]), strict=True)
        drifted = {variant for variant, vector in encoded if self._has_drifted(variant, vector)}
        return [variant for variant in variants if variant not in drifted]

    def _could_drift(self, variant: Variant) -> bool:
        before, after = len(variant.source.split()), len(variant.text.split())
        is_small_change = variant.operation != "value" and after >= SAFE_SHARE * before
        return variant.operation not in UNCHECKED_OPERATIONS and not (
            is_small_change
            and before >= SAFE_WORDS
            and self._margin(self._vector_of[variant.source], variant.intent) > SAFE_MARGIN
        )

    def _has_drifted(self, variant: Variant, vector: Vectors) -> bool:
        source = self._vector_of[variant.source]
        # An example that is itself nearer to another intent may have variants that are as near.
        min_margin = min(0.0, self._margin(source, variant.intent))
        # A request for another song or city is far from its source, and rightly so.
        is_far = vector @ source < MIN_SIMILARITY and variant.operation != "value"
        return bool(is_far or self._margin(vector, variant.intent) < min_margin)

    def _margin(self, vector: Vectors, intent: str) -> float:
        similarities, label = self._centroids @ vector, self._label_of[intent]
        return float(similarities[label] - np.delete(similarities, label).max(initial=-1))

    def _cache_vectors(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vector_of]
        self._vector_of.update(zip(new, self._encode(new), strict=True))
