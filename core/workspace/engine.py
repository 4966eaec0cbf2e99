"""The heavy parts as a worker holds them: imported once, with encoders and models kept loaded."""

import threading
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..api import load
from ..augment.augmenters import make_variants
from ..discovery.survey import Survey
from ..evaluation.explain import explain
from ..evaluation.folds import survey_examples, train_and_test
from ..examples.example import Example
from ..model.classifier import Classifier
from ..model.device import choose_device
from ..model.encoder import encoder_for, load_encoder
from ..model.folder import stored_strictness
from ..model.memory import Memory
from ..progress import Report
from ..ship.export import export_model
from ..training.pipeline import fit
from ..training.recipe import Recipe

__all__ = [
    "Survey",
    "choose_device",
    "classifier",
    "encoder_for",
    "explain",
    "export_model",
    "fit",
    "make_variants",
    "previewer",
    "survey_examples",
    "train_and_test",
]

_loading = threading.Lock()  # so that two jobs do not each load the same model
_training = threading.Lock()
_unsaved: dict[object, Classifier] = {}


def previewer(recipe: Recipe, device: str = "auto") -> Memory:
    """An untrained encoder that remembers its vectors, so that an edit costs only the new texts."""
    with _loading:
        return _previewer(recipe.encoder, device, recipe.intent_aware)


def unsaved_classifier(examples: list[Example], recipe: Recipe, report: Report) -> Classifier:
    """A model for a presentation. It trains once, while its first sentence is being typed."""
    key = (*examples, recipe)
    with _training:
        if key not in _unsaved:
            _unsaved.clear()
            encoder = deepcopy(previewer(recipe).encoder)
            _unsaved[key] = fit(encoder, examples, recipe, report=report)
        return _unsaved[key]


def classifier(folder: Path) -> Classifier:
    with _loading:
        return _classifier(folder)


def classifier_as_stored(folder: Path) -> Classifier:
    """With the strictness that was last chosen, which the loaded copy may be older than."""
    loaded = classifier(folder)
    return replace(loaded, recipe=replace(loaded.recipe, strictness=stored_strictness(folder)))


@lru_cache(maxsize=3)
def _previewer(name: str, device: str, intent_aware: bool) -> Memory:
    return Memory(load_encoder(name, device, intent_aware=intent_aware))


@lru_cache(maxsize=2)
def _classifier(folder: Path) -> Classifier:
    return load(folder)
