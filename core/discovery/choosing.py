"""Choose the messages that are safe to suggest as examples."""

from collections.abc import Sequence

import numpy as np

from ..examples.example import rows_by_intent
from ..model.classifier import Classifier
from ..model.prediction import is_answered
from ..text.words import FUNCTION_WORDS, split_words
from ..vectors import Rows
from .predictions import LogPredictions

SUGGESTED_PER_INTENT = 2  # more make the model refuse good messages
MIN_CONFIDENCE, MIN_TRUST = 0.98, 0.9
MAX_NEW_WORDS, STEM = 1, 5  # words that start with the same five letters count as one
MAX_LIKENESS = 0.95  # a cosine; anything nearer says the same again
CANDIDATES = 2000


def suggest(
    model: Classifier, texts: Sequence[str], predicted: LogPredictions, is_open: np.ndarray
) -> Rows:
    """For each intent, the surest messages that repeat neither an example nor one another."""
    least_trust = max(MIN_TRUST, model.recipe.strictness)
    sure = (
        is_open
        & (predicted.confidences[:, 0] >= MIN_CONFIDENCE)
        & is_answered(predicted.trust, least_trust)
    )
    order = np.argsort(-predicted.confidences[:, 0] * predicted.trust, kind="stable")
    order = order[sure[order]]
    examples = rows_by_intent(example.intent for example in model.examples)
    chosen = []
    for label, intent in enumerate(model.intents):
        known = {stem for row in examples[intent] for stem in _stems(model.examples[row].text)}
        rows = order[predicted.choices[order, 0] == label][:CANDIDATES]
        # A sure mistake mostly asks for something more, which shows in words that no example has.
        rows = rows[[len(_stems(texts[row]) - known) <= MAX_NEW_WORDS for row in rows]]
        vectors = predicted.vectors(rows)
        is_new = (vectors @ model.vectors[examples[intent]].T).max(axis=1) <= MAX_LIKENESS
        for _ in range(SUGGESTED_PER_INTENT):
            if not is_new.any():
                break
            chosen.append(rows[best := is_new.argmax()])
            is_new &= vectors @ vectors[best] <= MAX_LIKENESS
    return np.array(chosen, dtype=np.int64)


def _stems(text: str) -> set[str]:
    keys = (word.key for word in split_words(text))
    return {key[:STEM] for key in keys if key[:1].isalpha() and key not in FUNCTION_WORDS}
