"""Preview variants, mixes and drafts with an untrained encoder, and measure their gain."""

from functools import partial

from ... import api
from ...augment.augmenters import make_variants
from ...augment.demonstration import Demonstration, demonstrate
from ...augment.variant import Rejection
from ...drafting.review import better_intents
from ...evaluation.gain import Gain, Split, measure_gain
from ...examples.example import Example
from ...maps.layout import mapped_examples, mapped_variants
from ...maps.mix_path import MixPath, mix_path
from ...model.classifier import Classifier
from ...progress import Report
from ...recipe import Recipe
from ..results import VariantPreview
from .loaded import loaded_encoder


def variants(
    report: Report, device: str, examples: list[Example], recipe: Recipe, first: int | None = None
) -> VariantPreview:
    written = make_variants(examples, recipe, loaded_encoder(recipe, device).encode, report, first)
    mapped = mapped_variants(written, mapped_examples(examples))
    return VariantPreview(written, mapped, is_complete=first is None)


def four_operations(
    report: Report, device: str, example: Example, examples: list[Example], recipe: Recipe
) -> list[Demonstration]:
    return demonstrate(example, examples, recipe, loaded_encoder(recipe, device).encode)


def path_of_mixes(
    report: Report,
    device: str,
    parents: tuple[Example, Example],
    examples: list[Example],
    recipe: Recipe,
) -> MixPath:
    encode = partial(loaded_encoder(recipe, device).encode, report=report)
    return mix_path(parents, mapped_examples(examples), encode)


def gain(
    report: Report, device: str, splits: list[Split], recipe: Recipe, rejected: frozenset[Rejection]
) -> Gain:
    def train(examples: list[Example], arm: Recipe, listener: Report) -> Classifier:
        return api.run_training(
            examples, arm, device, listener, rejected=rejected, with_tagger=False
        ).classifier

    return measure_gain(splits, recipe, train, report)


def draft_fits(
    report: Report, device: str, rows: list[Example], examples: list[Example], recipe: Recipe
) -> list[str | None]:
    encode = partial(loaded_encoder(recipe, device).encode, report=report)
    return better_intents(rows, examples, recipe.descriptions, encode)
