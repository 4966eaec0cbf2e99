"""Keep a worker's latest encoders and models in memory."""

import threading
from functools import lru_cache
from pathlib import Path

from ... import api
from ...encoder.cache import CachedEncoder
from ...encoder.encoder import load_encoder
from ...labelling.fitter import LabelFitter
from ...model.classifier import Classifier
from ...recipe import Recipe
from ...workspace.runs import RunModel

_loading = threading.Lock()  # so that two jobs do not each load the same model


def loaded_encoder(recipe: Recipe, device: str) -> CachedEncoder:
    """Return an untrained encoder that keeps its vectors, so an edit costs only the new texts."""
    with _loading:
        return _load_encoder(recipe.encoder, device, recipe.intent_aware)


def loaded_model(model: RunModel, device: str) -> Classifier:
    fitter = loaded_fitter(model.folder, device)
    return fitter.fit(model.labels).with_strictness(model.strictness)


def loaded_fitter(folder: Path, device: str) -> LabelFitter:
    with _loading:
        return _load_fitter(folder, device)


@lru_cache(maxsize=3)
def _load_encoder(name: str, device: str, intent_aware: bool) -> CachedEncoder:
    return CachedEncoder(load_encoder(name, device, intent_aware=intent_aware))


@lru_cache(maxsize=2)
def _load_fitter(folder: Path, device: str) -> LabelFitter:
    return LabelFitter(api.load(folder, device))
