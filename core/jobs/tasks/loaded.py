"""The encoders and models that a worker keeps in memory."""

import threading
from functools import lru_cache
from pathlib import Path

from ... import api
from ...encoder.cache import CachedEncoder
from ...encoder.encoder import load_encoder
from ...model.classifier import Classifier
from ...model.folder import stored_strictness
from ...recipe import Recipe

_loading = threading.Lock()  # so that two jobs do not each load the same model


def loaded_encoder(recipe: Recipe, device: str) -> CachedEncoder:
    """An untrained encoder that keeps its vectors, so that an edit costs only the new texts."""
    with _loading:
        return _load_encoder(recipe.encoder, device, recipe.intent_aware)


def loaded_model(folder: Path, device: str) -> Classifier:
    """A run's model, kept loaded, at the strictness that was last chosen."""
    with _loading:
        model = _load_model(folder, device)
    return model.with_strictness(stored_strictness(folder))


@lru_cache(maxsize=3)
def _load_encoder(name: str, device: str, intent_aware: bool) -> CachedEncoder:
    return CachedEncoder(load_encoder(name, device, intent_aware=intent_aware))


_load_model = lru_cache(maxsize=2)(api.load)
