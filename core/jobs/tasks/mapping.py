"""The maps of a project's examples."""

from ...augment.corpus import build_corpus
from ...augment.variant import Variant
from ...examples.example import Example
from ...maps.layout import (
    AugmentationMap,
    map_augmentation,
    mapped_examples,
    mapped_variants,
)
from ...progress import Progress, Report
from ...recipe import Recipe
from .loaded import loaded_encoder


def augmentation_map(
    report: Report, device: str, examples: list[Example], kept: list[Variant], recipe: Recipe
) -> AugmentationMap:
    shown = mapped_examples(examples)
    corpus = build_corpus(shown, mapped_variants(kept, shown), recipe)
    vectors = loaded_encoder(recipe, device).encode(corpus.readable, report)
    report(Progress(f"Laying out {len(vectors):,} points"))
    return map_augmentation(corpus, vectors)
