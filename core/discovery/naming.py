"""Propose an intent's name for a group of messages."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import count

import numpy as np

from ..encoder.roles import NAMING_ROLES, RoleTagger, pseudo_name
from ..examples.example import OUT_OF_SCOPE, name_as_words
from ..model.classifier import Classifier
from ..text.language import are_multilingual
from ..text.words import FUNCTION_WORDS, split_words
from ..vectors import Vectors

MAX_WORDS = 4
MAX_DIGITS = 3  # in a word of a name: “2fa” and “401k” are subjects, and “ord851133” is a reference

_tagger = cache(RoleTagger.shipped)


def tagger_for(model: Classifier) -> RoleTagger | None:
    """Return the role tagger, which loads on first use, or None as it knows only English."""
    return None if are_multilingual(example.text for example in model.examples) else _tagger("cpu")


def propose_name(model: Classifier, texts: Sequence[str], centre: Vectors) -> str:
    """Return the pseudo name that is nearest to the group, and whose words most of it uses."""
    uses = Counter(key for text in texts for key in set(_name_words(text)))
    names = []
    if tagger := tagger_for(model):
        for text, spans in zip(texts, tagger.spans(texts), strict=True):
            name = pseudo_name(text, [span for span in spans if span.role in NAMING_ROLES])
            names.append(list(dict.fromkeys(_name_words(name or "")))[:MAX_WORDS])
    commonest = sorted(uses, key=lambda key: (-uses[key], key))[:2]
    names = list(filter(None, names)) or [commonest or ["new", "intent"]]
    shared = [np.mean([uses[key] for key in keys]) / len(texts) for keys in names]
    similarity = model.encoder.encode([" ".join(keys) for keys in names]) @ centre
    return "_".join(names[int(np.argmax(similarity + 0.3 * np.array(shared)))])


def unique_name(name: str, taken: Sequence[str]) -> str:
    """Return the name, numbered if it is taken, which would merge the group into that intent."""
    taken_words = set(map(name_as_words, [*taken, OUT_OF_SCOPE]))
    numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(new for new in numbered if name_as_words(new) not in taken_words)


def _name_words(text: str) -> list[str]:
    """Return the words that could be part of a name: no function word, number or symbol."""
    return [
        key.replace("'", "")
        for word in split_words(text[:300])
        if (key := word.key) not in FUNCTION_WORDS
        and any(map(str.isalpha, key))
        and sum(map(str.isdigit, key)) <= MAX_DIGITS
    ]
