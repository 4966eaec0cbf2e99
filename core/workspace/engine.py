"""The heavy parts as a worker holds them: imported once, with encoders and models kept loaded."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..api import load
from ..augment.eda import make_variants
from ..evaluation.explain import explain
from ..evaluation.folds import survey_examples, train_and_test
from ..model.classifier import Classifier
from ..model.device import choose_device
from ..model.encoder import Encoder, load_encoder
from ..progress import Report, silent
from ..training.pipeline import fit
from ..vectors import Vectors

__all__ = [
    "choose_device",
    "classifier",
    "explain",
    "fit",
    "load_encoder",
    "make_variants",
    "previewer",
    "survey_examples",
    "train_and_test",
]

MAX_REMEMBERED_TEXTS = 100_000

_loading = threading.Lock()  # transformers changes global state while it loads


class Previewer:
    """An untrained encoder that remembers its vectors, so that an edit costs only the new texts."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._known: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str], report: Report = silent) -> Vectors:
        if len(self._known) > MAX_REMEMBERED_TEXTS:
            self._known = {}
        known = self._known
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self._encoder.encode(new, report), strict=True))
        return np.array([known[text] for text in texts], dtype=np.float32)


def previewer(name: str) -> Previewer:
    with _loading:
        return _previewer(name)


def classifier(folder: Path) -> Classifier:
    with _loading:
        return _classifier(folder)


@lru_cache(maxsize=2)
def _previewer(name: str) -> Previewer:
    return Previewer(load_encoder(name))


@lru_cache(maxsize=2)
def _classifier(folder: Path) -> Classifier:
    return load(folder)
