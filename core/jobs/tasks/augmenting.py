"""Previews of variants and mixes."""

import numpy as np

from ... import api
from ...augment.augmenters import make_variants
from ...augment.mixemb import blend
from ...augment.variant import Rejection, Variant
from ...evaluation.gain import Gain, Split, measure_gain
from ...examples.example import Example
from ...model.classifier import Classifier
from ...model.prediction import Neighbour, nearest_examples
from ...progress import Report
from ...recipe import Recipe
from ...vectors import unit
from ..interface import (
    MIX_STEPS,
)
from .loaded import loaded_encoder


def variants(
    report: Report, device: str, examples: list[Example], recipe: Recipe, first: int | None = None
) -> list[Variant]:
    return make_variants(examples, recipe, loaded_encoder(recipe, device).encode, report, first)


def mix_neighbours(
    report: Report, device: str, examples: list[Example], recipe: Recipe, parents: tuple[str, str]
) -> list[list[Neighbour]]:
    """The examples nearest to the mix at each λ from 0 to 1, so that a slider needs no new job."""
    encode, examples = loaded_encoder(recipe, device).encode, list(dict.fromkeys(examples))
    vectors = encode([example.text for example in examples], report)
    first, second = encode(parents)
    weights = np.linspace(0, 1, MIX_STEPS + 1, dtype=np.float32)[:, None]
    return [nearest_examples(examples, vectors, mix) for mix in unit(blend(first, second, weights))]


def gain(
    report: Report, device: str, splits: list[Split], recipe: Recipe, rejected: frozenset[Rejection]
) -> Gain:
    def train(examples: list[Example], arm: Recipe, listener: Report) -> Classifier:
        return api.run_training(
            examples, arm, device, listener, rejected=rejected, with_tagger=False
        ).classifier

    return measure_gain(splits, recipe, train, report)
